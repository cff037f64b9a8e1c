#include "diagnose/examine.h"

#include <math.h>

#include "diagnose/remedy.h"
#include "measure/importance.h"
#include "measure/outlook.h"
#include "measure/slices.h"
#include "measure/validate.h"

/* Columns and slices are looked into for the pick and this many of the user's models. */
enum { MOST_LOOKED_INTO = 3 };

static bool is_examined(const Score *score) {
    return score->examined;
}

static size_t looked_into(const Study *study, Score *scores[MOST_LOOKED_INTO + 1]) {
    size_t count = 0;
    scores[count++] = study->choice.pick;
    for (size_t i = 0; i < study->diagnosis_count && count <= MOST_LOOKED_INTO; i++)
        if (study->diagnoses[i].score != scores[0] && score_validated(study->diagnoses[i].score))
            scores[count++] = study->diagnoses[i].score;
    return count;
}

void examine_queue(Study *study) {
    Lab *lab = &study->lab;
    double bundles = 0;
    study->choice.pick->examined = true;
    for (size_t i = 0; i < study->diagnosis_count; i++)
        study->diagnoses[i].score->examined = score_validated(study->diagnoses[i].score);
    EACH_LADDER (ladder, study->ladders)
        for (const Bundle *bundle = ladder_bundles(lab, ladder, is_examined); bundle; bundle = bundle->next)
            bundles++;
    /* Each further model adds work, but less than the one before. */
    EACH_LADDER (ladder, study->ladders)
        for (const Bundle *bundle = ladder_bundles(lab, ladder, is_examined); bundle; bundle = bundle->next)
            growth_queue(lab, bundle, study->allowance / sqrt(bundles));
    Score *scores[MOST_LOOKED_INTO + 1];
    for (size_t i = 0, count = looked_into(study, scores); i < count; i++) {
        importance_queue(lab, scores[i], study->allowance / 2 / (double)count);
        validate_queue_held_out(lab, scores[i]);
    }
}

static void add_notes(const Study *study, Diagnosis *diagnosis) {
    const Score *score = diagnosis->score;
    Parts parts = diagnosis->parts;
    bool misfit = diagnosis->verdict == VERDICT_UNDERFIT || diagnosis->verdict == VERDICT_OVERFIT;
    if (misfit && 2 * fmin(parts.bias2, parts.variance) > fmax(parts.bias2, parts.variance))
        findings_add(&diagnosis->notes, "both-large",
                     "Bias and variance are both large, so more or less flexibility only trades one for the "
                     "other. Another kind of model is the better cure.");
    if (diagnosis->verdict != VERDICT_OVERFIT && gap_is_harmless(study, score))
        findings_add(&diagnosis->notes, "harmless-gap",
                     "The gap between training and validation is harmless: stiffer versions of this model "
                     "narrow it, but none does clearly better on new rows.");
    const Score *twin = rung_twin(study, score, false);
    twin = twin ? twin : rung_twin(study, score, true);
    if (twin)
        findings_add(&diagnosis->notes, "unused-knob",
                     "Here %s is a knob that goes unused: %s gives the very same fit.",
                     score->model.family->options[0].name, twin->name);
    /* Within a tenth of the floor, no cure could gain enough to matter. */
    if (diagnosis->verdict == VERDICT_BALANCED && parts.noise > 0.9 * score->squared &&
        score->validation > study->standard.negligible)
        findings_add(&diagnosis->notes, "at-floor",
                     "This is about as good as any model tried can get on these columns. To do clearly "
                     "better, find columns that say more about the target.");
}

static void diagnose(Study *study, Diagnosis *diagnosis) {
    const Score *score = diagnosis->score;
    diagnosis->parts = parts_split(score, study->floor.noise);
    if (diagnosis->verdict != VERDICT_NO_SIGNAL)
        diagnosis->verdict = verdict_by_parts(&study->standard, score, diagnosis->parts);
    for (size_t i = 0; i < FORECASTS; i++)
        diagnosis->more_data[i] =
            outlook_at(&study->lab, score, diagnosis->parts, study->floor.loss, FORECAST_TIMES[i]);
    if (diagnosis->verdict == VERDICT_UNDERFIT || diagnosis->verdict == VERDICT_OVERFIT)
        remedies_list(study, diagnosis);
    add_notes(study, diagnosis);
}

/* The pick is refitted on more rows than a fold has, and where its curve is still steep that makes it better.
 */
static void allow_for_final_fit(Study *study) {
    const Score *pick = study->choice.pick;
    double times = (double)study->wall.rows / (double)lab_fit_size(&study->lab, pick->ladder->share).fit_rows;
    Forecast final =
        outlook_at(&study->lab, pick, parts_split(pick, study->floor.noise), study->floor.loss, times);
    if (final.error < pick->validation)
        study->choice.interval.low *= final.error / pick->validation;
}

bool examine_conclude(Study *study, fl_error *error) {
    allow_for_final_fit(study);
    Score *scores[MOST_LOOKED_INTO + 1];
    for (size_t i = 0, count = looked_into(study, scores); i < count; i++)
        if (!study->no_signal && !slices_measure(&study->lab, scores[i], error))
            return false;
    for (size_t i = 0; i < study->diagnosis_count; i++)
        if (study->diagnoses[i].score->growth)
            diagnose(study, &study->diagnoses[i]);
        else if (study->diagnoses[i].verdict == VERDICT_UNSTABLE)
            remedies_list(study, &study->diagnoses[i]);
    return true;
}
