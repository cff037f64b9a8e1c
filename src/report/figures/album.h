/* The charts that a result calls for, in reading order, each with a caption about this very data. */
#ifndef REPORT_FIGURES_ALBUM_H
#define REPORT_FIGURES_ALBUM_H

#include "report/page.h"
#include "report/svg/bars.h"
#include "report/svg/plot.h"

typedef struct {
    const char *chapter;
    char *name; /* unique, and fit for a file */
    char *title, *caption, *drawing;
    double height;
} Figure;

typedef struct {
    Json *document;
    Json *subject;       /* the model that the report is about: the first diagnosis, or else the pick */
    const char *chapter; /* of the figures now being added */
    GString *canvas;     /* of the next figure */
    GPtrArray *figures;
    GPtrArray *scraps; /* memory that is freed with the album */
} Album;

void album_make(Album *album, Json *document);
void album_clear(Album *album);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Album, album_clear)

/* As an element of a page, or else as a file of its own, with its style and title. */
void figure_append_svg(GString *markup, const Figure *figure, bool alone);

/* The rest is for the files that draw. */

/* Makes a figure of what is on the canvas, unless its height is 0, and wipes the canvas. */
void album_add(Album *album, double height, const char *name, const char *title, const char *caption, ...)
    G_GNUC_PRINTF(5, 6);

/* Text that lives as long as the album. */
const char *phrase(Album *album, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *brief_at(Album *album, Json *entry, const char *path);
const char *metric_title(Album *album); /* with which way is better */

static inline double number_at(Json *parent, const char *path, size_t position) {
    return get_number(get_item(parent, path, position), "");
}

static inline bool says(Json *entry, const char *path, const char *word) {
    return g_str_equal(get_string(entry, path), word);
}

void draw_fits(Album *album);
void draw_ladders(Album *album);
void draw_shrinkage(Album *album);
void draw_parts(Album *album);
void draw_refits(Album *album);
void draw_prospects(Album *album);
void draw_training(Album *album);
void draw_errors(Album *album);
void draw_decisions(Album *album);
void draw_beliefs(Album *album);
void draw_split(Album *album);

#endif
