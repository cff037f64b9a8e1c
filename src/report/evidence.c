#include <math.h>
#include <string.h>

#include "report/sections.h"

enum { MOST_COLUMNS = 8, MOST_TERMS = 16 };

static void write_columns(const Report *report, Json *entry) {
    size_t matter = 0, feed = 0, most = report->all ? SIZE_MAX : MOST_COLUMNS;
    Grid grid = {"lr", .untitled = true};
    g_autoptr(GString) feeders = g_string_new(NULL);
    EACH_ITEM (column, entry, "columns") {
        const char *role = get_string(column, "role");
        if (strcmp(role, "matters") == 0 && matter++ < most)
            grid_row(&grid, (const char *[]){get_string(column, "name"),
                                             report_score(report, column, "validation").text});
        if (strcmp(role, "feeds-overfitting") == 0 && feed++ < most)
            g_string_append_printf(feeders, "%s%s", feeders->len ? ", " : "", get_string(column, "name"));
    }
    if (matter > 0)
        page_heading(report->page,
                     "Columns that matter to %s: its %s with each one scrambled (%s as they are)",
                     get_string(entry, "model"), get_string(report->document, "metric_label"),
                     report_score(report, entry, "validation").text);
    grid_finish(&grid, report->page);
    if (matter > most)
        page_write(report->page, "", 2, "and %zu more", matter - most);
    if (feed > most)
        g_string_append_printf(feeders, " and %zu more", feed - most);
    if (feed > 0)
        page_heading(report->page,
                     "Columns that only feed the overfitting of %s: %s. It leans on them for the rows it has "
                     "seen, and new rows gain nothing.",
                     get_string(entry, "model"), feeders->str);
}

static void write_slice(const Report *report, Json *slice) {
    const char *where = get_string(slice, "where"), *class_id = get_string(slice, "class"),
               *taken_for = get_string(slice, "taken_for");
    NumberText rows = count_text(get_count(slice, "rows"));
    double predicted = get_number(slice, "predicted"), actual = get_number(slice, "actual"),
           share = 100 * get_number(slice, "share");
    if (*taken_for && *where)
        page_write(report->page, "  -", 4,
                   "Where %s, %.0f%% of the %s rows of '%s' are taken for '%s', against %.0f%% elsewhere.",
                   where, share, rows.text, class_id, taken_for, 100 * get_number(slice, "share_elsewhere"));
    else if (*taken_for)
        page_write(report->page, "  -", 4,
                   "%.0f%% of the %s rows of '%s' are taken for '%s'; the reverse happens to %.0f%%.", share,
                   rows.text, class_id, taken_for, 100 * get_number(slice, "reverse_share"));
    else if (*class_id)
        page_write(report->page, "  -", 4,
                   "Where %s (%s rows), it gives '%s' a chance of %.0f%%, and %.0f%% are.", where, rows.text,
                   class_id, 100 * predicted, 100 * actual);
    else
        page_write(report->page, "  -", 4,
                   "Where %s (%s rows), it predicts %s too %s: %s on average, against %s.", where, rows.text,
                   rounded_text(fabs(predicted - actual), 2).text, predicted > actual ? "high" : "low",
                   brief_text(predicted).text, brief_text(actual).text);
}

static void write_slices(const Report *report, Json *entry) {
    if (get_length(entry, "slices") > 0)
        page_heading(report->page, "Where the errors of %s lean one way", get_string(entry, "model"));
    EACH_ITEM (slice, entry, "slices")
        write_slice(report, slice);
}

static void write_subsets(const Report *report, Json *entry) {
    Json *subsets = get_json(entry, "subsets");
    if (!subsets)
        return;
    page_heading(report->page, "%s on %s %s subsets of %s rows, of which %s can be solved",
                 get_string(entry, "model"), get_flag(subsets, "all") ? "all" : "a random",
                 count_text(get_count(subsets, "tried")).text, count_text(get_count(subsets, "rows")).text,
                 count_text(get_count(subsets, "solved")).text);
    if (get_count(subsets, "solved") == 0)
        return;
    Grid grid = {"llrr"};
    grid_row(&grid, (const char *[]){"", "", "mean", "standard deviation"});
    EACH_ITEM (term, subsets, "coefficients")
        if (report->all || term_at < MOST_TERMS) {
            double deviation = get_number(term, "sd");
            grid_row(&grid, (const char *[]){get_string(term, "term"), get_string(term, "class"),
                                             score_text(get_number(term, "mean"), deviation).text,
                                             score_text(deviation, deviation).text});
        }
    double spread = get_number(subsets, "prediction_sd");
    grid_row(&grid, (const char *[]){"a prediction", "", "", score_text(spread, spread).text});
    grid_finish(&grid, report->page);
}

void write_evidence(const Report *report) {
    EACH_ITEM (diagnosis, report->document, "diagnoses") {
        if (diagnosis_at == 0 || report->all) {
            write_columns(report, diagnosis);
            write_slices(report, diagnosis);
        }
        write_subsets(report, diagnosis);
    }
}
