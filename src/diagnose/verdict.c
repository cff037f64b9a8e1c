#include "diagnose/verdict.h"

#include <math.h>

/* Shares of the pick's loss. 15% of a squared error is 7% of an RMSE. Smaller differences often change sign
 * with a new sample of the same size. A model that is a quarter worse is not called balanced merely because
 * the rows are too few to prove it. */
static const double MATTERS = 0.15, TOO_LARGE_TO_EXCUSE = 0.25;
static const double CHANCE = 0.1; /* one-sided: a misfit left unreported costs as much as a false alarm */
enum { FEWEST_BLOCKS = 4 };

const char *verdict_name(Verdict verdict) {
    static const char *const names[] = {"inconclusive", "balanced",  "underfit",
                                        "overfit",      "no-signal", "unstable"};
    return names[verdict];
}

bool can_rank(const Lab *lab) {
    return lab->scored_blocks >= FEWEST_BLOCKS;
}

static bool worse_by(const Standard *standard, const Score *score, const Score *rival, double share) {
    return score->validation - rival->validation > fmax(share * rival->validation, standard->negligible);
}

/* One wild prediction makes the standard error as large as the mean, so no plain test could ever convict the
 * worst models. They are caught by the sheer ratio, or by a test in which no row counts for too much. */
bool clearly_worse(const Standard *standard, const Score *score, const Score *rival, double share) {
    const Lab *lab = standard->lab;
    return can_rank(lab) && worse_by(standard, score, rival, share) &&
           (estimate_chance(loss_excess(lab, score, rival)) < CHANCE ||
            estimate_chance(loss_excess_capped(lab, score, rival)) < CHANCE / 2 ||
            (lab->metric->loss != LOSS_WRONG_CLASS && lab->metric->loss != LOSS_COST &&
             worse_by(standard, score, rival, 3)));
}

static Verdict verdict_with(const Standard *standard, const Score *score, bool variance_leads) {
    if (!score_validated(score) || !can_rank(standard->lab))
        return VERDICT_INCONCLUSIVE;
    if (clearly_worse(standard, score, standard->pick, MATTERS))
        return variance_leads ? VERDICT_OVERFIT : VERDICT_UNDERFIT;
    return standard->in_doubt || worse_by(standard, score, standard->pick, TOO_LARGE_TO_EXCUSE)
               ? VERDICT_INCONCLUSIVE
               : VERDICT_BALANCED;
}

const Score *first_dip(const Standard *standard, const Score *score) {
    const Score *dip = NULL;
    if (!score->model.family->option_count || !score->model.family->options[0].is_widths)
        return NULL;
    EACH_RUNG (other, score->ladder)
        if (model_on_same_ladder(&other->model, &score->model) &&
            model_compare(&other->model, &score->model) < 0 && other->train > score->train &&
            (!dip || score_beats(other, dip)))
            dip = other;
    return dip && clearly_worse(standard, score, dip, MATTERS) ? dip : NULL;
}

/* What a rung loses by going past its own ladder's best, or its first dip, is variance. The rest is judged by
 * the gap between training and validation, which for a linear model is twice the variance. */
Verdict verdict_by_position(const Standard *standard, const Score *score) {
    const Score *pick = standard->pick, *own_best = ladder_best(score->ladder);
    if (!own_best || !score_validated(score))
        return score->unstable ? VERDICT_UNSTABLE : VERDICT_INCONCLUSIVE;
    bool is_past = model_compare(&score->model, &own_best->model) > 0 || first_dip(standard, score);
    const Score *base = is_past ? own_best : score;
    double past_best = score->validation - base->validation,
           rest = fmax(base->validation - pick->validation, 0);
    double variance = CLAMP((base->validation - base->train) / 2, 0, rest);
    bool simpler_than_pick =
        model_on_same_ladder(&base->model, &pick->model) && model_compare(&base->model, &pick->model) < 0;
    bool still_climbing = !is_past && (score != own_best || ladder_edge_gain(score->ladder) > 0) &&
                          !ladder_neighbour(own_best, true);
    if (simpler_than_pick || base->train >= pick->validation ||
        (still_climbing && base->train >= pick->train))
        variance = 0;
    else if (base->train < pick->train)
        variance = fmax(variance, rest * (1 - base->train / pick->validation));
    return verdict_with(standard, score, 2 * (variance + past_best) > past_best + rest);
}

/* Bias is what is left over, so it carries the errors of the other two estimates. Where it leads only
 * narrowly, a training error under the noise settles the matter: that model has learnt the noise. */
Verdict verdict_by_parts(const Standard *standard, const Score *score, Parts parts) {
    double benefit_of_doubt = score->train_squared < parts.noise ? 1.5 : 1;
    return verdict_with(standard, score, benefit_of_doubt * parts.variance > parts.bias2);
}

const char *calibration_verdict(double error, double boldness) {
    const double noticeable = 0.05;
    return error < noticeable           ? "calibrated"
           : fabs(boldness) < error / 3 ? "off"
           : boldness > 0               ? "overconfident"
                                        : "underconfident";
}
