/* A linear or logistic model whose coefficients are all shrunk toward zero. */
#include <float.h>
#include <math.h>

#include "family/linear/cost.h"
#include "family/linear/path.h"
#include "family/linear/steps.h"
#include "family/registry.h"

static const ModelOption OPTIONS[] = {
    {"lambda", "the penalty on squared coefficients; larger is simpler", NAN, 0, DBL_MAX, false, -1, true},
};

/* A penalty halves a direction of the standardised columns whose variance equals it. Those variances average
 * 1, or columns / rows in a wide table. For classes they count a quarter or less. */
static double typical_variance(const FitSize *size) {
    Shape shape = plain_shape(size);
    return fmax(1, shape.width / shape.rows) * (size->data->classes ? 0.1 : 1);
}

static size_t ridge_ladder(const FitSize *size, const Rung *base G_GNUC_UNUSED, double *values) {
    double typical = typical_variance(size);
    return steps_between(typical * 100, typical * 1e-4, values);
}

static size_t ridge_extend(const FitSize *size, const Rung *edge, bool more_flexible, double *values) {
    double weakest = size->data->classes ? 1e-8 : 1e-12;
    return steps_beyond(edge->value[0], more_flexible, typical_variance(size) * 1e4, weakest, values);
}

static double ridge_family_cost(const FitSize *size, const Rung *rungs G_GNUC_UNUSED, size_t rung_count) {
    Shape shape = plain_shape(size);
    return handling_cost(size, shape, rung_count) + ridge_cost(size, shape, rung_count);
}

static const void *ridge_fit(const FitTask *task, Arena *arena, Unsettled *unsettled, fl_error *error) {
    g_auto(Problem) problem = {0};
    return problem_start(&problem, task, arena, error) ? path_fit(&problem, NULL, 0, unsettled, arena) : NULL;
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
    .coefficients = linear_coefficients,
    .save = linear_save,
    .load = linear_load,
};
