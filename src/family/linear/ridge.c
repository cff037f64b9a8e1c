/* A linear or logistic model whose coefficients are all shrunk toward zero. */
#include <float.h>
#include <math.h>

#include "family/linear/powers.h"
#include "family/linear/steps.h"
#include "family/registry.h"

enum { LAMBDA, DEGREE };

static const ModelOption OPTIONS[] = {
    [LAMBDA] = {"lambda", "the penalty on squared coefficients; larger is simpler", NAN, 0, DBL_MAX, false,
                -1, true},
    [DEGREE] = DEGREE_OPTION,
};

/* A penalty halves a direction of the standardised columns whose variance equals it. Those variances average
 * 1, or columns / rows in a wide table. For classes they count a quarter or less. */
static double typical_variance(const FitSize *size, const Rung *rung) {
    Shape shape = powers_shape(size, rung->value[DEGREE]);
    return fmax(1, shape.width / shape.rows) * (size->data->classes ? 0.1 : 1);
}

/* Powers of a number resemble each other, so each degree adds weaker directions, and the ladder follows. */
static size_t ridge_ladder(const FitSize *size, const Rung *base, double *values) {
    double typical = typical_variance(size, base), deeper = pow(0.1, fmin(base->value[DEGREE] - 1, 2));
    return steps_between(typical * 100, typical * 1e-4 * deeper, values);
}

static size_t ridge_extend(const FitSize *size, const Rung *edge, bool more_flexible, double *values) {
    double weakest = size->data->classes ? 1e-8 : 1e-12;
    return steps_beyond(edge->value[LAMBDA], more_flexible, typical_variance(size, edge) * 1e4, weakest,
                        values);
}

static double ridge_family_cost(const FitSize *size, const Rung *rungs, size_t rung_count) {
    Shape shape = powers_shape(size, rungs->value[DEGREE]);
    return handling_cost(size, shape, rung_count) + ridge_cost(size, shape, rung_count);
}

static const void *ridge_fit(const FitTask *task, Arena *arena, Unsettled *unsettled, fl_error *error) {
    return powers_fit(task, task->rungs->value[DEGREE], 0, arena, unsettled, error);
}

const Family ridge_family = {
    .name = "ridge",
    .help = "a linear or logistic model with every coefficient shrunk",
    .options = OPTIONS,
    .option_count = G_N_ELEMENTS(OPTIONS),
    .ladder = ridge_ladder,
    .extend = ridge_extend,
    .cost = ridge_family_cost,
    .share = moments_share,
    .fit = ridge_fit,
    .predict = linear_predict,
    .coefficients = powers_coefficients,
    .save = powers_save,
    .load = powers_load,
};
