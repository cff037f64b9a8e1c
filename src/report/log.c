#include "report/log.h"

#include <math.h>

#include "log/notes.h"
#include "report/chart.h"
#include "report/page.h"

enum { INDENT = 14, LONGEST_NAME = 34 };

static Json *best_of(Json *run) {
    return get_json(run, get_json(run, "best") ? "best" : "best_train");
}

static Json *judged_curve(Json *run) {
    return get_json(run, get_json(run, "validation") ? "validation" : "train");
}

static double last_step(Json *run) {
    return get_number(get_item(judged_curve(run), "steps", get_length(judged_curve(run), "steps") - 1), "");
}

static StepText step_of(Json *run, double step) {
    return step_text(get_string(run, "step_name"), step);
}

static NumberText value_text(double value) {
    return isfinite(value) ? rounded_text(value, 4) : (NumberText){"-"};
}

static void write_headline(Page *page, Json *run) {
    static const struct {
        const char *cause, *subject, *rest; /* the subject is the judged series, unless it is given */
    } sentences[] = {
        {"too-short", NULL, "has too few points to tell."},
        {"just-turned", NULL, "has just got worse, but too briefly to tell from noise."},
        {"still-gaining", NULL, "was still getting better when the log ended."},
        {"levelled", NULL, "has levelled off."},
        {"turned", NULL, "got better, then turned and got worse."},
        {"never-learnt", NULL, "hardly moved from where it began: nothing was learnt."},
        {"short-of-goal", NULL, "has levelled off short of the goal."},
        {"loss-swings", NULL, "swings widely, and the swings are not dying down."},
        {"setback", "Training", "itself lost ground, so the rise is not overfitting."},
        {"not-finite", "The run", "ends in NaN or infinity."},
        {"blew-up", "Training", "blew up, and lost most of what it had learnt."},
    };
    g_autofree char *verdict = g_ascii_strup(get_string(run, "verdict"), -1);
    const char *judged = get_json(run, "best") ? "Validation" : "Training";
    for (size_t i = 0; i < G_N_ELEMENTS(sentences); i++)
        if (strcmp(get_string(run, "cause"), sentences[i].cause) == 0)
            page_write(page, verdict, INDENT, "%s %s", sentences[i].subject ? sentences[i].subject : judged,
                       sentences[i].rest);
}

static void write_series(Page *page, Json *run) {
    page_write(page, "", 0, "%s", get_string(run, "name"));
    const char *const kinds[][2] = {{"train", "  training"}, {"validation", "  validation"}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autofree char *key = g_strconcat(kinds[i][0], "_series", NULL);
        Json *curve = get_json(run, kinds[i][0]);
        size_t points = get_count(curve, "points");
        const char *direction =
            get_flag(run, "higher_is_better") ? "; higher is better" : "; lower is better";
        if (curve)
            page_write(page, kinds[i][1], INDENT, "%s (%s point%s%s)", get_string(run, key),
                       count_text(points).text, plural(points), curve == judged_curve(run) ? direction : "");
    }
}

static void write_loss(Page *page, Json *run) {
    double lost = get_number(run, "lost"), confidence = get_number(run, "confidence");
    double share = 100 * lost / fabs(get_number(best_of(run), "value"));
    if (!(lost > 0) || get_number(best_of(run), "step") == last_step(run))
        return;
    g_autofree char *percent =
        share < 1000 ? g_strdup_printf(" (%s%%)", rounded_text(share, 2).text) : g_strdup("");
    page_write(page, "  lost", INDENT, "%s%s by training on: %s, given the noise", brief_text(lost).text,
               percent,
               confidence > 0.99  ? "almost surely real"
               : confidence > 0.9 ? "probably real"
                                  : "perhaps chance");
}

static void write_verdict(Page *page, Json *run) {
    Json *best = best_of(run);
    page_gap(page);
    write_headline(page, run);
    page_gap(page);
    if (get_json(best, "value")) {
        page_write(page, "  best", INDENT, "%s at %s", value_text(get_number(best, "value")).text,
                   step_of(run, get_number(best, "step")).text);
        page_write(page, "  at the end", INDENT, "about %s, at %s", value_text(get_number(run, "final")).text,
                   step_of(run, last_step(run)).text);
    }
    write_loss(page, run);
    if (get_json(run, "stop_at"))
        page_write(page, "  stop", INDENT, "warranted from %s",
                   step_of(run, get_number(run, "stop_at")).text);
    page_write(page, "  next", INDENT, "%s", get_string(run, "advice"));
}

static void write_chart(Page *page, Json *run) {
    ChartLine lines[2];
    size_t count = 0;
    if (get_json(run, "train") && !(get_flag(run, "measures_differ") && get_json(run, "validation")))
        lines[count++] = (ChartLine){"training", get_json(run, "train/values"), get_json(run, "train/steps")};
    if (get_json(run, "validation"))
        lines[count++] =
            (ChartLine){"validation", get_json(run, "validation/values"), get_json(run, "validation/steps")};
    page_gap(page);
    chart_draw(page->text, lines, count, get_string(run, "step_name"), get_number(run, "best/step"));
}

static void write_run(Page *page, Json *run) {
    page_gap(page);
    write_series(page, run);
    write_verdict(page, run);
    write_chart(page, run);
    page_findings(page, "Worth knowing", get_json(run, "findings"));
}

size_t shared_folders(Json *document) {
    const char *first = get_string(document, "runs/0/name");
    size_t length = strlen(first);
    EACH_ITEM (run, document, "runs")
        while (length > 0 &&
               (first[length - 1] != '/' || strncmp(first, get_string(run, "name"), length) != 0))
            length--;
    return length;
}

static void write_comparison(Page *page, Json *document) {
    Json *top = get_item(document, "runs", get_count(document, "ranking/0"));
    size_t shared = shared_folders(document);
    bool comparable = true;
    Grid grid = {"llrrr"};
    grid_row(&grid, (const char *[]){"run, best first", "verdict", "best", "at", "at the end"});
    EACH_ITEM (rank, document, "ranking") {
        Json *run = get_item(document, "runs", get_count(rank, ""));
        const char *name = get_string(run, "name") + shared;
        glong excess = g_utf8_strlen(name, -1) - LONGEST_NAME;
        bool alike = strcmp(get_string(run, "measure"), get_string(top, "measure")) == 0 &&
                     !get_json(run, "best") == !get_json(top, "best");
        double step = get_number(best_of(run), "step");
        comparable &= alike;
        grid_cell(&grid, "%s%s", excess > 0 ? "..." : "",
                  g_utf8_offset_to_pointer(name, excess > 0 ? excess + 3 : 0));
        grid_cell(&grid, "%s", get_string(run, "verdict"));
        grid_cell(&grid, "%s%s", alike ? "" : "*", value_text(get_number(best_of(run), "value")).text);
        grid_cell(&grid, "%s", isnan(step) ? "-" : trimmed_text(step, 12).text);
        grid_cell(&grid, "%s", value_text(get_number(run, "final")).text);
    }
    grid_finish(&grid, page);
    if (!comparable)
        page_write(page, "  *", 4, "Another measure than the first row's, or no validation: not comparable.");
}

void write_log(Page *page, Json *document, bool all) {
    size_t count = get_length(document, "runs");
    if (count > 1)
        write_comparison(page, document);
    EACH_ITEM (rank, document, "ranking")
        if (all || get_count(rank, "") == get_count(document, "shown"))
            write_run(page, get_item(document, "runs", get_count(rank, "")));
    if (count > 1 && !all)
        page_heading(page, "--all describes each of the %s runs.", count_text(count).text);
}
