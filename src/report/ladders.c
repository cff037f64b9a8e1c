#include <math.h>
#include <string.h>

#include "report/chart.h"
#include "report/sections.h"

enum { MOST_COEFFICIENTS = 16, SHOWN_AROUND_PICK = 12, FEWEST_DRAWN = 8 };

static void add_rung(Grid *grid, const Report *report, Json *rung, const char *remark) {
    const char *unsettled = get_string(rung, "unsettled");
    bool is_pick = report_is(report, rung, "pick");
    grid_cell(grid, "%s", get_string(rung, "model"));
    grid_cell(grid, "%s", report_score(report, rung, "train").text);
    grid_cell(grid, "%s", report_score(report, rung, "validation").text);
    if (*unsettled)
        grid_cell(grid, "%s: %s", strcmp(get_string(rung, "verdict"), "unstable") ? "no score" : "unstable",
                  unsettled);
    else
        grid_cell(grid, "%s%s%s", get_string(rung, "verdict"),
                  is_pick                           ? "  <- pick"
                  : report_is(report, rung, "best") ? "  <- best"
                                                    : "",
                  remark);
}

static Json *find_rung(Json *ladder, const char *model, size_t *position) {
    EACH_ITEM (rung, ladder, "rungs")
        if (strcmp(get_string(rung, "model"), model) == 0) {
            *position = rung_at;
            return rung;
        }
    return NULL;
}

static const char *remark_on(const Report *report, Json *rung) {
    double wall = get_number(report->document, "floor/wall/train");
    if (get_flag(rung, "unused"))
        return "; this step went unused";
    return wall > 0 && fabs(get_number(rung, "train") - wall) <= 1e-9 * wall ? "; training is at the wall"
                                                                             : "";
}

/* Every `step`th rung, counted from `anchor`, and the best. */
static void write_rungs(const Report *report, Json *ladder, size_t anchor, size_t step) {
    Grid grid = {"lrrl"};
    grid_row(&grid, (const char *[]){"model", "train", "validation", "verdict"});
    EACH_ITEM (rung, ladder, "rungs")
        if (rung_at % step == anchor % step || report_is(report, rung, "best"))
            add_rung(&grid, report, rung, remark_on(report, rung));
    grid_finish(&grid, report->page);
}

/* Past a handful of rungs, the shape says more than the figures. */
static void draw_ladder(const Report *report, Json *ladder) {
    g_autoptr(Json) train = json_object_new_array();
    g_autoptr(Json) validation = json_object_new_array();
    g_autoptr(Json) steps = json_object_new_array();
    double pick = NAN, least_train = INFINITY, least_validation = INFINITY;
    EACH_ITEM (rung, ladder, "rungs")
        if (get_json(rung, "validation")) {
            put_number(train, NULL, get_number(rung, "train"));
            put_number(validation, NULL, get_number(rung, "validation"));
            put_count(steps, NULL, rung_at + 1);
            least_train = fmin(least_train, get_number(rung, "train"));
            least_validation = fmin(least_validation, get_number(rung, "validation"));
            pick = report_is(report, rung, "pick") ? (double)rung_at + 1 : pick;
        }
    if (get_length(steps, "") < FEWEST_DRAWN)
        return;
    page_gap(report->page);
    /* A training error that dives towards 0 would flatten the curve that matters. */
    size_t hidden = 3 * least_train < least_validation;
    ChartLine lines[] = {{"train", train, steps}, {"validation", validation, steps}};
    chart_draw(report->page->text, lines + hidden, 2 - hidden, "rung", pick);
}

static void write_families(const Report *report) {
    Grid grid = {"lrrl"};
    size_t position = 0;
    grid_row(&grid, (const char *[]){"model", "train", "validation", "verdict"});
    EACH_ITEM (ladder, report->document, "ladders") {
        Json *rung = find_rung(ladder, get_string(report->document, "pick/model"), &position);
        rung = rung ? rung : find_rung(ladder, get_string(ladder, "best"), &position);
        bool finalist = rung && (report_is(report, rung, "pick") || report_is(report, rung, "best"));
        if (rung && (finalist || strcmp(get_string(ladder, "origin"), "remedy") != 0))
            add_rung(&grid, report, rung, "");
    }
    page_heading(report->page, "The best of each ladder (%s), from %s models in all",
                 get_string(report->document, "metric_label"),
                 count_text(get_count(report->document, "pick/candidates")).text);
    grid_finish(&grid, report->page);
}

