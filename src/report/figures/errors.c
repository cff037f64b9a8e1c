/* The columns that a model leans on, its misses, and how the rows were split. */
#include <math.h>
#include <stdlib.h>

#include "report/figures/album.h"

enum { MOST_COLUMNS = 8 };

static void draw_columns(Album *album) {
    Json *subject = album->subject;
    Bars bars = {0};
    EACH_ITEM (column, subject, "columns") {
        double harm = fabs(get_number(column, "validation") - get_number(subject, "validation"));
        if (says(column, "role", "matters") && bars.count < MOST_COLUMNS)
            bars_add(&bars, (Bar){get_string(column, "name"), harm, INK_BLUE, brief_text(harm)});
    }
    if (bars.count > 0 && get_length(album->document, "data/features") > 1)
        album_add(album, bars_draw(&bars, album->canvas), "columns", "The columns that matter",
                  "How much worse the %s of %s gets when one column is scrambled. It leans most on %s.",
                  get_string(album->document, "metric_label"), get_string(subject, "model"),
                  bars.rows[0].name);
}

static int by_x(const void *left, const void *right) {
    double a = ((const Point *)left)->x, b = ((const Point *)right)->x;
    return (a > b) - (a < b);
}

/* Of the lowest, middle or highest third of points that are in order. */
static Point centre_of_third(const Point *points, size_t count, size_t third) {
    size_t first = third * count / 3, end = (third + 1) * count / 3;
    Point centre = {0};
    for (size_t at = first; at < end; at++) {
        centre.x += points[at].x / (double)(end - first);
        centre.y += points[at].y / (double)(end - first);
    }
    return centre;
}

static void draw_residuals(Album *album) {
    Json *residuals = get_json(album->document, "pictures/residuals");
    size_t count = get_length(residuals, "points");
    if (count < 3)
        return;
    Plot plot = {{phrase(album, "predicted %s", get_string(album->document, "data/target"))},
                 {"actual minus predicted"}};
    g_autofree Point *points = g_new0(Point, count);
    plot_single(&plot, MARK_LEVEL, INK_GREY, NULL, NAN, 0);
    plot_series(&plot, MARK_DOTS, INK_BLUE, "held-out rows");
    EACH_ITEM (point, residuals, "points") {
        points[point_at] = (Point){get_number(point, "0"), get_number(point, "1")};
        plot_point(&plot, points[point_at].x, points[point_at].y);
    }
    qsort(points, count, sizeof *points, by_x);
    NumberText misses[3];
    plot_series(&plot, MARK_BEADS, INK_RED, "average of each third");
    for (size_t third = 0; third < 3; third++) {
        Point centre = centre_of_third(points, count, third);
        plot_point(&plot, centre.x, centre.y);
        misses[third] = rounded_text(centre.y, 2);
    }
    album_add(album, plot_finish(&plot, album->canvas), "residuals", "The misses",
              "Where %s predicts low, middling and high values, these %zu rows are off by %s, %s and %s on "
              "average. An even "
              "cloud about zero is healthy; a bend means a missed pattern, and a funnel uneven noise.",
              get_string(residuals, "model"), count, misses[0].text, misses[1].text, misses[2].text);
}

static void draw_slices(Album *album) {
    Bars bars = {0};
    EACH_ITEM (slice, album->subject, "slices") {
        double miss = (get_number(slice, "predicted") - get_number(slice, "actual")) *
                      (get_json(slice, "class") ? 100 : 1);
        Bar bar = {get_string(slice, "where"), fabs(miss), miss > 0 ? INK_ORANGE : INK_BLUE};
        g_snprintf(bar.figure.text, sizeof bar.figure.text, "%s%s too %s", rounded_text(fabs(miss), 2).text,
                   get_json(slice, "class") ? " points" : "", miss > 0 ? "high" : "low");
        bars_add(&bars, bar);
    }
    if (bars.count > 0)
        album_add(album, bars_draw(&bars, album->canvas), "slices", "Weak spots",
                  "Groups of rows on which %s is off by more than chance. Where %s, it is %s on average.",
                  get_string(album->subject, "model"), bars.rows[0].name, bars.rows[0].figure.text);
}

void draw_errors(Album *album) {
    draw_columns(album);
    draw_residuals(album);
    draw_slices(album);
}

void draw_split(Album *album) {
    static const char *const parts[][2] = {{"fit_rows", "rows that a fit learns from"},
                                           {"validation_rows", "rows that it is then scored on"},
                                           {"sealed_rows", "rows sealed for a final test"}};
    static const Ink inks[] = {INK_ORANGE, INK_BLUE, INK_GREY};
    Json *split = get_json(album->document, "split");
    size_t cuts = get_count(split, "folds") * get_count(split, "repeats");
    Bars bars = {0};
    for (size_t at = 0; split && at < G_N_ELEMENTS(parts); at++)
        bars_add(&bars, (Bar){parts[at][1], get_number(split, parts[at][0]), inks[at],
                              count_text(get_count(split, parts[at][0]))});
    album_add(album, bars_draw(&bars, album->canvas), "split", "How the rows were split", "%s%s",
              cuts > 1 ? phrase(album, "Each score is an average over %s such cuts. ", count_text(cuts).text)
                       : "",
              get_count(split, "sealed_rows")
                  ? "No model and no chart here saw the sealed rows. `fitladder test` opens them, once."
                  : "No rows were sealed, so there is no final test to come.");
}
