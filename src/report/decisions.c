#include <math.h>
#include <string.h>

#include "report/sections.h"

enum { MOST_IN_MATRIX = 5, MOST_CLASSES_SHOWN = 12 };

void write_requirements(const Report *report) {
    EACH_ITEM (entry, report->document, "requirements") {
        const char *status = get_string(entry, "status");
        bool met = strcmp(status, "met") == 0, too_few = strcmp(status, "too-few-rows") == 0;
        g_autofree char *evidence =
            get_json(entry, "value") && get_json(entry, "interval")
                ? g_strdup_printf("%s gets %s, likely %s to %s", get_string(entry, "model"),
                                  trimmed_text(get_number(entry, "value"), 4).text,
                                  trimmed_text(get_number(entry, "interval/0"), 4).text,
                                  trimmed_text(get_number(entry, "interval/1"), 4).text)
                : g_strdup("no held-out rows measure it");
        if (entry_at == 0)
            page_gap(report->page);
        page_write(report->page,
                   met       ? "MET"
                   : too_few ? "CANNOT TELL"
                             : "NOT MET",
                   LABEL_WIDTH, "%s: %s.%s", get_string(entry, "requirement"), evidence,
                   too_few ? " The rows are too few to tell." : "");
    }
    if (get_json(report->document, "failed_on")) {
        page_gap(report->page);
        page_write(report->page, "FAILED", LABEL_WIDTH, "A verdict is %s, which --fail-on names.",
                   get_string(report->document, "failed_on"));
    }
}

static NumberText percent_text(double share) {
    NumberText text = {"-"};
    if (isfinite(share))
        g_snprintf(text.text, sizeof text.text, "%s%%",
                   fixed_text(share < 1 ? fmin(100 * share, 99.9) : 100, 1).text);
    return text;
}

static void write_classes(const Report *report, Json *decisions) {
    size_t classes = get_length(decisions, "classes"), columns = classes <= MOST_IN_MATRIX ? classes : 0;
    g_autofree char *alignment = g_strnfill(columns + 4, 'r');
    alignment[0] = 'l';
    Grid grid = {alignment};
    grid_cell(&grid, columns ? "actual \\ taken for" : "class");
    for (size_t class_id = 0; class_id < columns; class_id++) {
        const char *name = get_string(get_item(decisions, "classes", class_id), "class");
        g_autofree char *start = g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), 10));
        grid_cell(&grid, "%s", start);
    }
    grid_cell(&grid, "rows");
    grid_cell(&grid, "recall");
    grid_cell(&grid, "precision");
    EACH_ITEM (entry, decisions, "classes") {
        if (entry_at >= MOST_CLASSES_SHOWN && !report->all)
            continue;
        grid_cell(&grid, "%s", get_string(entry, "class"));
        for (size_t class_id = 0; class_id < columns; class_id++)
            grid_cell(
                &grid, "%s",
                fixed_text(get_number(get_item(get_item(decisions, "confusion", entry_at), "", class_id), ""),
                           0)
                    .text);
        grid_cell(&grid, "%s", count_text(get_count(entry, "rows")).text);
        grid_cell(&grid, "%s", percent_text(get_number(entry, "recall")).text);
        grid_cell(&grid, "%s", percent_text(get_number(entry, "precision")).text);
    }
    grid_finish(&grid, report->page);
    if (classes > MOST_CLASSES_SHOWN && !report->all)
        page_write(report->page, "", 2, "and %zu more classes; --all shows every one",
                   classes - MOST_CLASSES_SHOWN);
    if (classes > 0)
        page_write(
            report->page, "", 2,
            "Recall is the share of a class that is found. Precision is how often naming it is right.");
}

static void write_calibration(const Report *report, Json *calibration) {
    const char *verdict = get_string(calibration, "verdict");
    if (strcmp(verdict, "calibrated") == 0)
        page_write(report->page, "", 2,
                   "Its probabilities can be taken at face value, as far as these rows show.");
    else
        page_write(report->page, "", 2, "Its probabilities are %s, typically by %.0f points.",
                   strcmp(verdict, "overconfident") == 0    ? "too sure"
                   : strcmp(verdict, "underconfident") == 0 ? "too timid"
                                                            : "off",
                   100 * get_number(calibration, "error"));
    Grid grid = {"rrr"};
    grid_row(&grid, (const char *[]){"it says", "it happens", "rows"});
    EACH_ITEM (bin, calibration, "bins")
        grid_row(&grid, (const char *[]){percent_text(get_number(bin, "predicted")).text,
                                         percent_text(get_number(bin, "observed")).text,
                                         fixed_text(get_number(bin, "rows"), 0).text});
    g_autoptr(GString) unseen = g_string_new(NULL);
    grid_finish(&grid, report->all || strcmp(verdict, "calibrated") != 0 ? report->page : &(Page){unseen});
}

void write_decisions(const Report *report) {
    Json *decisions = get_json(report->document, "decisions");
    if (!decisions)
        return;
    g_autoptr(GString) rule = g_string_new(NULL);
    double shift = get_number(decisions, "shift");
    if (get_json(decisions, "cost"))
        g_string_append_printf(rule, ", at a cost of %s a row", report_brief(report, decisions, "cost").text);
    if (get_json(decisions, "cost") && get_json(decisions, "threshold"))
        g_string_append_printf(rule, ". It says '%s' when the chance of that is over %s",
                               get_string(decisions, "classes/1/class"),
                               trimmed_text(get_number(decisions, "threshold"), 3).text);
    if (isfinite(shift))
        g_string_append_printf(rule, ". It aims %s %s its best guess, as that is the cheaper side to miss on",
                               brief_text(fabs(shift)).text, shift < 0 ? "under" : "over");
    page_heading(report->page, "What %s decides on held-out rows%s", get_string(decisions, "model"),
                 rule->str);
    write_classes(report, decisions);
    if (get_json(decisions, "calibration"))
        write_calibration(report, get_json(decisions, "calibration"));
}
