/* Training curves: fitladder's own traces, and the runs of other frameworks' logs. */
#include <math.h>
#include <string.h>

#include "report/figures/album.h"
#include "report/log.h"

/* `steps` may be NULL, for 0, 1, 2, ... */
static void add_line(Plot *plot, Json *values, Json *steps, Ink ink, const char *name) {
    size_t count = get_length(values, "");
    double first = number_at(values, "", 0);
    /* A loss that blows up leaves the chart, rather than flatten what came before. */
    plot_cap(plot, -INFINITY, plot->y.may_be_logarithmic && first > 0 ? 1000 * first : INFINITY);
    plot_series(plot, count <= 30 ? MARK_BEADS : MARK_LINE, ink, name);
    for (size_t at = 0; at < count; at++)
        plot_point(plot, steps ? number_at(steps, "", at) : (double)at, number_at(values, "", at));
}

static Plot trace_plot(Album *album) {
    return (Plot){{"epoch", .whole = true},
                  {get_json(album->document, "data/classes") ? "log loss" : "mean squared error", true}};
}

static void draw_trace(Album *album, Json *trace, size_t index) {
    Plot plot = trace_plot(album);
    double first = number_at(trace, "loss", 0);
    double last = number_at(trace, "loss", get_length(trace, "loss") - 1);
    add_line(&plot, get_json(trace, "loss"), NULL, INK_ORANGE, "training");
    add_line(&plot, get_json(trace, "validation"), NULL, INK_BLUE, "validation");
    plot_single(&plot, MARK_MOMENT, INK_GREEN, "stop here", get_number(trace, "stop_at"), NAN);
    album_add(album, plot_finish(&plot, album->canvas), phrase(album, "training-%zu", index + 1),
              phrase(album, "%s: %s", get_string(trace, "model"), get_string(trace, "verdict")),
              "The training loss goes from %s to %s.%s", brief_text(first).text,
              isfinite(last) ? brief_text(last).text : "infinity",
              get_json(trace, "validation") && get_json(trace, "best/value")
                  ? phrase(album, " The validation loss is lowest, at %s, in epoch %s.",
                           brief_at(album, trace, "best/value"),
                           count_text(get_count(trace, "best/step")).text)
                  : "");
}

static void draw_traces_together(Album *album) {
    Plot plot = trace_plot(album);
    const char *caption = "The training loss of each fit.";
    bool by_rate =
        get_number(album->document, "traces/0/rate") != get_number(album->document, "traces/1/rate");
    EACH_ITEM (trace, album->document, "traces") {
        if (trace_at >= COLOURS)
            continue;
        const char *name = by_rate ? phrase(album, "rate %s", exact_text(get_number(trace, "rate")).text)
                                   : get_string(trace, "model");
        add_line(&plot, get_json(trace, "loss"), NULL, (Ink)trace_at, name);
        caption = phrase(album, "%s With %s: %s.", caption, name, get_string(trace, "verdict"));
    }
    album_add(album, plot_finish(&plot, album->canvas), "side-by-side",
              by_rate ? "Learning rates side by side" : "The fits side by side", "%s", caption);
}

static Plot log_plot(Json *run, const char *title) {
    return (Plot){{get_string(run, "step_name")}, {title, !get_flag(run, "higher_is_better")}};
}

static void add_logged(Plot *plot, Json *curve, Ink ink, const char *name) {
    add_line(plot, get_json(curve, "values"), get_json(curve, "steps"), ink, name);
}

static void draw_log(Album *album, Json *run) {
    bool validated = get_json(run, "validation") != NULL;
    Json *best = get_json(run, validated ? "best" : "best_train");
    Plot plot = log_plot(run, get_string(run, validated ? "validation_series" : "train_series"));
    if (!validated || !get_flag(run, "measures_differ"))
        add_logged(&plot, get_json(run, "train"), INK_ORANGE, "training");
    add_logged(&plot, get_json(run, "validation"), INK_BLUE, "validation");
    plot_single(&plot, MARK_RING, INK_GREEN, "best", get_number(best, "step"), get_number(best, "value"));
    plot_single(&plot, MARK_MOMENT, INK_GREY, "a stop was warranted", get_number(run, "stop_at"), NAN);
    album_add(album, plot_finish(&plot, album->canvas), "training", "The training curve",
              "%s is at its best, %s, at %s %s, and %s.", validated ? "Validation" : "Training",
              brief_at(album, best, "value"), plot.x.title, trimmed_text(get_number(best, "step"), 12).text,
              get_json(run, "final") ? phrase(album, "ends at about %s", brief_at(album, run, "final"))
                                     : "has no value at the end");
}

static void draw_logs_together(Album *album) {
    Json *document = album->document, *top = get_item(document, "runs", get_count(document, "ranking/0"));
    const char *side = get_json(top, "validation") ? "validation" : "train";
    Plot plot = log_plot(top, get_string(top, phrase(album, "%s_series", side)));
    size_t drawn = 0, shared = shared_folders(document);
    EACH_ITEM (rank, document, "ranking") {
        Json *run = get_item(document, "runs", get_count(rank, ""));
        if (drawn < COLOURS && get_json(run, side) && says(run, "measure", get_string(top, "measure")) &&
            says(run, "step_name", plot.x.title))
            add_logged(&plot, get_json(run, side), (Ink)drawn++, get_string(run, "name") + shared);
    }
    double height = plot_finish(&plot, album->canvas);
    album_add(album, drawn > 1 ? height : 0, "side-by-side", "The runs side by side",
              "The best %zu runs that log the same measure. %s leads.", drawn,
              get_string(top, "name") + shared);
}

void draw_training(Album *album) {
    Json *document = album->document;
    if (get_length(document, "traces") > 1)
        draw_traces_together(album);
    EACH_ITEM (trace, document, "traces")
        if (trace_at < COLOURS)
            draw_trace(album, trace, trace_at);
    if (get_length(document, "runs") > 0)
        draw_log(album, get_item(document, "runs", get_count(document, "shown")));
    if (get_length(document, "runs") > 1)
        draw_logs_together(album);
}