static void write_median_cut(const Report *report) {
    Json *folds = get_json(report->document, "pick/folds");
    g_autoptr(GString) lines = g_string_new(NULL);
    EACH_ITEM (cut, folds, "median_cuts") {
        g_string_append(lines, cut_at ? ", or " : ", holding out lines ");
        EACH_ITEM (line, cut, "")
            g_string_append_printf(lines, "%s%zu",
                                   line_at == 0                ? ""
                                   : line_at + 1 == line_count ? " and "
                                                               : ", ",
                                   get_count(line, ""));
    }
    if (!folds || get_count(report->document, "split/leave") < 2)
        return;
    page_heading(report->page, "Over single cuts the pick scores from %s to %s. The median is %s%s.",
                 report_score(report, folds, "best").text, report_score(report, folds, "worst").text,
                 report_score(report, folds, "median").text, lines->str);
}

void write_ladders(const Report *report) {
    Json *document = report->document;
    bool is_check = strcmp(get_string(document, "command"), "check") == 0, pick_shown = false;
    if (is_check && get_json(document, "best"))
        write_families(report);
    EACH_ITEM (ladder, document, "ladders") {
        size_t rungs = get_length(ladder, "rungs"), anchor = 0, step = 1;
        bool has_pick = !pick_shown && find_rung(ladder, get_string(document, "pick/model"), &anchor);
        bool asked_for = report->all || strcmp(get_string(ladder, "origin"), "user") == 0;
        pick_shown |= has_pick;
        if ((!asked_for && !has_pick) || (is_check && rungs == 1 && !report->all && get_json(ladder, "best")))
            continue;
        step = asked_for ? 1 : (rungs + SHOWN_AROUND_PICK - 1) / SHOWN_AROUND_PICK;
        page_heading(report->page, "The %s ladder (%s)%s", get_string(ladder, "family"),
                     get_string(document, "metric_label"),
                     step > 1 ? ", in part; --all shows every rung" : "");
        write_rungs(report, ladder, anchor, step);
        if (asked_for)
            draw_ladder(report, ladder);
    }
    write_median_cut(report);
}

void write_wall(const Report *report) {
    Json *wall = get_json(report->document, "floor/wall"),
         *fit = get_json(report->document, "pick/final_fit");
    double squared = get_number(wall, "squared_error");
    /* A few accidental twins in a large table set no limit worth a paragraph. */
    if (!(squared > 0) || 4 * get_count(wall, "repeated_rows") < get_count(wall, "rows"))
        return;
    g_autofree char *split = fit ? g_strdup_printf(" The pick leaves %s, of which %s is down to its shape.",
                                                   trimmed_text(get_number(fit, "squared_error"), 5).text,
                                                   trimmed_text(get_number(fit, "above_wall"), 5).text)
                                 : g_strdup("");
    page_heading(report->page,
                 "The wall: %s fitting rows have only %s distinct inputs, and equal inputs have different "
                 "targets. No rule on these columns can bring their summed squared error under %s.%s",
                 count_text(get_count(wall, "rows")).text,
                 count_text(get_count(wall, "distinct_inputs")).text, trimmed_text(squared, 5).text, split);
}

static void write_terms(const Report *report, Json *entry) {
    size_t shown = 0, zeros = 0, count = get_length(entry, "coefficients");
    if (count == 0 || shows_posterior(report, entry))
        return;
    bool classes = get_json(entry, "coefficients/0/class") != NULL,
         many = !report->all && count > MOST_COEFFICIENTS;
    Grid grid = {"llr", .untitled = true};
    EACH_ITEM (term, entry, "coefficients") {
        zeros += get_number(term, "value") == 0;
        if (many && (get_number(term, "value") == 0 || shown == MOST_COEFFICIENTS))
            continue;
        grid_row(&grid, (const char *[]){get_string(term, "term"), get_string(term, "class"),
                                         trimmed_text(get_number(term, "value"), report->all ? 12 : 6).text});
        shown++;
    }
    g_autofree char *fit =
        get_json(entry, "final_fit")
            ? g_strdup_printf(" (squared error %s, R² %s)",
                              trimmed_text(get_number(entry, "final_fit/squared_error"), 5).text,
                              score_text(get_number(entry, "final_fit/r2"), 1).text)
            : g_strdup(classes ? ", in log odds" : "");
    page_heading(report->page, "Coefficients of %s%s", get_string(entry, "model"), fit);
    grid_finish(&grid, report->page);
    if (many)
        page_write(report->page, "", 2, "%zu of %s shown, and %s are 0; --all shows every one", shown,
                   count_text(count).text, count_text(zeros).text);
}

/* Without validation the rungs differ only in their fits, so those are the whole story. */
void write_coefficients(const Report *report) {
    bool every_rung = report->all || (!get_json(report->document, "best") &&
                                      get_length(report->document, "diagnoses") <= MOST_COEFFICIENTS);
    bool pick_shown = false;
    EACH_ITEM (ladder, report->document, "ladders")
        EACH_ITEM (rung, ladder, "rungs")
            if (get_json(rung, "coefficients") && (every_rung || rung_count == 1)) {
                write_terms(report, rung);
                pick_shown |= report_is(report, rung, "pick");
            }
    if (!pick_shown)
        write_terms(report, get_json(report->document, "pick"));
}
