/* A linear or logistic model whose weaker coefficients are set to zero: the lasso and the elastic net. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "family/linear/powers.h"
#include "family/registry.h"

enum { LAMBDA, MIX, DEGREE };
enum { RUNGS = 20, EXTRA_RUNGS = 6 };

static const ModelOption OPTIONS[] = {
    [LAMBDA] = {"lambda", "the penalty on the coefficients' sizes; larger is simpler", NAN, 0, DBL_MAX, false,
                -1, true},
    [MIX] = {"mix", "the lasso's share of the penalty; the rest is a ridge", 1, 0, 1, false, 0, false},
    [DEGREE] = DEGREE_OPTION,
};

/* How far a ladder reaches below its top, and how far it may be extended. A wide table is fitted exactly long
 * before a tall one stops changing, and powers of a number resemble each other, so they enter late. */
static const double TALL_DEPTH = 1e-3, POWERS_DEPTH = 1e-4, WIDE_DEPTH = 1e-2, GREATEST_DEPTH = 1e-7;

/* As in glmnet, a ladder that is nearly all ridge starts where one of this mix would. */
static const double LEAST_MIX = 1e-2;

/* The largest covariance of a standardised column with a target, which is the gradient of the empty model. */
static double steepest_gradient(Problem *problem, double degree) {
    const double *units = powers_expand(problem, degree, &problem->scratch, &(Unsettled){0});
    const Dataset *data = problem->task->data;
    size_t rows = problem->task->rows.count, width = problem_width(problem), outputs = dataset_outputs(data);
    double *ideals = ARENA_NEW(&problem->scratch, double, rows);
    double *sums = ARENA_NEW(&problem->scratch, double, width), steepest = 0;
    double *totals = ARENA_ZEROED(&problem->scratch, double, width);
    if (!units || !totals || !problem_batches(problem))
        return 0;
    Batches batches = problem->batches;
    for (const Batch *batch = batches.items; batch < batches.items + batches.count; batch++)
        block_add_cross(&batch->block, matrix_of(batch->weights, batch->block.dense.rows, 1),
                        matrix_of(totals, width, 1));
    for (size_t output = 0; output < outputs; output++) {
        memset(sums, 0, width * sizeof *sums);
        for (const Batch *batch = batches.items; batch < batches.items + batches.count; batch++) {
            for (size_t i = 0; i < batch->block.dense.rows; i++)
                ideals[i] = batch->weights[i] *
                            (outputs > 1 ? batch->targets[i] == (double)output : batch->targets[i]);
            block_add_cross(&batch->block, matrix_of(ideals, batch->block.dense.rows, 1),
                            matrix_of(sums, width, 1));
        }
        for (size_t column = 1; column < width; column++) {
            double centre = totals[column] / (double)rows;
            steepest = fmax(steepest, fabs(sums[column] - centre * sums[0]) / units[column] / (double)rows);
        }
    }
    return steepest * (data->classes ? 1 : problem->target.deviation);
}

/* About the least penalty that leaves no column in the model; 1 where any penalty does. */
static double ladder_top(const FitSize *size, double mix, double degree) {
    g_auto(Problem) problem = {0};
    double steepest = problem_glance(&problem, size) ? steepest_gradient(&problem, degree) : 0;
    return steepest > 0 ? CLAMP(steepest / fmax(mix, LEAST_MIX), DBL_MIN / GREATEST_DEPTH, DBL_MAX / 10) : 1;
}

/* The ratio of one rung to the one before. */
static double ladder_ratio(const FitSize *size, const Rung *rung) {
    Shape shape = powers_shape(size, rung->value[DEGREE]);
    double tall_depth = rung->value[DEGREE] > 1 ? POWERS_DEPTH : TALL_DEPTH;
    double depth = (shape.width > shape.rows ? WIDE_DEPTH : tall_depth) * fmax(rung->value[MIX], LEAST_MIX);
    return pow(depth, 1.0 / (RUNGS - 1));
}

static size_t lasso_ladder(const FitSize *size, const Rung *base, double *values) {
    double top = ladder_top(size, base->value[MIX], base->value[DEGREE]), ratio = ladder_ratio(size, base);
    for (size_t rung = 0; rung < RUNGS; rung++)
        values[rung] = round_to_digits(top * pow(ratio, (double)rung), 3);
    return RUNGS;
}

/* Above the top lies only the constant. Below the bottom, rungs differ less, so they are twice as far apart.
 */
static size_t lasso_extend(const FitSize *size, const Rung *edge, bool more_flexible, double *values) {
    if (!more_flexible)
        return 0;
    double ratio = ladder_ratio(size, edge),
           weakest = ladder_top(size, 1, edge->value[DEGREE]) * GREATEST_DEPTH;
    size_t count = 0;
    for (; count < EXTRA_RUNGS; count++) {
        double value = edge->value[LAMBDA] * pow(ratio, 2 * (double)(count + 1));
        if (value < weakest)
            break;
        values[count] = round_to_digits(value, 3);
    }
    return count;
}

static double lasso_family_cost(const FitSize *size, const Rung *rungs, size_t rung_count) {
    Shape shape = powers_shape(size, rungs->value[DEGREE]);
    return handling_cost(size, shape, rung_count) + lasso_cost(size, shape, rung_count);
}

static const void *lasso_fit(const FitTask *task, Arena *arena, Unsettled *unsettled, fl_error *error) {
    return powers_fit(task, task->rungs->value[DEGREE], task->rungs->value[MIX], arena, unsettled, error);
}

const Family lasso_family = {
    .name = "lasso",
    .help = "a linear or logistic model that leaves out weak columns",
    .options = OPTIONS,
    .option_count = G_N_ELEMENTS(OPTIONS),
    .ladder = lasso_ladder,
    .extend = lasso_extend,
    .cost = lasso_family_cost,
    .share = moments_share,
    .fit = lasso_fit,
    .predict = linear_predict,
    .coefficients = powers_coefficients,
    .save = powers_save,
    .load = powers_load,
};
