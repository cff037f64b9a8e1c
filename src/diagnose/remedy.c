#include "diagnose/remedy.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "diagnose/contest.h"
#include "family/registry.h"

static const double STEP = 4;       /* an option moves by this ratio: far enough to show an effect */
static const double WIDE_GAP = 0.6; /* training loss under this share of validation is what alarms people */
static const double SMALLEST_GAIN = 0.02;

/* Kinds of change: one for each option, and these. */
enum {
    CHANGE_LOG = RUNG_OPTIONS,
    CHANGE_L1,
    CHANGE_L2,
    CHANGE_FAMILY,
    CHANGE_COUNT,
    CHANGE_NONE = CHANGE_COUNT
};

/* A skewness of one half is where the eye begins to see a longer tail. */
static bool target_is_skewed(const Lab *lab) {
    const double *target = lab->data->target;
    size_t rows = lab->plan->pool.count;
    double mean = 0, squares = 0, cubes = 0, least = INFINITY;
    for (size_t row = 0; row < rows; row++) {
        mean += target[row] / (double)rows;
        least = fmin(least, target[row]);
    }
    for (size_t row = 0; row < rows; row++) {
        double deviation = target[row] - mean;
        squares += deviation * deviation / (double)rows;
        cubes += deviation * deviation * deviation / (double)rows;
    }
    return !lab->data->classes && least >= 0 && cubes > 0.5 * pow(squares, 1.5);
}

static bool has_untried_cures(const Model *model, size_t position) {
    const ModelOption *option = &model->family->options[position];
    return option->cures[0] != 0 && model->rung.value[position] == option->fallback;
}

/* Switches on each regulariser in turn. Its first value, or each of its words, may draw on `first_budget`. */
static void enter_cures(Study *study, const Model *model, double share, double *first_budget,
                        double *budget) {
    for (size_t cure = 0; cure < OPTION_CURES; cure++)
        for (size_t position = 1; position < model->family->option_count; position++) {
            const ModelOption *option = &model->family->options[position];
            Model cured = *model;
            cured.rung.value[position] = option->cures[cure];
            if (has_untried_cures(model, position) && option->cures[cure] != 0)
                contest_enter_variant(study, &cured, 1, share,
                                      cure == 0 || option->words ? first_budget : budget);
        }
}

/* False where the option cannot move that way. A penalty that is off starts at 1. */
static bool step_option(Model *model, size_t position, bool more_flexible) {
    const ModelOption *option = &model->family->options[position];
    double before = model->rung.value[position];
    if (has_untried_cures(model, position))
        return false;
    bool larger = more_flexible == (option->flexibility > 0);
    double after = larger ? (before == 0 ? 1 : before * STEP) : before / STEP;
    after = option->whole ? round(after) : round_to_digits(after, 2);
    model->rung.value[position] = CLAMP(after, option->least, option->most);
    return option->flexibility != 0 && isfinite(before) && model->rung.value[position] != before;
}

static void enter_steps(Study *study, const Model *model, double share, bool more_flexible, double *budget) {
    for (size_t position = 1; position < model->family->option_count; position++) {
        Model steps[2];
        steps[0] = *model;
        if (!step_option(&steps[0], position, more_flexible))
            continue;
        steps[1] = steps[0];
        size_t count = !model_is_ladder(model) && step_option(&steps[1], position, more_flexible) ? 2 : 1;
        contest_enter_variant(study, steps, count, share, budget);
    }
}

static void enter_logarithm(Study *study, Model model, double share, double *budget) {
    model.log_target = true;
    if (model.family->option_count > 0)
        contest_enter_variant(study, &model, 1, share, budget);
}

static Model whole_ladder(const Score *score) {
    Model model = score->model;
    if (model.family->option_count > 0)
        model.rung.value[0] = NAN;
    return model;
}

static bool has_wide_gap(const Score *score) {
    return score->train < WIDE_GAP * score->validation;
}

