#include "report/train.h"

#include <math.h>
#include <string.h>

#include "report/chart.h"

enum { MOST_LISTED_EPOCHS = 12, THINNED_EPOCHS = 5 };

static bool has(Json *trace, const char *key, const char *word) {
    return strcmp(get_string(trace, key), word) == 0;
}

static NumberText figure(Json *entry, const char *path) {
    double value = get_number(entry, path);
    return isnan(value) ? (NumberText){"-"} : trimmed_text(value, 4);
}

static const char *reading(Json *trace) {
    bool rate_was_beaten = get_number(trace, "working/rate") != get_number(trace, "rate");
    if (has(trace, "verdict", "diverged"))
        return "blows up: its updates are far too large. Lower the rate.";
    if (has(trace, "verdict", "oscillating"))
        return has(trace, "cause", "weights-bounce")
                   ? "does not settle: each update undoes the last, however flat the loss looks. Lower the "
                     "rate."
                   : "does not settle: its updates are too large for it to reach the bottom. Lower the rate.";
    if (has(trace, "verdict", "improving"))
        return rate_was_beaten
                   ? "has not been trained long enough at this rate. Change the rate, or add epochs."
                   : "was still learning when it ended. Add epochs.";
    if (has(trace, "verdict", "underfit"))
        return "has learnt what it can, and that is not the pattern. More epochs will not help: it needs "
               "more or wider hidden layers, a weaker penalty, or better columns.";
    if (has(trace, "verdict", "overfit"))
        return has(trace, "cure", "none")
                   ? "began to learn the accidents of its own rows, and early stopping went back."
                   : "went on to learn the accidents of its own rows. Stop earlier, or add a penalty or "
                     "dropout.";
    if (has(trace, "verdict", "converged"))
        return "has settled: more epochs will change little.";
    return has(trace, "cause", "drifting") ? "has a flat loss, but its weights are still moving. Add epochs "
                                             "to see where they lead, or lower the rate."
                                           : "ran too briefly to tell where it is heading. Add epochs.";
}

static void write_rates(Page *page, Json *trace) {
    bool exact = get_flag(trace, "rate_limit_is_exact");
    double limit = get_number(trace, "rate_limit");
    if (isnan(limit))
        page_write(page, "  rate", LABEL_WIDTH, "%s", figure(trace, "rate").text);
    else
        page_write(page, "  rate", LABEL_WIDTH, "%s; rates under %s%s are stable (%s)",
                   figure(trace, "rate").text, exact ? "" : "about ", trimmed_text(limit, exact ? 4 : 2).text,
                   exact ? "exact, from the curvature" : "an estimate");
    if (!get_json(trace, "working"))
        page_write(page, "  tried", LABEL_WIDTH, "several lower rates, and none settled; try a larger batch");
    else if (get_number(trace, "working/rate") != get_number(trace, "rate"))
        page_write(page, "  tried", LABEL_WIDTH, "rate=%s works, and ends at a training loss of %s",
                   exact_text(get_number(trace, "working/rate")).text, figure(trace, "working/loss").text);
}

static void write_findings_of(Page *page, Json *trace) {
    if (has(trace, "cure", "stop-earlier"))
        page_write(page, "  stop at", LABEL_WIDTH, "epoch %zu, where the validation loss is %s",
                   get_count(trace, "stop_at"), figure(trace, "best/value").text);
    if (get_json(trace, "kept_epoch"))
        page_write(page, "  kept", LABEL_WIDTH, "the weights of epoch %zu, by early stopping",
                   get_count(trace, "kept_epoch"));
    if (get_number(trace, "rival/validation") < 0.8 * get_number(trace, "best/value"))
        page_write(page, "  reachable", LABEL_WIDTH, "%s gets a validation loss of %s",
                   get_string(trace, "rival/model"), figure(trace, "rival/validation").text);
    write_rates(page, trace);
}

static void add_epoch(Grid *grid, Json *trace, size_t epoch, int digits) {
    static const char *const series[] = {"loss", "validation", "update_size"};
    grid_cell(grid, "%zu", epoch);
    for (size_t at = 0; at < G_N_ELEMENTS(series); at++) {
        double value = get_number(get_item(trace, series[at], epoch), "");
        grid_cell(grid, "%s", isnan(value) ? "-" : trimmed_text(value, digits).text);
    }
    EACH_ITEM (weight, trace, "weights")
        grid_cell(grid, "%s", trimmed_text(get_number(get_item(weight, "values", epoch), ""), digits).text);
}

static void write_epochs(const Report *report, Json *trace) {
    size_t last = get_length(trace, "loss") - 1, weights = get_length(trace, "weights");
    size_t step =
        report->all || last <= MOST_LISTED_EPOCHS ? 1 : (last + THINNED_EPOCHS - 1) / THINNED_EPOCHS;
    g_autofree char *alignment = g_strnfill(4 + weights, 'r');
    Grid grid = {alignment};
    for (const char *const *title = (const char *[]){"epoch", "train", "validation", "update", NULL}; *title;
         title++)
        grid_cell(&grid, "%s", *title);
    EACH_ITEM (weight, trace, "weights")
        grid_cell(&grid, "%s", get_string(weight, "name"));
    for (size_t epoch = 0; epoch <= last; epoch++)
        if (epoch % step == 0 || epoch == last || (double)epoch == get_number(trace, "stop_at"))
            add_epoch(&grid, trace, epoch, weights > 2 ? 3 : 5);
    page_gap(report->page);
    grid_finish(&grid, report->page);
}

void write_trace_chart(GString *page, Json *traces) {
    ChartLine lines[CHART_MOST_LINES];
    size_t count = 0;
    bool single = get_length(traces, "") == 1;
    EACH_ITEM (trace, traces, "") {
        Json *validation = get_json(trace, "validation"), *epochs = get_json(trace, "epochs");
        if (count < CHART_MOST_LINES && (single || !validation))
            lines[count++] =
                (ChartLine){single ? "train" : get_string(trace, "model"), get_json(trace, "loss"), epochs};
        if (count < CHART_MOST_LINES && validation)
            lines[count++] =
                (ChartLine){single ? "validation" : get_string(trace, "model"), validation, epochs};
    }
    chart_draw(page, lines, count, "epoch", single ? get_number(traces, "0/stop_at") : NAN);
}

void write_traces(const Report *report) {
    Json *traces = get_json(report->document, "traces");
    EACH_ITEM (trace, traces, "") {
        g_autofree char *label = g_ascii_strup(get_string(trace, "verdict"), -1);
        page_gap(report->page);
        page_write(report->page, label, LABEL_WIDTH, "%s %s", get_string(trace, "model"), reading(trace));
        page_gap(report->page);
        write_findings_of(report->page, trace);
        if (!report->page->outline)
            write_epochs(report, trace);
    }
    if (report->page->outline)
        return;
    page_heading(report->page, "The %s%s, by epoch%s",
                 get_length(traces, "") == 1        ? ""
                 : get_json(traces, "0/validation") ? "validation "
                                                    : "training ",
                 get_json(report->document, "data/classes") ? "log loss" : "mean squared error",
                 get_count(report->document, "split/folds") > 1 ? ", on the first fold" : "");
    write_trace_chart(report->page->text, traces);
}
