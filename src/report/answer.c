#include <math.h>
#include <string.h>

#include "report/sections.h"

enum { MOST_TOLD_IN_FULL = 3 };

static const char UNSTABLE_ADVICE[] =
    " The updates are too large: lower the rate. `fitladder train` shows them.";

NumberText report_brief(const Report *report, Json *entry, const char *path) {
    double score = get_number(entry, path);
    return brief_text(fabs(score) < 1e-9 * fabs(report->typical) ? 0 : score);
}

bool report_is(const Report *report, Json *entry, const char *path) {
    return strcmp(get_string(entry, "model"), get_string(get_json(report->document, path), "model")) == 0;
}

static void describe_folds(GString *text, Json *split) {
    const char *kind = get_string(split, "kind");
    size_t folds = get_count(split, "folds"), repeats = get_count(split, "repeats");
    if (strcmp(kind, "folds") == 0)
        g_string_append_printf(text, "%zu fold%s", folds, plural(folds));
    else if (strcmp(kind, "leave-out") == 0)
        g_string_append_printf(text, "leave %zu out, %s ways", get_count(split, "leave"),
                               count_text(folds).text);
    else if (strcmp(kind, "none") == 0)
        g_string_append(text, "no validation");
    else
        g_string_append_printf(text, "%s rows to fit and %s to validate%s",
                               count_text(get_count(split, "fit_rows")).text,
                               count_text(get_count(split, "validation_rows")).text,
                               strcmp(kind, "file") == 0 ? " from another file" : "");
    if (*get_string(split, "time"))
        g_string_append_printf(text, ", in order of %s", get_string(split, "time"));
    if (*get_string(split, "group"))
        g_string_append_printf(text, ", each %s kept together", get_string(split, "group"));
    if (repeats > 1)
        g_string_append_printf(text, ", repeated %zu times", repeats);
}

void write_overview(const Report *report) {
    Json *data = get_json(report->document, "data"), *split = get_json(report->document, "split");
    size_t rows = get_count(data, "rows"), features = get_length(data, "features"),
           classes = get_length(data, "classes");
    g_autofree char *task = classes ? g_strdup_printf(" (%zu classes)", classes) : g_strdup("");
    page_write(report->page, "", 0, "%s: %s row%s, %s feature%s -> %s%s", get_string(data, "name"),
               count_text(rows).text, plural(rows), count_text(features).text, plural(features),
               get_string(data, "target"), task);
    g_autoptr(GString) text = g_string_new(NULL);
    describe_folds(text, split);
    size_t sealed = get_count(split, "sealed_rows");
    page_write(report->page, "", 0, "%s; %s test row%s sealed", text->str,
               sealed ? count_text(sealed).text : "no", plural(sealed));
}

static void write_labelled(const Report *report, const char *verdict, const char *text) {
    g_autofree char *label = g_ascii_strup(verdict, -1);
    page_gap(report->page);
    page_write(report->page, label, LABEL_WIDTH, "%s", text);
}

static const char *meaning(const Report *report, Json *entry, const char *verdict) {
    if (strcmp(verdict, "underfit") == 0)
        return "It is too rigid to follow the pattern.";
    if (strcmp(verdict, "overfit") == 0)
        return "It learns the accidents of its own rows.";
    if (strcmp(verdict, "inconclusive") == 0)
        return "These rows cannot tell whether it fits well.";
    if (get_count(report->document, "pick/candidates") == 1)
        return "No other model was tried; `fitladder check` tries many.";
    return report_is(report, entry, "pick") ? "This is the pick: nothing tried is clearly better."
                                            : "Nothing tried is clearly better.";
}

