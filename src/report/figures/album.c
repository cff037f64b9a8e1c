#include "report/figures/album.h"

#include <math.h>

static void figure_free(void *pointer) {
    Figure *figure = pointer;
    g_free(figure->name);
    g_free(figure->title);
    g_free(figure->caption);
    g_free(figure->drawing);
    g_free(figure);
}

void album_make(Album *album, Json *document) {
    static const struct {
        const char *chapter;
        void (*draw[2])(Album *album);
    } contents[] = {
        {"How training went", {draw_training}},
        {"What the fits look like", {draw_fits, draw_refits}},
        {"Where the error comes from", {draw_parts}},
        {"What would help", {draw_prospects}},
        {"From rigid to flexible", {draw_ladders, draw_shrinkage}},
        {"What it leans on, and where it goes wrong", {draw_errors, draw_decisions}},
        {"What the rows taught it", {draw_beliefs}},
        {"How this was measured", {draw_split}},
    };
    bool is_check = says(document, "command", "check") && get_json(document, "diagnoses/0");
    *album = (Album){.document = document,
                     .subject = get_json(document, is_check ? "diagnoses/0" : "pick"),
                     .canvas = g_string_new(NULL),
                     .figures = g_ptr_array_new_with_free_func(figure_free),
                     .scraps = g_ptr_array_new_with_free_func(g_free)};
    for (size_t at = 0; at < G_N_ELEMENTS(contents); at++) {
        album->chapter = contents[at].chapter;
        for (size_t part = 0; part < G_N_ELEMENTS(contents[at].draw) && contents[at].draw[part]; part++)
            contents[at].draw[part](album);
    }
}

void album_clear(Album *album) {
    g_string_free(album->canvas, TRUE);
    g_ptr_array_unref(album->figures);
    g_ptr_array_unref(album->scraps);
}

void album_add(Album *album, double height, const char *name, const char *title, const char *caption, ...) {
    if (height > 0) {
        va_list arguments;
        va_start(arguments, caption);
        Figure figure = {album->chapter,
                         g_strdup(name),
                         g_strdup(title),
                         g_strdup_vprintf(caption, arguments),
                         g_strdup(album->canvas->str),
                         height};
        va_end(arguments);
        g_ptr_array_add(album->figures, g_memdup2(&figure, sizeof figure));
    }
    g_string_truncate(album->canvas, 0);
}

void figure_append_svg(GString *markup, const Figure *figure, bool alone) {
    int height = (int)ceil(figure->height);
    g_string_append_printf(markup, "<svg class='chart' role='img' viewBox='0 0 %d %d'", CANVAS_WIDTH, height);
    if (alone)
        g_string_append_printf(markup, " xmlns='http://www.w3.org/2000/svg' width='%d' height='%d'",
                               CANVAS_WIDTH * 3 / 2, height * 3 / 2);
    markup_append(g_string_append(markup, "><title>"), figure->title);
    g_string_append(markup, "</title>");
    if (alone) {
        markup_append(g_string_append(markup, "<desc>"), figure->caption);
        g_string_append_printf(
            markup, "</desc><style>%s</style><rect width='100%%' height='100%%' fill='#fff'/>", CANVAS_STYLE);
    }
    g_string_append_printf(markup, "%s</svg>\n", figure->drawing);
}

const char *phrase(Album *album, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(album->scraps, text);
    return text;
}

const char *brief_at(Album *album, Json *entry, const char *path) {
    return phrase(album, "%s", brief_text(get_number(entry, path)).text);
}

const char *metric_title(Album *album) {
    return phrase(album, "%s, %s is better", get_string(album->document, "metric_label"),
                  get_flag(album->document, "higher_is_better") ? "higher" : "lower");
}
