/* The page is the text report's own sentences, with the charts set between its answer and its details. */
#include "report/html.h"

#include <math.h>

#include "report/figures/album.h"
#include "report/html_blocks.h"
#include "report/report.h"
#include "report/sections.h"

/* Bytes of the answer or of the details, and of the page up to its last chart. They keep it under 1 MB. */
enum { MOST_WORDS = 100000, MOST_WITH_CHARTS = 600000 };

static const char PAGE_STYLE[] =
    ":root{color-scheme:light dark;--paper:#fff;--ink:#22272c;--soft:#5d646b;--rule:#e1e4e7;--tint:#f5f6f7}"
    "*{box-sizing:border-box;min-width:0}"
    "body{margin:0 auto;padding:2rem 1rem;max-width:60rem;background:var(--paper);color:var(--ink);"
    "font:16px/1.5 system-ui,'Segoe UI',Helvetica,Arial,sans-serif;overflow-wrap:anywhere}"
    "h1{font-size:1.6rem;line-height:1.2;margin:0 0 .5rem}"
    "h2{font-size:1.25rem;margin:3rem 0 1.2rem;padding-top:1rem;border-top:1px solid "
    "var(--rule);break-after:avoid}"
    "h3{font-size:1rem;margin:0 0 .4rem}header p{margin:0}"
    "header p,dt,figcaption,footer,.titles,.tiles span{color:var(--soft)}"
    ".verdict{font-size:1.2rem;margin:1.8rem 0 1rem}"
    ".verdict b{display:block;font-size:1rem;letter-spacing:.08em}"
    ".tiles{display:grid;grid-template-columns:repeat(auto-fit,minmax(8.5rem,1fr));gap:.6rem;margin:1.2rem 0}"
    ".tiles div,aside,pre{background:var(--tint);border-radius:.5rem;padding:.7rem .9rem}"
    ".tiles b{display:block;font-size:1.5rem;font-weight:600}.tiles .long{font-size:1rem;line-height:2.25}"
    ".tiles span{display:block;font-size:.85rem;line-height:1.3}"
    "dl{display:grid;grid-template-columns:6.5rem 1fr;gap:.6rem;margin:.35rem 0}dd{margin:0}"
    "aside{margin:1.4rem 0}ul{margin:.3rem 0;padding-left:1.2rem}li+li{margin-top:.4rem}"
    ".figures{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(21rem,100%),1fr));gap:2.2rem "
    "2.5rem}"
    "figure{margin:0;break-inside:avoid}.chart{display:block;width:100%;max-width:36rem}"
    "figure:only-child{grid-column:1/-1;max-width:36rem}figcaption{font-size:.9rem;margin-top:.5rem}"
    ".heading{font-weight:600;margin:1.8rem 0 .4rem;break-after:avoid}"
    ".table{overflow-x:auto;margin:.9rem 0}table{border-collapse:collapse;font-size:.9rem}"
    "td{padding:.25rem 1.1rem .25rem 0;border-bottom:1px solid var(--rule);vertical-align:top;"
    "overflow-wrap:break-word;max-width:24rem}"
    ".figure{text-align:right;font-variant-numeric:tabular-nums}"
    "code,pre{font:.9em ui-monospace,Menlo,Consolas,monospace}pre{white-space:pre-wrap}"
    "footer{margin-top:3rem;font-size:.85rem}"
    "@media(max-width:30rem){table{font-size:.78rem}td{padding-right:.5rem}.verdict{font-size:1.05rem}}"
    "@media print{body{font-size:11pt;padding:0}.figures{grid-template-columns:1fr 1fr}}"
    "@media screen and (prefers-color-scheme:dark){"
    ":root{--paper:#16191c;--ink:#e4e7ea;--soft:#a3abb3;--rule:#33393f;--tint:#20252a}"
    ".i0{color:#4aa3df}.i1{color:#f0b030}.i2{color:#2fc79b}.i4{color:#a5dcf7}.i5{color:#f5803a}"
    ".i6{color:#a3abb3}.i7{color:#e4e7ea}}";

static void write_tile(GString *html, NumberText figure, const char *meaning) {
    html_element(html, strlen(figure.text) > 7 ? "<div><b class='long'>" : "<div><b>", figure.text, "</b>");
    html_element(html, "<span>", meaning, "</span></div>");
}

static void write_score_tile(GString *html, Json *entry, const char *path, const char *meaning) {
    if (get_json(entry, path))
        write_tile(html, brief_text(get_number(entry, path)), meaning);
}

static void write_curve_tiles(GString *html, Album *album, Json *curve) {
    Json *best = get_json(curve, get_json(curve, "best") ? "best" : "best_train");
    const char *step = get_json(curve, "step_name") ? get_string(curve, "step_name") : "epoch";
    if (!get_json(best, "value"))
        return;
    write_score_tile(html, best, "value",
                     get_json(curve, "validation") ? "best on validation" : "best in training");
    write_tile(html, trimmed_text(get_number(best, "step"), 12), phrase(album, "the %s of that best", step));
    write_score_tile(html, curve, "final", "at the end");
    if (get_json(curve, "rate"))
        write_tile(html, trimmed_text(get_number(curve, "rate"), 3), "learning rate");
}

