/* Bayesian models: the evidence for each, a posterior and its steps, and what an update changed. */
#include <math.h>
#include <string.h>

#include "report/sections.h"

enum { MOST_TERMS = 16 };

static NumberText figure(Json *entry, const char *path) {
    return get_json(entry, path) ? trimmed_text(get_number(entry, path), 4) : (NumberText){"-"};
}

/* With enough digits to tell the ends of the term's interval apart. */
static NumberText term_figure(Json *term, const char *path) {
    double digits = 3 + log10(fabs(get_number(term, "value")) / get_number(term, "scale"));
    return get_json(term, path) ? trimmed_text(get_number(term, path), (int)fmin(fmax(digits, 4), 15))
                                : (NumberText){"-"};
}

static size_t terms_to_show(const Report *report, size_t count) {
    return report->all ? count : MIN(count, (size_t)MOST_TERMS);
}

static void finish_terms(const Report *report, Grid *grid, size_t count) {
    grid_finish(grid, report->page);
    if (terms_to_show(report, count) < count)
        page_write(report->page, "", 2, "%d of %s shown; --all shows every one", MOST_TERMS,
                   count_text(count).text);
}

static Json *most_probable(const Report *report) {
    Json *favourite = NULL;
    EACH_ITEM (entry, report->document, "posteriors")
        if (!favourite || get_number(entry, "probability") > get_number(favourite, "probability"))
            favourite = entry;
    return favourite;
}

static void write_evidence_table(const Report *report) {
    Json *favourite = most_probable(report);
    Grid grid = {"lrrl"};
    grid_row(&grid, (const char *[]){"model", "log evidence", "probability", ""});
    EACH_ITEM (entry, report->document, "posteriors") {
        grid_cell(&grid, "%s", get_string(entry, "model"));
        double evidence = get_number(entry, "log_evidence");
        grid_cell(&grid, "%s",
                  (fabs(evidence) < 1e12 ? fixed_text(evidence, 2) : figure(entry, "log_evidence")).text);
        grid_cell(&grid, "%s%%", fixed_text(100 * fmax(get_number(entry, "probability"), 0), 1).text);
        grid_cell(&grid, "%s", entry != favourite ? "" : "<- most probable");
    }
    page_heading(report->page, "Evidence: how probable each model made these rows before it saw them");
    grid_finish(&grid, report->page);
}

static void write_steps(const Report *report, Json *entry) {
    Grid grid = {"rrrrr"};
    grid_row(&grid, (const char *[]){"rows", "intercept", "sd", "slope", "sd"});
    EACH_ITEM (step, entry, "steps")
        grid_row(&grid, (const char *[]){
                            count_text(get_count(step, "rows")).text, figure(step, "posterior/mean/0").text,
                            figure(step, "posterior/sd/0").text, figure(step, "posterior/mean/1").text,
                            figure(step, "posterior/sd/1").text});
    page_heading(report->page, "The line as the rows came in");
    grid_finish(&grid, report->page);
}

static void write_posterior(const Report *report, Json *entry) {
    size_t count = get_length(entry, "coefficients"), rows = get_count(entry, "rows");
    Grid grid = {"lrl"};
    grid_row(&grid, (const char *[]){"term", "mean", "90% credible interval"});
    for (size_t at = 0; at < terms_to_show(report, count); at++) {
        Json *term = get_item(entry, "coefficients", at);
        grid_cell(&grid, "%s", get_string(term, "term"));
        grid_cell(&grid, "%s", term_figure(term, "value").text);
        if (get_number(term, "scale") == 0)
            grid_cell(&grid, "the reference level");
        else
            grid_cell(&grid, "%s to %s", term_figure(term, "interval/0").text,
                      term_figure(term, "interval/1").text);
    }
    page_heading(report->page, "Posterior of %s after %s row%s (%s prior; noise %s, %s)",
                 get_string(entry, "model"), count_text(rows).text, plural(rows), get_string(entry, "prior"),
                 figure(entry, "noise").text, get_string(entry, "noise_source"));
    finish_terms(report, &grid, count);
    if (get_json(entry, "steps"))
        write_steps(report, entry);
}

bool shows_posterior(const Report *report, Json *model) {
    Json *featured = most_probable(report);
    EACH_ITEM (entry, report->document, "posteriors")
        if (report->all ? strcmp(get_string(entry, "model"), get_string(model, "model")) == 0
                        : report_is(report, entry, "pick"))
            featured = entry;
    return featured && strcmp(get_string(featured, "model"), get_string(model, "model")) == 0;
}

void write_posteriors(const Report *report) {
    if (get_length(report->document, "posteriors") > 1)
        write_evidence_table(report);
    EACH_ITEM (entry, report->document, "posteriors")
        if (shows_posterior(report, entry))
            write_posterior(report, entry);
}

static void write_moves(const Report *report) {
    size_t count = get_length(report->document, "moves");
    Grid grid = {"lrrl"};
    grid_row(&grid, (const char *[]){"term", "before", "after", "moved by"});
    for (size_t at = 0; at < terms_to_show(report, count); at++) {
        Json *move = get_item(report->document, "moves", at);
        grid_cell(&grid, "%s", get_string(move, "term"));
        grid_cell(&grid, "%s", figure(move, "before").text);
        grid_cell(&grid, "%s", figure(move, "after").text);
        if (get_json(move, "shift"))
            grid_cell(&grid, "%s times its uncertainty",
                      trimmed_text(fabs(get_number(move, "shift")), 2).text);
        else
            grid_cell(&grid, "%s", get_json(move, "before") ? "-" : "(new)");
    }
    page_heading(report->page, "How the coefficients moved");
    finish_terms(report, &grid, count);
}

void write_update(const Report *report) {
    Json *document = report->document;
    size_t added = get_count(document, "data/rows"), earlier = get_count(document, "parent/rows");
    page_write(report->page, "", 0, "%s: %s new row%s for %s, after the %s of the run %s",
               get_string(document, "data/name"), count_text(added).text, plural(added),
               get_string(document, "pick/model"), count_text(earlier).text,
               get_string(document, "parent/run"));
    page_gap(report->page);
    page_write(report->page, "", 0,
               "Before learning from them, the model missed the new rows by %s (RMSE), where it put the "
               "noise at %s. Its 90%% intervals held %s of %s.",
               figure(document, "foresight/rmse").text, figure(document, "foresight/noise").text,
               count_text(get_count(document, "foresight/inside")).text, count_text(added).text);
    page_findings(report->page, "Worth knowing", get_json(document, "findings"));
    write_moves(report);
    write_posteriors(report);
}
