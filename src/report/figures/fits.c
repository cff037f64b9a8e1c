/* Fitted models drawn through a sample of the rows. */
#include <math.h>

#include "report/figures/album.h"

static const struct {
    const char *key, *name;
    Mark mark;
    Ink ink;
} ROLES[] = {{"simple", "too simple", MARK_DASHED, INK_BLUE},
             {"flexible", "too flexible", MARK_FINE, INK_RED},
             {"right", "about right", MARK_LINE, INK_GREEN}};

/* The value of an input at a place on its grid, which may lie between two steps. */
static double grid_value(Json *view, size_t input, double step) {
    Json *range = get_item(view, "inputs", input);
    double share = step / (double)(get_count(view, "steps") - 1);
    return (1 - share) * get_number(range, "low") + share * get_number(range, "high");
}

static const char *held_typical(Album *album, Json *view) {
    return get_length(album->document, "data/features") > get_length(view, "inputs")
               ? " The fits are shown for typical values of the other columns, which the dots need not have."
               : "";
}

/* A curve may stretch the scale a little past the dots; one that explodes runs off it. */
static Plot scatter(Album *album, Json *view) {
    const char *target = get_string(album->document, "data/target"),
               *class = get_string(album->document, "data/classes/1");
    Plot plot = {{get_string(view, "inputs/0/name")},
                 {*class ? phrase(album, "chance that %s is %s", target, class) : target}};
    plot_series(&plot, MARK_DOTS, INK_GREY, "rows");
    EACH_ITEM (point, view, "points")
        plot_point(&plot, get_number(point, "0"), get_number(point, "1"));
    double room = 0.15 * (plot.y.high - plot.y.low);
    plot_cap(&plot, plot.y.low - room, plot.y.high + room);
    return plot;
}

static void add_curve(Plot *plot, Json *view, Json *curve) {
    for (size_t step = 0; step < get_length(curve, ""); step++)
        plot_point(plot, grid_value(view, 0, (double)step), number_at(curve, "", step));
}

/* The pick is not called right where it beat nothing, or where the rows could not tell. */
static const char *role_name(Album *album, size_t role) {
    Json *document = album->document;
    bool earned = get_json(document, "best") && get_count(document, "pick/candidates") > 1 &&
                  !says(document, "verdict", "no-signal") && !says(document, "verdict", "inconclusive") &&
                  !says(document, "command", "train");
    return earned || ROLES[role].mark != MARK_LINE ? ROLES[role].name : "the pick";
}

static const char *describe(Album *album, Json *fit, size_t role) {
    size_t rows = get_count(fit, "fit_rows");
    const char *model =
        rows < get_count(album->document, "split/fit_rows")
            ? phrase(album, "%s (drawn from only %s rows)", get_string(fit, "model"), count_text(rows).text)
            : get_string(fit, "model");
    return get_json(fit, "validation")
               ? phrase(album, "%s is %s: its %s on new rows is %s. ", model, role_name(album, role),
                        get_string(album->document, "metric_label"), brief_at(album, fit, "validation"))
               : phrase(album, "%s was not tried on new rows. ", model);
}

static void draw_curves(Album *album, Json *view) {
    Plot plot = scatter(album, view);
    const char *caption = "";
    for (size_t role = 0; role < G_N_ELEMENTS(ROLES); role++) {
        Json *fit = get_json(get_json(view, "fits"), ROLES[role].key);
        if (!fit)
            continue;
        plot_series(&plot, ROLES[role].mark, ROLES[role].ink,
                    phrase(album, "%s: %s", role_name(album, role), get_string(fit, "model")));
        add_curve(&plot, view, get_json(fit, "curve"));
        caption = phrase(album, "%s%s", caption, describe(album, fit, role));
    }
    album_add(album, plot_finish(&plot, album->canvas), "fits",
              phrase(album, "%s against %s", get_string(album->document, "data/target"), plot.x.title),
              "%s%s", caption, held_typical(album, view));
}

/* Each line of the grid is a string of class numbers, and each run of one class in it is a tile. */
static void add_region(Plot *plot, Json *view, Json *fit, size_t class) {
    plot_series(plot, MARK_TILES, (Ink) class, NULL);
    char digit = (char)('0' + class);
    EACH_ITEM (line, fit, "regions") {
        const char *cells = get_string(line, "");
        for (size_t at = 0; cells[at]; at++) {
            if (cells[at] == digit && (at == 0 || cells[at - 1] != digit))
                plot_point(plot, grid_value(view, 0, (double)at - 0.5),
                           grid_value(view, 1, (double)line_at - 0.5));
            if (cells[at] == digit && cells[at + 1] != digit)
                plot_point(plot, grid_value(view, 0, (double)at + 0.5),
                           grid_value(view, 1, (double)line_at + 0.5));
        }
    }
}

static void draw_regions(Album *album, Json *view, size_t role) {
    Json *fit = get_json(get_json(view, "fits"), ROLES[role].key),
         *classes = get_json(album->document, "data/classes");
    if (!fit)
        return;
    Plot plot = {{get_string(view, "inputs/0/name")}, {get_string(view, "inputs/1/name")}};
    size_t count = MIN(get_length(classes, ""), (size_t)COLOURS);
    for (size_t class = 0; class < count; class ++)
        add_region(&plot, view, fit, class);
    for (size_t class = 0; class < count; class ++) {
        plot_series(&plot, MARK_DOTS, (Ink) class, get_string(get_item(classes, "", class), ""));
        EACH_ITEM (point, view, "points")
            if (get_number(point, "2") == (double)class)
                plot_point(&plot, get_number(point, "0"), get_number(point, "1"));
    }
    album_add(album, plot_finish(&plot, album->canvas), phrase(album, "regions-%s", ROLES[role].key),
              phrase(album, "Decision regions: %s", role_name(album, role)),
              "%sThe shading is the class that it finds likeliest, and the dots are rows. %s",
              describe(album, fit, role), held_typical(album, view));
}

void draw_fits(Album *album) {
    static const size_t simplest_first[] = {0, 2, 1};
    Json *view = get_json(album->document, "pictures/view");
    if (get_length(view, "inputs") == 1 && get_json(view, "fits/right"))
        draw_curves(album, view);
    for (size_t at = 0; get_length(view, "inputs") == 2 && at < G_N_ELEMENTS(simplest_first); at++)
        draw_regions(album, view, simplest_first[at]);
}

void draw_refits(Album *album) {
    Json *view = get_json(album->document, "pictures/view"), *refits = get_json(view, "refits");
    if (get_length(refits, "curves") < 2)
        return;
    Plot plot = scatter(album, view);
    EACH_ITEM (curve, refits, "curves") {
        plot_series(&plot, MARK_THREAD, INK_BLUE, curve_at ? NULL : "one refit");
        add_curve(&plot, view, curve);
    }
    album_add(album, plot_finish(&plot, album->canvas), "refits", "The same model, on other rows",
              "%s, fitted %zu times, each on %s rows drawn at random. A fit typically lies %s from their "
              "average. That "
              "disagreement is variance: the tighter the bundle, the less the model depends on which rows it "
              "got.%s",
              get_string(refits, "model"), get_length(refits, "curves"),
              count_text(get_count(refits, "fit_rows")).text, brief_at(album, refits, "spread"),
              held_typical(album, view));
}
