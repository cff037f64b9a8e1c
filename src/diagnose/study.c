#include "diagnose/study.h"

#include <math.h>

#include "diagnose/caveats.h"
#include "diagnose/contest.h"
#include "diagnose/examine.h"
#include "diagnose/floor.h"
#include "diagnose/remedy.h"
#include "measure/refit.h"
#include "measure/signal.h"
#include "measure/subsets.h"
#include "measure/validate.h"

const double FORECAST_TIMES[FORECASTS] = {2, 4, 10};

/* On fewer independent rows, finding nothing says more about their number than about the columns. */
enum { FEWEST_BLOCKS_FOR_NO_SIGNAL = 20 };

static bool lacks_signal(const Study *study) {
    return study->choice.best &&
           (study->request.is_check || study->choice.candidates > 1 ||
            study->choice.best->model.family != study->constant->model.family) &&
           !signal_found(&study->lab, study->ladders, study->constant);
}

static bool hold_contest(Study *study, fl_error *error) {
    if (!contest_enter_all(study, error) ||
        !contest_run(study, "fitting the ladders", 2 * study->allowance, error))
        return false;
    bool unproven = lacks_signal(study);
    study->no_signal = unproven && study->lab.scored_blocks >= FEWEST_BLOCKS_FOR_NO_SIGNAL;
    if (study->request.is_check && study->choice.best) {
        remedies_enter(study);
        if (!contest_run(study, "trying changes", study->allowance / 2, error))
            return false;
    }
    if (study->no_signal && study->request.is_check) {
        choice_overrule(&study->choice, &study->lab, study->constant);
        study->standard.pick = study->constant;
    }
    const Score *pick = study->choice.pick;
    study->standard.in_doubt =
        (unproven && !study->no_signal) ||
        (pick && pick->validation > study->standard.negligible && score_dominated(&study->lab, pick));
    return true;
}

/* One for each of the user's rungs; without any, one for the pick. */
static bool open_diagnoses(Study *study, fl_error *error) {
    size_t count = 0;
    EACH_LADDER (ladder, study->ladders)
        count += ladder->origin == ORIGIN_USER ? ladder->count : 0;
    study->diagnoses = ARENA_ZEROED(&study->lab.arena, Diagnosis, count + 1);
    if (!study->diagnoses)
        return fail_memory(error);
    EACH_SCORE (score, study->ladders)
        if (count ? score->ladder->origin == ORIGIN_USER : score == study->choice.pick) {
            Verdict verdict =
                study->no_signal && !count ? VERDICT_NO_SIGNAL : verdict_by_position(&study->standard, score);
            study->diagnoses[study->diagnosis_count++] = (Diagnosis){.score = score, .verdict = verdict};
        }
    return true;
}

static bool fit_finalists(Study *study, fl_error *error) {
    Lab *lab = &study->lab;
    Score *pick = study->choice.pick;
    if (!pick)
        return true;
    if (study->request.is_check && study->choice.best)
        examine_queue(study);
    else if (study->request.keep_pick || study->request.judged)
        validate_queue_held_out(lab, pick);
    if (study->request.keep_pick || (study->request.is_check && pick->model.family->coefficients))
        refit_queue(lab, pick, &study->fitted);
    if (!lab_run(lab, study->request.is_check ? "examining the models" : "refitting the pick", error))
        return false;
    EACH_LADDER (ladder, study->ladders)
        if (ladder->origin == ORIGIN_USER)
            refit_queue_coefficients(lab, ladder);
    if (study->request.is_check)
        validate_queue_held_out(lab, study_subject(study));
    return lab_run(lab, "reading off coefficients", error);
}

static bool can_be_refitted(const Score *score) {
    return score->examined && !score->unsettled;
}