/* The ladder of `family`'s penalty on the same terms as a linear model has. */
static Model penalised(const Model *model, const Family *family) {
    Model ladder = model_default(family);
    ladder.log_target = model->log_target;
    for (size_t position = 1; position < family->option_count; position++) {
        const ModelOption *option = &family->options[position];
        ladder.rung.value[position] =
            fmax(model_option(model, option->name, option->fallback), option->least);
    }
    return ladder;
}

static bool is_linear(const Model *model) {
    return model->family->coefficients && model->family != &constant_family;
}

static void enter_for_user(Study *study, const Score *score, bool skewed, double *budget) {
    bool misfit = clearly_worse(&study->standard, score, study->choice.pick, SMALLEST_GAIN);
    Model ladder = whole_ladder(score);
    if (misfit || has_wide_gap(score))
        contest_enter_variant(study, &ladder, 1, 1, budget);
    if (misfit && skewed)
        enter_logarithm(study, score->model, 1, budget);
    if (misfit && is_linear(&score->model) && score->train < study->choice.pick->validation) {
        Model penalties[] = {penalised(&score->model, &ridge_family),
                             penalised(&score->model, &lasso_family)};
        for (size_t i = 0; i < G_N_ELEMENTS(penalties); i++)
            contest_enter_variant(study, &penalties[i], 1, 1, budget);
    }
    if (has_wide_gap(score) || (misfit && score->train < study->choice.pick->validation)) {
        enter_steps(study, &score->model, 1, false, budget);
        enter_cures(study, &score->model, 1, misfit ? &(double){INFINITY} : budget, budget);
    }
    if (misfit && score->train > WIDE_GAP * study->choice.pick->validation)
        enter_steps(study, &score->model, 1, true, budget);
}

/* The logarithm turns products into sums, so the family that gains most may be a simple one that now trails.
 */
static void enter_logarithms(Study *study, double *budget) {
    const Score *leader = study->choice.best;
    enter_logarithm(study, whole_ladder(leader), leader->ladder->share, budget);
    EACH_LADDER (ladder, study->ladders) {
        const Family *family = ladder->pattern.family;
        if (ladder->open_ended && !ladder->pattern.log_target &&
            (family == &lasso_family || family == &spline_family || family == &poly_family))
            enter_logarithm(study, ladder->pattern, ladder->share, budget);
    }
}

static void enter_lower_rates(Study *study, const Score *score) {
    Model lower[] = {score->model, score->model};
    size_t rate = family_option(score->model.family, "rate");
    lower[0].rung.value[rate] = round_to_digits(score->model.rung.value[rate] / 10, 2);
    lower[1].rung.value[rate] = score->model.family->options[rate].fallback;
    if (isfinite(score->model.rung.value[rate]))
        contest_enter_variant(study, lower, G_N_ELEMENTS(lower), 1, &(double){INFINITY});
}

void remedies_enter(Study *study) {
    const Score *leader = study->choice.best;
    bool skewed = target_is_skewed(&study->lab);
    double budget = study->allowance;
    Model ladder = whole_ladder(leader);
    if (skewed)
        enter_logarithms(study, &budget);
    enter_steps(study, &ladder, leader->ladder->share, false, &budget);
    enter_steps(study, &ladder, leader->ladder->share, true, &budget);
    enter_cures(study, &leader->model, leader->ladder->share, &budget, &budget);
    /* The user's own models get their remedies at any size: a few times what they cost themselves. */
    EACH_SCORE (score, study->ladders) {
        if (score->ladder->origin == ORIGIN_USER && score->unstable)
            enter_lower_rates(study, score);
        if (score->ladder->origin != ORIGIN_USER || !score_validated(score) ||
            (score->ladder->count > 3 && score != ladder_best(score->ladder)))
            continue;
        Strand strand = model_strand(&score->model);
        budget =
            study->allowance + 3 * lab_cost(&study->lab, &strand, 1) * (double)study->lab.plan->cut_count;
        enter_for_user(study, score, skewed, &budget);
    }
}