static void write_study_tiles(GString *html, Album *album) {
    Json *document = album->document;
    const char *metric = get_string(document, "metric_label");
    write_score_tile(html, album->subject, "validation", phrase(album, "%s on new rows", metric));
    if (get_json(album->subject, "train"))
        write_tile(html,
                   report_brief(&(Report){.typical = get_number(document, "constant/train")}, album->subject,
                                "train"),
                   "on rows it has seen");
    if (says(album->subject, "model", get_string(document, "pick/model")))
        write_score_tile(html, document, "floor/estimate", "about the best possible");
    else
        write_score_tile(html, document, "pick/validation", "within reach, by the pick");
    write_score_tile(html, document, "constant/validation", "ignoring every column");
}

static void write_tiles(GString *html, Album *album) {
    Json *document = album->document;
    g_string_append(html, "<div class='tiles'>");
    if (says(document, "command", "log"))
        write_curve_tiles(html, album, get_item(document, "runs", get_count(document, "shown")));
    else if (says(document, "command", "train"))
        write_curve_tiles(html, album, get_json(document, "traces/0"));
    else
        write_study_tiles(html, album);
    g_string_append(html, "</div>\n");
}

/* A comparison of logs opens with a table, which belongs with the details. */
static size_t opening_start(Json *outline) {
    size_t at = 0;
    while (get_json(get_item(outline, "", at), "cells") || says(get_item(outline, "", at), "label", "  *"))
        at++;
    return at;
}

/* The answer is all that comes before the first heading. Returns the position of that. */
static size_t write_opening(GString *html, Album *album, Json *outline) {
    size_t at = opening_start(outline), count = get_length(outline, "");
    bool has_tiles = false;
    for (; at < count && says(get_item(outline, "", at), "label", "") &&
           get_json(get_item(outline, "", at), "text");
         at++)
        html_block(html, get_item(outline, "", at));
    g_string_append(html, "</header><main>\n");
    for (; at < count && !get_json(get_item(outline, "", at), "heading"); at++) {
        Json *block = get_item(outline, "", at);
        if (html->len < MOST_WORDS)
            html_block(html, block);
        if (!has_tiles && block_is_verdict(block) && !says(block, "label", "LEAK")) {
            write_tiles(html, album);
            has_tiles = true;
        }
    }
    return at;
}

static void write_figures(GString *html, const Album *album) {
    const char *chapter = NULL;
    size_t at = 0;
    for (; at < album->figures->len && html->len < MOST_WITH_CHARTS; at++) {
        const Figure *figure = album->figures->pdata[at];
        if (figure->chapter != chapter)
            html_element(html, chapter ? "</div><h2>" : "<h2>", figure->chapter,
                         "</h2><div class='figures'>\n");
        chapter = figure->chapter;
        g_string_append_printf(html, "<figure id='%s'>", figure->name);
        html_element(html, "<h3>", figure->title, "</h3>");
        figure_append_svg(html, figure, false);
        html_element(html, "<figcaption>", figure->caption, "</figcaption></figure>\n");
    }
    g_string_append(html, chapter ? "</div>\n" : "");
    if (at < album->figures->len)
        html_element(html, "<p>",
                     "More charts would not fit; `fitladder report RUN --svg DIR` writes them all.", "</p>");
}

static void write_details(GString *html, Json *outline, size_t first) {
    size_t count = get_length(outline, ""), start = html->len;
    if (first < count || opening_start(outline) > 0)
        g_string_append(html, "<h2>The figures in full</h2>\n");
    for (size_t at = 0; at < opening_start(outline); at++)
        html_block(html, get_item(outline, "", at));
    for (size_t at = first; at < count && html->len - start < MOST_WORDS; at++)
        html_block(html, get_item(outline, "", at));
}

char *report_html(Json *document, const char *command) {
    g_auto(Album) album;
    album_make(&album, document);
    g_autoptr(Json) outline = report_outline(document);
    const char *title = get_json(document, "data")
                            ? phrase(&album, "Predicting %s", get_string(document, "data/target"))
                            : "How the training run went";
    GString *html = g_string_new("<!doctype html>\n<html lang='en'><meta charset='utf-8'>"
                                 "<meta name='viewport' content='width=device-width,initial-scale=1'>"
                                 "<link rel='icon' href='data:,'><title>");
    markup_append(html, title);
    g_string_append_printf(html, "</title>\n<style>%s%s</style>\n", CANVAS_STYLE, PAGE_STYLE);
    html_element(html, "<body><header><h1>", title, "</h1>\n");
    size_t details = write_opening(html, &album, outline);
    write_figures(html, &album);
    if (command) {
        markup_append(g_string_append(html, "<p class='heading'>To repeat this run</p><pre>"), command);
        g_string_append(html, "</pre>\n");
    }
    write_details(html, outline, details);
    g_string_append(html, "</main><footer>Made by fitladder.</footer></body></html>\n");
    return g_string_free(html, FALSE);
}