static void write_headline(const Report *report, Json *entry, const char *verdict) {
    const char *model = get_string(entry, "model"), *metric = get_string(report->document, "metric");
    const char *label = get_string(report->document, "metric_label");
    const char *verb = strcmp(metric, "rmse") == 0 || strcmp(metric, "mae") == 0 ? "misses by" : "scores";
    g_autoptr(GString) text = g_string_new(model);
    if (*get_string(entry, "unsettled"))
        g_string_append_printf(text, " has no score: %s.%s", get_string(entry, "unsettled"),
                               strcmp(verdict, "unstable") == 0 ? UNSTABLE_ADVICE : "");
    else if (!get_json(entry, "validation"))
        g_string_append_printf(text, " %s %s on rows it has seen (%s), and was not tried on others.", verb,
                               report_brief(report, entry, "train").text, label);
    else
        g_string_append_printf(text, " %s %s on rows it has seen and %s on new ones (%s; %s is better). %s",
                               verb, report_brief(report, entry, "train").text,
                               report_brief(report, entry, "validation").text, label,
                               get_flag(report->document, "higher_is_better") ? "higher" : "lower",
                               meaning(report, entry, verdict));
    write_labelled(report, verdict, text->str);
    page_gap(report->page);
}

static void write_parts(const Report *report, Json *diagnosis) {
    double total = get_number(diagnosis, "squared_error");
    if (get_json(diagnosis, "bias2") && total > 0)
        page_write(report->page, "  error is", LABEL_WIDTH, "bias %.0f%% | variance %.0f%% | noise %.0f%%",
                   100 * get_number(diagnosis, "bias2") / total,
                   100 * get_number(diagnosis, "variance") / total,
                   100 * get_number(diagnosis, "noise") / total);
}

static void write_reachable(const Report *report, Json *entry) {
    Json *document = report->document, *pick = get_json(document, "pick");
    if (!get_json(pick, "interval"))
        return;
    bool own = report_is(report, entry, "pick");
    g_autoptr(GString) text = g_string_new(NULL);
    if (!own)
        g_string_append_printf(text, "%s gets %s, ", get_string(pick, "model"),
                               report_brief(report, pick, "validation").text);
    g_string_append_printf(text, "%s %s to %s%s", own ? "most likely" : "likely",
                           report_brief(report, pick, "interval/0").text,
                           report_brief(report, pick, "interval/1").text, own ? " (a 90% interval)" : "");
    page_write(report->page, own ? "  on new rows" : "  reachable", LABEL_WIDTH, "%s", text->str);
    if (own && !report_is(report, pick, "best") && strcmp(get_string(document, "verdict"), "no-signal") != 0)
        page_write(
            report->page, "  best score", LABEL_WIDTH, "%s gets %s; the simpler pick gives up %s",
            get_string(document, "best/model"), report_brief(report, document, "best/validation").text,
            rounded_text(fabs(get_number(pick, "validation") - get_number(document, "best/validation")), 2)
                .text);
    if (get_json(document, "floor/estimate") && get_flag(document, "floor/cannot_tell"))
        page_write(report->page, "  floor", LABEL_WIDTH,
                   "cannot tell: these rows do not show how much of that is noise");
    else if (get_json(document, "floor/estimate"))
        page_write(report->page, "  floor", LABEL_WIDTH,
                   "no model is likely to beat about %s on these columns (an estimate)",
                   report_brief(report, document, "floor/estimate").text);
}

static void write_more_data(const Report *report, Json *diagnosis) {
    Json *step = get_item(diagnosis, "more_data", 1);
    const char *help = get_string(step, "help"), *verdict = get_string(diagnosis, "verdict");
    bool misfit = strcmp(verdict, "underfit") == 0 || strcmp(verdict, "overfit") == 0;
    if (!step)
        return;
    if (get_flag(step, "cannot_tell"))
        page_write(report->page, "  more data", LABEL_WIDTH,
                   "cannot tell: 4x the rows could give anything from %s to %s",
                   report_brief(report, step, "interval/0").text,
                   report_brief(report, step, "interval/1").text);
    else
        page_write(report->page, "  more data", LABEL_WIDTH, "4x the rows would give about %s (%s to %s): %s",
                   report_brief(report, step, "validation").text,
                   report_brief(report, step, "interval/0").text,
                   report_brief(report, step, "interval/1").text,
                   strcmp(help, "little") == 0   ? "it would hardly help"
                   : strcmp(help, "enough") == 0 ? "enough to catch up"
                   : misfit                      ? "it helps, but not enough"
                                                 : "it would help");
}

