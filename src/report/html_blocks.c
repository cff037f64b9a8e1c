#include "report/html_blocks.h"

#include <string.h>

#include "report/svg/canvas.h"

/* These keep the page small whatever the table holds. */
enum { MOST_LETTERS = 800, MOST_ROWS = 60, MOST_FINDINGS = 30 };

void html_element(GString *html, const char *open, const char *text, const char *close) {
    glong length = g_utf8_strlen(text, -1);
    g_autofree char *start = g_utf8_substring(text, 0, MIN(length, MOST_LETTERS));
    g_auto(GStrv) pieces = g_strsplit(start, "`", 0);
    g_string_append(html, open);
    for (size_t at = 0; pieces[at]; at++) {
        bool is_code = at % 2 && pieces[at + 1];
        g_string_append(html, is_code ? "<code>" : at % 2 ? "`" : "");
        markup_append(html, pieces[at]);
        g_string_append(html, is_code ? "</code>" : "");
    }
    g_string_append_printf(html, "%s%s", length > MOST_LETTERS ? "…" : "", close);
}

bool block_is_verdict(Json *block) {
    return g_ascii_isupper(*get_string(block, "label"));
}

static void write_verdict(GString *html, Json *block) {
    static const char *const good[] = {"BALANCED", "CONVERGED", "MET", NULL};
    static const char *const open[] = {"INCONCLUSIVE", "IMPROVING", "CANNOT TELL", NULL};
    const char *label = get_string(block, "label");
    g_string_append_printf(html, "<p class='verdict'><b class='i%d'>",
                           g_strv_contains(good, label)   ? INK_GREEN
                           : g_strv_contains(open, label) ? INK_BLUE
                                                          : INK_RED);
    html_element(html, "", label, "</b> ");
    html_element(html, "", get_string(block, "text"), "</p>\n");
}

static void write_sentence(GString *html, Json *block) {
    const char *label = get_string(block, "label"), *text = get_string(block, "text");
    label += strspn(label, " ");
    if (strlen(label) > 1) {
        html_element(html, "<dl><dt>", label, "</dt>");
        html_element(html, "<dd>", text, "</dd></dl>\n");
    } else {
        html_element(html,
                     *label == '-' ? "<ul><li>"
                     : *label      ? "<p>* "
                                   : "<p>",
                     text, *label == '-' ? "</li></ul>\n" : "</p>\n");
    }
}

static void write_findings(GString *html, Json *block) {
    g_string_append(html, "<aside><h3>Worth knowing</h3><ul>");
    EACH_ITEM (finding, block, "findings")
        if (finding_at < MOST_FINDINGS)
            html_element(html, "<li>", get_string(finding, "message"), "</li>");
    g_string_append(html, "</ul></aside>\n");
}

static void write_table(GString *html, Json *block) {
    const char *alignment = get_string(block, "alignment");
    size_t columns = strlen(alignment), rows = get_length(block, "cells") / columns;
    g_string_append(html, "<div class='table'><table>");
    for (size_t row = 0; row < MIN(rows, (size_t)MOST_ROWS); row++) {
        g_string_append(html, row == 0 && get_flag(block, "titled") ? "<tr class='titles'>" : "<tr>");
        for (size_t column = 0; column < columns; column++) {
            g_autoptr(GString) cell =
                g_string_new(get_string(get_item(block, "cells", row * columns + column), ""));
            g_string_replace(cell, "<- ", "← ", 0);
            html_element(html, alignment[column] == 'r' ? "<td class='figure'>" : "<td>", cell->str, "</td>");
        }
        g_string_append(html, "</tr>\n");
    }
    g_string_append(html, "</table></div>\n");
    if (rows > MOST_ROWS)
        g_string_append_printf(html, "<p>and %zu more rows, which the text report has</p>\n",
                               rows - MOST_ROWS);
}

void html_block(GString *html, Json *block) {
    if (get_json(block, "heading"))
        html_element(html, "<p class='heading'>", get_string(block, "heading"), "</p>\n");
    else if (get_json(block, "findings"))
        write_findings(html, block);
    else if (get_json(block, "cells"))
        write_table(html, block);
    else if (block_is_verdict(block))
        write_verdict(html, block);
    else
        write_sentence(html, block);
}
