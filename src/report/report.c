#include "report/report.h"

#include <math.h>
#include <string.h>

#include "report/log.h"
#include "report/sections.h"
#include "report/train.h"

static void write_run(Page *page, Json *document) {
    if (*get_string(document, "run")) {
        g_autofree char *path = text_printable(get_string(document, "run"));
        page_gap(page);
        g_string_append_printf(page->text, "Report: %s/report.html\n", path);
    }
}

static void write_updated_run(Page *page, Json *document, bool all) {
    write_update(&(Report){page, document, all});
    write_run(page, document);
}

/* A leak changes what every figure means, so it comes before them. Returns the other findings. */
static Json *write_leaks(Page *page, Json *document) {
    Json *others = json_object_new_array();
    EACH_ITEM (finding, document, "findings") {
        const char *code = get_string(finding, "code");
        if (!g_str_has_prefix(code, "leak-") && strcmp(code, "target-in-features") != 0) {
            put_json(others, NULL, json_object_get(finding));
            continue;
        }
        page_gap(page);
        page_write(page, "LEAK", LABEL_WIDTH, "%s", get_string(finding, "message"));
    }
    return others;
}

static void write_training(Page *page, Json *document, bool all) {
    Report report = {page, document, all};
    write_overview(&report);
    g_autoptr(Json) findings = write_leaks(page, document);
    write_traces(&report);
    write_requirements(&report);
    page_findings(page, "Worth knowing", findings);
    write_run(page, document);
}

static void write_study(Page *page, Json *document, bool all) {
    double typical = get_number(document, get_json(document, "best") ? "pick/validation" : "pick/train");
    /* An exact fit leaves only rounding, which should not decide how the other rungs are printed. */
    if (!(fabs(typical) > 1e-6 * fabs(get_number(document, "constant/train"))))
        typical = get_number(document, "constant/train");
    Report report = {page, document, all, typical};
    write_overview(&report);
    g_autoptr(Json) lesser_findings = write_leaks(page, document);
    write_answer(&report);
    write_requirements(&report);
    page_findings(page, "Worth knowing", lesser_findings);
    write_ladders(&report);
    write_wall(&report);
    write_decisions(&report);
    write_evidence(&report);
    write_coefficients(&report);
    write_posteriors(&report);
    write_run(page, document);
}

static void write_test(Page *page, Json *document) {
    size_t rows = get_count(document, "rows");
    page_write(page, "", 0, "%s on %s sealed row%s. %s", get_string(document, "metric_label"),
               count_text(rows).text, plural(rows),
               get_flag(document, "fresh") ? "This is the first time that they are opened."
                                           : "They were opened before, so this is not a fresh test.");
    double typical = NAN;
    EACH_ITEM (score, document, "scores")
        if (strcmp(get_string(score, "model"), get_string(document, "pick")) == 0)
            typical = get_number(score, "test");
    Grid grid = {"lrrrl"};
    grid_row(&grid, (const char *[]){"model", "train", "validation", "test", "90% interval"});
    EACH_ITEM (score, document, "scores") {
        grid_cell(&grid, "%s", get_string(score, "model"));
        grid_cell(&grid, "%s", score_text(get_number(score, "train"), typical).text);
        grid_cell(&grid, "%s", score_text(get_number(score, "validation"), typical).text);
        grid_cell(&grid, "%s", score_text(get_number(score, "test"), typical).text);
        g_autofree char *interval =
            g_strdup_printf("%s to %s", brief_text(get_number(score, "interval/0")).text,
                            brief_text(get_number(score, "interval/1")).text);
        grid_cell(&grid, "%s%s", get_json(score, "interval") ? interval : "-",
                  score_count > 1 && strcmp(get_string(score, "model"), get_string(document, "pick")) == 0
                      ? "  <- pick"
                      : "");
    }
    page_gap(page);
    grid_finish(&grid, page);
    page_findings(page, "Worth knowing", get_json(document, "findings"));
    page_heading(page, "Report the pick's test score as it is. Choosing or tuning by these rows would make "
                       "them validation rows.");
}

static void write_verification(Page *page, Json *document) {
    size_t failed = get_count(document, "failed"), redone = get_count(document, "exact/redone");
    page_write(page, failed ? "FAILED" : "VERIFIED", LABEL_WIDTH, "%s: %s of %s checks %s.",
               get_string(document, "run"), count_text(failed ? failed : get_count(document, "checks")).text,
               count_text(get_count(document, "checks")).text, failed ? "failed" : "hold");
    Grid grid = {"rl"};
    EACH_ITEM (group, document, "groups") {
        if (get_count(group, "checks") == 0)
            continue;
        grid_cell(&grid, "%zu of %zu", get_count(group, "checks") - get_count(group, "failed"),
                  get_count(group, "checks"));
        grid_cell(&grid, "%s", get_string(group, "title"));
        EACH_ITEM (failure, group, "failures")
            grid_row(&grid, (const char *[]){"but", get_string(failure, "")});
    }
    page_gap(page);
    grid_finish(&grid, page);
    if (!failed && (redone == 0 || get_count(document, "exact/passed_over") > 0))
        page_heading(page,
                     "%s redone exactly. That is for least squares and plain gradient descent on numbers, "
                     "with up to 1,000 rows, 21 terms and 100 cuts.",
                     redone ? "Not every linear fit was" : "No fit was");
}