/* The one thing that turns `from` into `to`, if there is just one. */
static size_t single_change(const Model *from, const Model *to) {
    if (from->family != to->family) {
        Model same_terms = penalised(from, to->family);
        if (!is_linear(from) || !model_on_same_ladder(&same_terms, to))
            return CHANGE_NONE;
        return to->family == &lasso_family   ? CHANGE_L1
               : to->family == &ridge_family ? CHANGE_L2
                                             : CHANGE_NONE;
    }
    size_t change = CHANGE_LOG, changes = from->log_target != to->log_target;
    for (size_t option = 0; option < from->family->option_count; option++)
        if (from->rung.value[option] != to->rung.value[option]) {
            change = option;
            changes++;
        }
    return changes == 1 ? change : CHANGE_NONE;
}

static const char *describe(size_t change, const Model *from, const Model *to, Arena *arena) {
    if (change == CHANGE_LOG)
        return to->log_target ? "fit the logarithm" : "fit the plain target";
    if (change >= CHANGE_L1)
        return change == CHANGE_L1   ? "use an L1 penalty"
               : change == CHANGE_L2 ? "use an L2 penalty"
                                     : "switch model";
    const ModelOption *option = &from->family->options[change];
    double before = from->rung.value[change], after = to->rung.value[change];
    bool is_amount = !option->words && !(option->infinity && isinf(before + after));
    return arena_printf(arena, "%s %s",
                        has_untried_cures(from, change)         ? "add"
                        : !is_amount                            ? "change"
                        : option_is_less(option, after, before) ? "lower"
                                                                : "raise",
                        option->name);
}

static void add_remedy(Diagnosis *diagnosis, Remedy remedy) {
    size_t at = diagnosis->remedy_count;
    for (size_t i = 0; i < diagnosis->remedy_count; i++)
        if (model_compare(&diagnosis->remedies[i].score->model, &remedy.score->model) == 0)
            return;
    for (; at > 0 && score_beats(remedy.score, diagnosis->remedies[at - 1].score); at--)
        if (at < MOST_REMEDIES)
            diagnosis->remedies[at] = diagnosis->remedies[at - 1];
    if (at < MOST_REMEDIES)
        diagnosis->remedies[at] = remedy;
    diagnosis->remedy_count = MIN(diagnosis->remedy_count + 1, (size_t)MOST_REMEDIES);
}

void remedies_list(Study *study, Diagnosis *diagnosis) {
    const Score *patient = diagnosis->score, *best[CHANGE_COUNT] = {[CHANGE_FAMILY] = study->choice.pick};
    EACH_SCORE (score, study->ladders) {
        size_t change = single_change(&patient->model, &score->model);
        if ((change == CHANGE_L1 || change == CHANGE_L2) && diagnosis->verdict != VERDICT_OVERFIT)
            continue;
        if (change != CHANGE_NONE && score_validated(score) &&
            (!best[change] || score_beats(score, best[change])))
            best[change] = score;
    }
    for (size_t change = 0; change < CHANGE_COUNT; change++)
        if (best[change] &&
            (patient->unstable || clearly_worse(&study->standard, patient, best[change], SMALLEST_GAIN)))
            add_remedy(diagnosis, (Remedy){best[change], describe(change, &patient->model,
                                                                  &best[change]->model, &study->lab.arena)});
}

bool gap_is_harmless(const Study *study, const Score *score) {
    bool tried = false;
    EACH_SCORE (other, study->ladders) {
        if (other->model.family != score->model.family || !score_validated(other) ||
            single_change(&score->model, &other->model) >= CHANGE_LOG || other->train <= score->train)
            continue;
        if (clearly_worse(&study->standard, score, other, SMALLEST_GAIN))
            return false;
        tried = true;
    }
    return tried && !score_dominated(&study->lab, score) && !study->standard.in_doubt &&
           has_wide_gap(score) && score->validation > study->standard.negligible;
}