static void write_remedies(const Report *report, Json *diagnosis) {
    if (get_length(diagnosis, "remedies") == 0)
        return;
    double before = get_number(diagnosis, "validation");
    Grid grid = {"llrr"};
    grid_row(&grid, (const char *[]){"tried for you", "--model", "validation", ""});
    EACH_ITEM (remedy, diagnosis, "remedies") {
        double change = get_number(remedy, "validation") - before;
        grid_cell(&grid, "%s", get_string(remedy, "change"));
        grid_cell(&grid, "%s", get_string(remedy, "model"));
        grid_cell(&grid, "%s", report_brief(report, remedy, "validation").text);
        if (isnan(change))
            grid_cell(&grid, "%s", "");
        else if (get_flag(report->document, "higher_is_better"))
            grid_cell(&grid, "+%s", rounded_text(change, 2).text);
        else
            grid_cell(&grid, "%+.0f%%", 100 * change / before);
    }
    page_gap(report->page);
    grid_finish(&grid, report->page);
}

static void write_diagnosis(const Report *report, Json *entry, const char *verdict, bool first) {
    write_headline(report, entry, verdict);
    write_parts(report, entry);
    if (first)
        write_reachable(report, entry);
    write_more_data(report, entry);
    write_remedies(report, entry);
    EACH_ITEM (note, entry, "notes") {
        page_gap(report->page);
        page_write(report->page, "", 2, "%s", get_string(note, "message"));
    }
}

static void write_no_signal(const Report *report, bool is_check) {
    Json *document = report->document;
    g_autofree char *text = g_strdup_printf(
        "No model tried does better on new rows than ignoring the features, by more than luck. The constant "
        "scores %s (%s). %s",
        report_brief(report, document, "constant/validation").text, get_string(document, "metric_label"),
        is_check ? "Look for other columns, or many more rows; tuning will not help."
                 : "`fitladder check` tries other families.");
    write_labelled(report, "no-signal", text);
}

/* The verdict on the pick, which `ladder` leads with. */
static const char *pick_verdict(const Report *report) {
    EACH_ITEM (ladder, report->document, "ladders")
        EACH_ITEM (rung, ladder, "rungs")
            if (report_is(report, rung, "pick"))
                return get_string(rung, "verdict");
    return "inconclusive";
}

/* Too many models to tell of one by one: each verdict once, with the models that got it. */
static void write_verdicts_in_brief(const Report *report) {
    enum { MOST_NAMED = 6 };
    static const char *const verdicts[] = {"underfit", "overfit", "unstable", "inconclusive", "balanced"};
    for (size_t kind = 0; kind < G_N_ELEMENTS(verdicts); kind++) {
        g_autoptr(GString) models = g_string_new(NULL);
        size_t count = 0;
        EACH_ITEM (diagnosis, report->document, "diagnoses")
            if (strcmp(get_string(diagnosis, "verdict"), verdicts[kind]) == 0 && count++ < MOST_NAMED)
                g_string_append_printf(models, "%s%s",
                                       count > 1 ? "; " : "Of your models: ", get_string(diagnosis, "model"));
        if (count > MOST_NAMED)
            g_string_append_printf(models, "; and %zu more", count - MOST_NAMED);
        if (count > 0)
            write_labelled(report, verdicts[kind], models->str);
    }
}

void write_answer(const Report *report) {
    Json *document = report->document, *pick = get_json(document, "pick");
    bool is_check = strcmp(get_string(document, "command"), "check") == 0;
    bool no_signal = strcmp(get_string(document, "verdict"), "no-signal") == 0;
    bool in_full = is_check && (report->all || get_length(document, "diagnoses") <= MOST_TOLD_IN_FULL);
    if (no_signal)
        write_no_signal(report, is_check);
    if (!pick && strcmp(get_string(document, "verdict"), "unstable") == 0) {
        write_headline(report, get_json(document, "diagnoses/0"), "unstable");
    } else if (!pick) {
        write_labelled(report, "inconclusive", "The rows can settle none of these rungs. Try a simpler one.");
    } else if (in_full) {
        EACH_ITEM (diagnosis, document, "diagnoses")
            if (strcmp(get_string(diagnosis, "verdict"), "no-signal") != 0)
                write_diagnosis(report, diagnosis, get_string(diagnosis, "verdict"), diagnosis_at == 0);
    } else if (!no_signal) {
        if (is_check)
            write_verdicts_in_brief(report);
        write_diagnosis(report, pick, pick_verdict(report), true);
    }
}