static bool refit_on_subsets(Study *study, fl_error *error) {
    if (study->request.subset_rows == 0)
        return true;
    for (size_t i = 0; i < study->diagnosis_count; i++)
        study->diagnoses[i].score->examined = true;
    EACH_LADDER (ladder, study->ladders)
        for (const Bundle *bundle = ladder_bundles(&study->lab, ladder, can_be_refitted); bundle;
             bundle = bundle->next)
            if (!subsets_queue(&study->lab, bundle, study->request.subset_rows, study->allowance, error))
                return false;
    return lab_run(&study->lab, "refitting on subsets", error);
}

static bool measure_wall(Study *study, fl_error *error) {
    g_auto(Arena) arena = {0};
    Resample final;
    return plan_final(study->lab.plan, &arena, &final, error) &&
           wall_measure(&study->wall, study->lab.data, final.fit, error);
}

bool study_run(Study *study, const StudyRequest *request, const Dataset *data, const Plan *plan,
               const Metric *metric, Crew crew, Findings *findings, fl_error *error) {
    *study = (Study){.request = *request, .allowance = effort_allowance(request->effort, data)};
    if (!lab_init(&study->lab, data, plan, metric, crew, error) || !measure_wall(study, error) ||
        !hold_contest(study, error) || !open_diagnoses(study, error) || !fit_finalists(study, error) ||
        !refit_on_subsets(study, error))
        return false;
    study->floor = floor_estimate(study);
    if (request->is_check && study->choice.best && !examine_conclude(study, error))
        return false;
    caveats_add(study, findings);
    return !study->lab.arena.failed || fail_memory(error);
}

void study_clear(Study *study) {
    for (size_t i = 0; i < study->diagnosis_count; i++)
        findings_clear(&study->diagnoses[i].notes);
    lab_clear(&study->lab);
}

Score *study_subject(const Study *study) {
    Score *subject = study->diagnoses[0].score;
    for (size_t i = 0; i < study->diagnosis_count; i++) {
        Score *score = study->diagnoses[i].score;
        if (score == study->choice.pick)
            return score;
        subject = !score_validated(subject) || score_beats(score, subject) ? score : subject;
    }
    return subject;
}

Verdict study_verdict(const Study *study) {
    return study->no_signal ? VERDICT_NO_SIGNAL : study->diagnoses[0].verdict;
}

Verdict study_rung_verdict(const Study *study, const Score *score) {
    for (size_t i = 0; i < study->diagnosis_count; i++)
        if (model_compare(&study->diagnoses[i].score->model, &score->model) == 0)
            return study->diagnoses[i].verdict;
    return verdict_by_position(&study->standard, score);
}

const char *more_data_help(const Study *study, const Diagnosis *diagnosis, size_t forecast) {
    const double noticeable = 0.05;
    const Forecast *ahead = &diagnosis->more_data[forecast];
    if (ahead->cannot_tell)
        return "cannot-tell";
    if (ahead->error > (1 - noticeable) * diagnosis->score->validation)
        return "little";
    bool misfit = diagnosis->verdict == VERDICT_UNDERFIT || diagnosis->verdict == VERDICT_OVERFIT;
    return misfit && ahead->error <= (1 + noticeable) * study->choice.pick->validation ? "enough" : "some";
}

static bool same_error(double one, double other) {
    return fabs(one - other) <= 1e-9 * fmax(one, other);
}

static bool same_fit(const Score *one, const Score *other) {
    return same_error(one->final_squared_sum, other->final_squared_sum) ||
           (same_error(one->train_squared, other->train_squared) &&
            !(fabs(one->squared - other->squared) > 0));
}

const Score *rung_twin(const Study *study, const Score *score, bool more_flexible) {
    const Family *family = score->model.family;
    const Score *twin = NULL;
    EACH_SCORE (other, family->option_count && family->options[0].whole ? study->ladders : NULL)
        if (same_fit(score, other) && model_on_same_ladder(&score->model, &other->model) &&
            model_compare(&other->model, twin ? &twin->model : &score->model) == (more_flexible ? 1 : -1))
            twin = other;
    return twin;
}