static void write_inspection(Page *page, Json *document) {
    size_t rows = get_count(document, "rows"), columns = get_length(document, "columns");
    const char *separator = get_string(document, "separator");
    page_write(page, "", 0, "%s: %s row%s, %s column%s; separated by %s; %s", get_string(document, "name"),
               count_text(rows).text, plural(rows), count_text(columns).text, plural(columns),
               *separator == '\t'  ? "tabs"
               : *separator == ' ' ? "spaces"
               : *separator == ',' ? "commas"
               : *separator == ';' ? "semicolons"
                                   : separator,
               get_flag(document, "header") ? "with a header" : "no header");
    Grid grid = {"llrl"};
    grid_row(&grid, (const char *[]){"column", "type", "missing", "values"});
    EACH_ITEM (column, document, "columns") {
        g_autoptr(GString) values = g_string_new(NULL);
        if (*get_string(column, "left_out"))
            g_string_append_printf(values, "not a feature (%s): ", get_string(column, "left_out"));
        if (get_json(column, "least"))
            g_string_append_printf(values, "%s to %s", get_string(column, "least"),
                                   get_string(column, "most"));
        EACH_ITEM (example, column, "examples")
            g_string_append_printf(values, "%s%s", example_at ? ", " : "", get_string(example, ""));
        if (get_count(column, "distinct") > get_length(column, "examples"))
            g_string_append_printf(values, ", ... (%s in all)",
                                   count_text(get_count(column, "distinct")).text);
        grid_row(&grid, (const char *[]){get_string(column, "name"), get_string(column, "type"),
                                         count_text(get_count(column, "missing")).text, values->str});
    }
    page_gap(page);
    grid_finish(&grid, page);
    page_findings(page, "Worth knowing", get_json(document, "findings"));
}

static void write_goal(Page *page, Json *goal) {
    NumberText error = trimmed_text(get_number(goal, "error"), 6);
    const char *status = get_string(goal, "status");
    page_gap(page);
    if (strcmp(status, "reached") == 0) {
        page_write(page, "", 0, "The curve is at %s already, with %s rows.", error.text,
                   count_text(get_count(goal, "rows")).text);
    } else if (strcmp(status, "out-of-reach") == 0) {
        page_write(page, "", 0,
                   "An error of %s is out of reach on this trend, which levels off near %s. Try another "
                   "model, or better columns.",
                   error.text, brief_text(get_number(goal, "limit")).text);
    } else {
        NumberText most = get_json(goal, "most_rows") ? rounded_text(get_number(goal, "most_rows"), 2)
                                                      : (NumberText){"never"};
        page_write(page, "", 0, "An error of %s would take about %s rows (at best %s, at worst %s).",
                   error.text, rounded_text(get_number(goal, "rows"), 2).text,
                   rounded_text(get_number(goal, "fewest_rows"), 2).text, most.text);
    }
}

static void write_forecast(Page *page, Json *document) {
    page_write(page, "", 0, "%s: %zu sizes, ending at an error of %s with %s rows",
               get_string(document, "name"), get_count(document, "points"),
               brief_text(get_number(document, "last/error")).text,
               count_text(get_count(document, "last/rows")).text);
    page_gap(page);
    NumberText rows = count_text(get_count(document, "rows")),
               low = brief_text(get_number(document, "interval/0"));
    NumberText high = brief_text(get_number(document, "interval/1"));
    if (get_flag(document, "cannot_tell"))
        page_write(page, "", 0,
                   "Cannot tell: at %s rows the error could be anything from %s to %s. Measure more sizes, "
                   "or nearer ones.",
                   rows.text, low.text, high.text);
    else
        page_write(page, "", 0, "At %s rows, expect about %s (most likely %s to %s).", rows.text,
                   brief_text(get_number(document, "error")).text, low.text, high.text);
    if (get_json(document, "goal"))
        write_goal(page, get_json(document, "goal"));
    page_findings(page, "Worth knowing", get_json(document, "findings"));
}

static void write_report(Page *page, Json *document, bool all) {
    const char *command = get_string(document, "command");
    if (strcmp(command, "test") == 0)
        write_test(page, document);
    else if (strcmp(command, "train") == 0)
        write_training(page, document, all);
    else if (strcmp(command, "verify") == 0)
        write_verification(page, document);
    else if (strcmp(command, "inspect") == 0)
        write_inspection(page, document);
    else if (strcmp(command, "forecast") == 0)
        write_forecast(page, document);
    else if (strcmp(command, "update") == 0)
        write_updated_run(page, document, all);
    else if (strcmp(command, "log") == 0)
        write_log(page, document, all);
    else if (strcmp(command, "predict") == 0)
        page_findings(page, "Worth knowing", get_json(document, "findings"));
    else
        write_study(page, document, all);
}

char *report_text(Json *document, bool all) {
    Page page = {g_string_new(NULL)};
    write_report(&page, document, all);
    return g_string_free(page.text, FALSE);
}

Json *report_outline(Json *document) {
    g_autoptr(GString) text = g_string_new(NULL);
    Page page = {text, json_object_new_array()};
    write_report(&page, document, false);
    return page.outline;
}
