#include "diagnose/contest.h"

#include <math.h>

#include "family/registry.h"
#include "measure/validate.h"

enum { MOST_EXTENSIONS = 4, FEWEST_SAMPLED_ROWS = 4000 };

/* Beside each family's own default. Small trees are the better learners on small or noisy tables. */
static const char *const EXTRA_LADDERS[] = {"boost:leaves=4,leaf=10"};

static void append(Study *study, Ladder *ladder) {
    Ladder **end = &study->ladders;
    while (*end)
        end = &(*end)->next;
    *end = ladder;
}

static bool is_entered(const Study *study, const Model *model) {
    EACH_LADDER (ladder, study->ladders) {
        if (ladder->open_ended && model_compare(&ladder->pattern, model) == 0)
            return true;
        EACH_RUNG (score, ladder)
            if (model_compare(&score->model, model) == 0)
                return true;
    }
    return false;
}

/* A ladder that costs too much on all the rows is fitted on fewer, and still scored on all. */
static void fit_to_allowance(Study *study, Ladder *ladder) {
    double least = FEWEST_SAMPLED_ROWS / (double)study->lab.plan->fit_rows;
    while (0.8 * ladder->share >= least && validate_cost(&study->lab, ladder) > study->allowance)
        ladder->share *= 0.8;
}

static bool enter_default(Study *study, const Model *model, fl_error *error) {
    if (is_entered(study, model))
        return true;
    Ladder *ladder = ladder_new(&study->lab, model, 1, ORIGIN_DEFAULT);
    if (!ladder)
        return fail_memory(error);
    fit_to_allowance(study, ladder);
    append(study, ladder);
    return true;
}

static bool enter_defaults(Study *study, fl_error *error) {
    bool rivals_possible = study->lab.data->feature_count > 0 && study->lab.plan->scored > 0;
    for (size_t position = 0; position == 0 || (rivals_possible && family_at(position)); position++) {
        Model model = model_default(family_at(position));
        if (!model.family->on_request && !enter_default(study, &model, error))
            return false;
    }
    for (size_t i = 0; rivals_possible && i < G_N_ELEMENTS(EXTRA_LADDERS); i++) {
        Spec spec;
        if (!spec_parse(&spec, EXTRA_LADDERS[i], &study->lab.arena, error) ||
            !enter_default(study, spec.models, error))
            return false;
    }
    return true;
}

/* The constant is measured even where it is no candidate: it sets the scale, and signal is judged against it.
 */
static bool find_constant(Study *study, fl_error *error) {
    Model constant = model_default(&constant_family);
    EACH_SCORE (score, study->ladders)
        if (model_compare(&score->model, &constant) == 0)
            study->constant = score;
    if (study->constant)
        return true;
    Ladder *aside = ladder_new(&study->lab, &constant, 1, ORIGIN_DEFAULT);
    if (!aside)
        return fail_memory(error);
    study->constant = aside->scores;
    validate_queue(&study->lab, aside, false);
    return true;
}

static const char *find_objection(const Study *study, const Model *models, size_t count) {
    const char *objection = NULL;
    for (const Model *model = models; !objection && model < models + count; model++)
        if (model->family->objection)
            objection = model->family->objection(&model->rung, study->lab.data, model->log_target);
    return objection;
}

bool contest_enter_all(Study *study, fl_error *error) {
    for (size_t i = 0; i < study->request.spec_count; i++) {
        const Spec *spec = &study->request.specs[i];
        if (spec->models[0].log_target && study->lab.data->classes)
            return fail(error,
                        "--model: target=log is for a numeric target, and this one has classes; remove it");
        const char *objection = find_objection(study, spec->models, spec->count);
        if (objection)
            return fail(error, "--model: %s", objection);
        Ladder *ladder = ladder_new(&study->lab, spec->models, spec->count, ORIGIN_USER);
        if (!ladder)
            return fail_memory(error);
        append(study, ladder);
    }
    return (!study->request.is_check || enter_defaults(study, error)) && find_constant(study, error);
}

void contest_enter_variant(Study *study, const Model *models, size_t count, double share, double *budget) {
    bool all_entered = true;
    for (size_t i = 0; i < count; i++)
        all_entered = all_entered && is_entered(study, &models[i]);
    Ladder *ladder = all_entered || find_objection(study, models, count)
                         ? NULL
                         : ladder_new(&study->lab, models, count, ORIGIN_REMEDY);
    if (!ladder)
        return;
    ladder->share = share;
    double cost = validate_cost(&study->lab, ladder);
    if (cost <= *budget) {
        *budget -= cost;
        append(study, ladder);
    }
}

/* For numbers, rounding. For classes, a loss this far under the constant's only measures how boldly a model
 * states what is already certain. */
static double negligible_loss(const Study *study) {
    double baseline = study->constant->validation;
    return study->lab.data->classes ? 0.002 * baseline
                                    : (study->lab.metric->loss == LOSS_SQUARED ? 1e-18 : 1e-9) * baseline;
}

/* A costly ladder goes on only if a few more steps like its last could bring it level with the leader. */
static bool worth_extending(Study *study, const Ladder *ladder, const Score *leader) {
    const Score *best = ladder_best(ladder);
    if (!best || ladder->origin == ORIGIN_USER)
        return best != NULL;
    if (best->validation <= negligible_loss(study) / 1000)
        return false;
    double gain = ladder_edge_gain(ladder);
    return best->validation - 6 * gain <= leader->validation && gain > 5e-4 * best->validation;
}

static bool extend_ladders(Study *study, double *budget) {
    const Score *leader = NULL;
    bool extended = false;
    EACH_SCORE (score, study->ladders)
        if (score_validated(score) && (!leader || score_beats(score, leader)))
            leader = score;
    /* The leader has the first call on the budget. The user's ladders have no limit. */
    for (int turn = 0; leader && turn < 2; turn++)
        EACH_LADDER (ladder, study->ladders) {
            double unlimited = INFINITY;
            if ((ladder == leader->ladder) == (turn == 0) && worth_extending(study, ladder, leader))
                extended |=
                    ladder_extend(&study->lab, ladder, ladder->origin == ORIGIN_USER ? &unlimited : budget);
        }
    return extended;
}

bool contest_run(Study *study, const char *stage, double budget, fl_error *error) {
    Lab *lab = &study->lab;
    for (size_t extensions = 0;
         extensions == 0 || (extensions <= MOST_EXTENSIONS && extend_ladders(study, &budget)); extensions++) {
        EACH_LADDER (ladder, study->ladders)
            validate_queue(lab, ladder,
                           study->request.is_check || study->request.keep_pick || study->request.judged);
        if (!lab_run(lab, stage, error))
            return false;
    }
    double negligible = negligible_loss(study);
    if (!choose(&study->choice, lab, study->ladders, negligible / 1000, error))
        return false;
    study->standard = (Standard){lab, study->choice.pick, negligible};
    return true;
}
