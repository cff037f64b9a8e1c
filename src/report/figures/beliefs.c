/* A straight line learnt by Bayes' rule: the belief about its intercept and slope, and lines drawn from it.
 */
#include <math.h>

#include "report/figures/album.h"

enum { OUTLINE_POINTS = 60 };

/* 90% of a Gaussian lies within this many deviations: sqrt(-2 ln 0.1) in a plane, and 1.645 on a line. */
static const double PLANE_REACH = 2.146, LINE_REACH = 1.645;

static void add_ellipse(Plot *plot, Json *belief, Mark mark, Ink ink, const char *name) {
    double lag = acos(CLAMP(get_number(belief, "correlation"), -1, 1));
    plot_series(plot, mark, ink, name);
    for (int at = 0; at <= OUTLINE_POINTS; at++) {
        double angle = 2 * G_PI * at / OUTLINE_POINTS;
        plot_point(plot, get_number(belief, "mean/0") + PLANE_REACH * get_number(belief, "sd/0") * cos(angle),
                   get_number(belief, "mean/1") +
                       PLANE_REACH * get_number(belief, "sd/1") * cos(angle + lag));
    }
}

/* One row fixes only intercept + slope * input, so its likelihood is a stripe. */
static void add_likelihood(Plot *plot, Json *likelihood) {
    double slopes[] = {1.1 * plot->y.low - 0.1 * plot->y.high, 1.1 * plot->y.high - 0.1 * plot->y.low};
    plot->framed = true;
    plot_series(plot, MARK_BAND, INK_ORANGE, "likelihood of the row");
    for (size_t corner = 0; corner < 4; corner++) {
        double slope = slopes[corner == 1 || corner == 2], side = corner < 2 ? -LINE_REACH : LINE_REACH;
        plot_point(plot,
                   get_number(likelihood, "target") + side * get_number(likelihood, "noise") -
                       slope * get_number(likelihood, "input"),
                   slope);
    }
}

static void draw_belief(Album *album, Json *step) {
    size_t rows = get_count(step, "rows");
    Plot plot = {{"intercept"}, {"slope"}};
    add_ellipse(&plot, get_json(step, "prior"), MARK_DASHED, INK_GREY, "prior");
    add_ellipse(&plot, get_json(step, "posterior"), MARK_LINE, INK_BLUE, "posterior");
    add_likelihood(&plot, get_json(step, "likelihood"));
    album_add(album, plot_finish(&plot, album->canvas), phrase(album, "belief-%zu", rows),
              phrase(album, "Learning from row %s", count_text(rows).text),
              "The posterior is where the prior and the row agree; each shape holds 90%%. The slope goes "
              "from %s ± %s to %s ± %s.",
              brief_at(album, step, "prior/mean/1"), brief_at(album, step, "prior/sd/1"),
              brief_at(album, step, "posterior/mean/1"), brief_at(album, step, "posterior/sd/1"));
}

static void draw_lines(Album *album, Json *entry, Json *step) {
    size_t rows = get_count(step, "rows");
    Plot plot = {{get_string(entry, "coefficients/1/term")}, {get_string(album->document, "data/target")}};
    Json *view = get_json(album->document, "pictures/view");
    /* A date is on another scale there. */
    view = get_flag(view, "inputs/0/is_date") ? NULL : view;
    EACH_ITEM (other, entry, "steps")
        axis_include(&plot.x, get_number(other, "likelihood/input"));
    if (rows == get_count(entry, "rows"))
        plot_series(&plot, MARK_DOTS, INK_GREY, "rows");
    EACH_ITEM (point, view, "points") {
        axis_include(&plot.x, get_number(point, "0"));
        if (rows == get_count(entry, "rows"))
            plot_point(&plot, get_number(point, "0"), get_number(point, "1"));
    }
    double ends[] = {plot.x.low, plot.x.high};
    EACH_ITEM (line, step, "lines") {
        plot_series(&plot, MARK_THREAD, INK_BLUE, line_at ? NULL : "a plausible line");
        for (size_t end = 0; end < 2; end++)
            plot_point(&plot, ends[end], get_number(line, "0") + get_number(line, "1") * ends[end]);
    }
    plot_single(&plot, MARK_RING, INK_ORANGE, "the newest row", get_number(step, "likelihood/input"),
                get_number(step, "likelihood/target"));
    album_add(album, plot_finish(&plot, album->canvas), phrase(album, "lines-%zu", rows),
              phrase(album, "Plausible lines after %s row%s", count_text(rows).text, plural(rows)),
              "%zu lines drawn at random from that posterior. They scatter about an intercept of %s and a "
              "slope of %s.",
              get_length(step, "lines"), brief_at(album, step, "posterior/mean/0"),
              brief_at(album, step, "posterior/mean/1"));
}

/* The first two rows teach the most, and the last shows where it all led. */
void draw_beliefs(Album *album) {
    EACH_ITEM (entry, album->document, "posteriors") {
        EACH_ITEM (step, entry, "steps")
            if (step_at > 0 && (step_at <= 2 || step_at + 1 == step_count)) {
                draw_belief(album, step);
                draw_lines(album, entry, step);
            }
        if (get_json(entry, "steps"))
            return;
    }
}
