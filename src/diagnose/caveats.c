#include "diagnose/caveats.h"

#include <math.h>

#include "base/text.h"

/* With fewer, two models have to be about twice apart in squared error before a test can tell. */
enum { FEW_BLOCKS = 20 };

static void note_few_rows(const Study *study, Findings *findings) {
    const Lab *lab = &study->lab;
    const Plan *plan = lab->plan;
    size_t count = lab->scored_blocks;
    bool tied = plan->ties.unit != NULL && count != plan->scored / plan->options.repeats;
    const char *unit = !tied ? "row" : plan->ties.time ? "period" : "group";
    if (plan->scored == 0)
        findings_add(findings, "no-validation",
                     "No rows are held out, so there is only training error, and it cannot rank models or "
                     "show overfitting. The pick is merely the simplest model that could be fitted.");
    else if (!can_rank(lab))
        findings_add(findings, "too-few-rows",
                     "%zu validation %s%s cannot rank these rungs: the pick may well be luck. %s", count,
                     unit, count == 1 ? "" : "s",
                     plan->cut_count == 1 ? "Hold out more, or try --folds loo." : "Gather more rows.");
    else if (count < FEW_BLOCKS && study->standard.in_doubt)
        findings_add(findings, "too-few-rows",
                     "%zu validation %ss cannot show that any model beats the constant, so the pick may well "
                     "be luck. Gather more rows.",
                     count, unit);
    else if (count < FEW_BLOCKS)
        findings_add(findings, "few-rows",
                     "With %zu validation %ss, only very large differences between models show. Treat close "
                     "scores as ties.",
                     count, unit);
}

static void note_edge(const Study *study, const Ladder *ladder, Findings *findings) {
    double values[LADDER_STEP_RUNGS];
    const Score *best = ladder_best(ladder);
    bool concerns_user = ladder->origin == ORIGIN_USER || ladder == study->choice.pick->ladder;
    if (!concerns_user || !can_rank(&study->lab) || study->no_signal ||
        ladder_beyond(&study->lab, ladder, values) == 0 ||
        (ladder->open_ended &&
         ladder_edge_gain(ladder) < fmax(0.005 * best->validation, study->standard.negligible)))
        return;
    findings_add(
        findings, "best-at-edge",
        "The best rung, %s, is at the edge of its ladder, so a better one may lie beyond. Try %s %s.",
        best->name, best->model.family->options[0].name,
        values[0] > best->model.rung.value[0] ? "above that" : "below that");
}

/* Belkin, Hsu, Ma and Mandal's double descent: the error peaks where a network can just fit its rows. */
static void note_second_descent(const Study *study, const Ladder *ladder, Findings *findings) {
    const double noticeable = 0.1;
    const Score *peak = NULL, *after = NULL;
    EACH_RUNG (score, ladder)
        if ((!peak || score->validation > peak->validation) && first_dip(&study->standard, score))
            peak = score;
    EACH_RUNG (score, ladder)
        if (peak && score_validated(score) && model_on_same_ladder(&score->model, &peak->model) &&
            model_compare(&score->model, &peak->model) > 0 && (!after || score_beats(score, after)))
            after = score;
    if (after && clearly_worse(&study->standard, peak, after, noticeable))
        findings_add(findings, "second-descent",
                     "This ladder descends twice: the error on new rows rises from %s to a peak at %s, and "
                     "falls again to %s. Do not stop at the first rise; wider networks may do better still.",
                     first_dip(&study->standard, peak)->name, peak->name, after->name);
}

static void note_subsampling(const Study *study, Findings *findings) {
    g_autoptr(GString) list = g_string_new(NULL);
    g_auto(Arena) arena = {0};
    EACH_LADDER (ladder, study->ladders) {
        const char *name = model_name(&ladder->pattern, &arena);
        if (ladder->share < 1 && ladder->origin == ORIGIN_DEFAULT && name)
            g_string_append_printf(
                list, "%s%s on %s", list->len ? ", " : "", name,
                rounded_text((double)lab_fit_size(&study->lab, ladder->share).fit_rows, 2).text);
    }
    if (list->len)
        findings_add(findings, "subsampled",
                     "To keep this quick, some ladders were fitted on a sample of each fold's %s rows: %s. "
                     "They may do better on all; name one in --model, or pass --effort thorough.",
                     count_text(study->lab.plan->fit_rows).text, list->str);
}

void caveats_add(const Study *study, Findings *findings) {
    note_few_rows(study, findings);
    if (study->choice.best)
        EACH_LADDER (ladder, study->ladders) {
            note_edge(study, ladder, findings);
            if (ladder->origin == ORIGIN_USER)
                note_second_descent(study, ladder, findings);
        }
    note_subsampling(study, findings);
}
