/* An additive model: one smooth curve a number and one effect a level, summed. The fitting rows choose how
 * stiff each is, and the rung makes all of them stiffer or looser together. */
#include <float.h>
#include <math.h>

#include "family/linear/curves.h"
#include "family/linear/evidence.h"
#include "family/linear/path.h"
#include "family/linear/steps.h"
#include "family/registry.h"

static const ModelOption OPTIONS[] = {
    {"smooth", "multiplies each column's own stiffness; larger is simpler", NAN, 0, DBL_MAX, false, -1, true},
};

/* Bends for all the numbers together. A fit costs their square a row, and for classes several times that. */
static const double NUMBER_BUDGET = 140, CLASS_BUDGET = 80;
enum { MOST_CURVED_NUMBERS = 200 };

static size_t bends_for(const Dataset *data, size_t numbers, double observations) {
    if (numbers == 0 || numbers > MOST_CURVED_NUMBERS)
        return 0;
    double budget = data->classes ? CLASS_BUDGET / sqrt((double)dataset_outputs(data)) : NUMBER_BUDGET;
    double bends = fmin(fmin(budget, observations) / (double)numbers, 2 * sqrt(observations));
    return (size_t)CLAMP(bends, budget < (double)numbers ? 1 : 2, MOST_BENDS);
}

/* A number's line and its bends are separate runs, so that it can turn out straight, or of no use at all. */
static void list_runs(const Basis *basis, Runs *runs) {
    const Curve *curves = basis->recipe;
    size_t column = 1;
    for (size_t number = 0; number < basis->design.numbers; number++) {
        runs->shapes[column++] = 1;
        runs->ends[runs->count++] = column;
    }
    for (const Curve *curve = curves; curve < curves + basis->design.numbers; curve++) {
        for (size_t bend = 0; bend < curve->bend_count; bend++)
            runs->shapes[column++] = curve->roughness[bend] / curve->roughness[0];
        if (curve->bend_count)
            runs->ends[runs->count++] = column;
    }
    for (size_t group = 0; group < basis->design.group_count; group++) {
        size_t levels = basis->design.groups[group].count;
        for (size_t level = 0; level < levels; level++)
            runs->shapes[column++] = 1 / (double)(levels + 1);
        runs->ends[runs->count++] = column;
    }
}

static const void *spline_fit(const FitTask *task, Arena *arena, Unsettled *unsettled, fl_error *error) {
    g_auto(Problem) problem = {0};
    if (!problem_start(&problem, task, arena, error))
        return NULL;
    double observations = problem_observations(&problem);
    if (!curves_learn(&problem, bends_for(task->data, problem.basis.design.numbers, observations), arena))
        return NULL;
    size_t width = problem_width(&problem);
    Runs runs = {ARENA_NEW(&problem.scratch, size_t, width), 0, ARENA_NEW(&problem.scratch, double, width)};
    double *units = ARENA_NEW(&problem.scratch, double, width);
    if (!problem_continue(&problem))
        return NULL;
    list_runs(&problem.basis, &runs);
    return evidence_units(&problem, &runs, observations, units)
               ? path_fit(&problem, units, 0, unsettled, arena)
               : NULL;
}

static size_t spline_ladder(const FitSize *size G_GNUC_UNUSED, const Rung *base G_GNUC_UNUSED,
                            double *values) {
    return steps_between(500, 0.01, values);
}

static size_t spline_extend(const FitSize *size G_GNUC_UNUSED, const Rung *edge, bool more_flexible,
                            double *values) {
    return steps_beyond(edge->value[0], more_flexible, 5e4, 1e-4, values);
}

static double spline_cost(const FitSize *size, const Rung *rungs G_GNUC_UNUSED, size_t rung_count) {
    Shape shape = plain_shape(size);
    double numbers = shape.dense - 1, bends = (double)bends_for(size->data, (size_t)numbers, shape.rows);
    double knots = bends > 0 ? bends + SPARE_KNOTS : 0;
    double learning = numbers * knots * (8 * knots * knots + 4 * fmin(shape.rows, 2000));
    shape = with_dense(shape, 1 + numbers * (1 + bends));
    return learning + evidence_cost(shape, size->data->classes) + ridge_cost(size, shape, rung_count) +
           handling_cost(size, shape, rung_count);
}

const Family spline_family = {
    .name = "spline",
    .help = "one smooth curve a column, summed",
    .options = OPTIONS,
    .option_count = G_N_ELEMENTS(OPTIONS),
    .ladder = spline_ladder,
    .extend = spline_extend,
    .cost = spline_cost,
    .fit = spline_fit,
    .predict = linear_predict,
    .save = curves_save,
    .load = curves_load,
};
