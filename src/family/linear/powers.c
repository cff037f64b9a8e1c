#include "family/linear/powers.h"

#include <math.h>

#include "base/record.h"
#include "family/linear/path.h"

/* Terms are of size 1 or so. One that varies less than this is constant but for rounding. */
static const double LEAST_DEVIATION = 1e-6;

Shape powers_shape(const FitSize *size, double degree) {
    Shape shape = plain_shape(size);
    if (degree == 1)
        return shape;
    g_auto(Problem) problem = {0};
    Terms terms;
    if (!problem_glance(&problem, size) || !terms_survey(&problem, &terms, &problem.scratch))
        return shape;
    double dense = terms_up_to(&terms, (size_t)degree);
    return dense > MOST_TERMS ? shape : with_dense(shape, dense);
}

static const double *measure_terms(Problem *problem) {
    const FitTask *task = problem->task;
    size_t dense = problem->basis.dense, capacity = MIN(block_capacity(dense), task->rows.count);
    Block block = block_new(&problem->basis, capacity, &problem->scratch);
    Spread *spreads = ARENA_ZEROED(&problem->scratch, Spread, dense);
    double *units = path_plain_units(problem);
    for (size_t start = 0; start < task->rows.count; start += capacity) {
        if (!problem_continue(problem))
            return NULL;
        block_fill(&block, &problem->basis, task->data, rows_slice(task->rows, start, capacity));
        const double *weights = task->weights ? task->weights + start : NULL;
        for (size_t term = 1; term < dense; term++)
            spreads[term] = spread_merge(
                spreads[term], spread_of(matrix_column(block.dense, term), weights, block.dense.rows));
    }
    for (size_t term = 1; term < dense; term++)
        units[term] = spreads[term].deviation > LEAST_DEVIATION ? spreads[term].deviation : 1;
    return units;
}

static const double *plain_units(Problem *problem) {
    const double *units = path_plain_units(problem);
    return problem_continue(problem) ? units : NULL;
}

const double *powers_expand(Problem *problem, double degree, Arena *arena, Unsettled *unsettled) {
    if (degree == 1)
        return plain_units(problem);
    Terms *terms = ARENA_NEW(arena, Terms, 1);
    uint32_t *degrees = ARENA_NEW(arena, uint32_t, problem->task->rung_count);
    if ((arena->failed && !fail_memory(problem->error)) || !terms_survey(problem, terms, arena))
        return NULL;
    if (!terms_within(terms_up_to(terms, (size_t)degree), MOST_TERMS, unsettled))
        return plain_units(problem);
    for (size_t rung = 0; rung < problem->task->rung_count; rung++)
        degrees[rung] = (uint32_t)degree;
    terms->rung_degrees = degrees;
    terms->plain_powers = true;
    return terms_learn(problem, terms, (size_t)degree, arena) ? measure_terms(problem) : NULL;
}

const void *powers_fit(const FitTask *task, double degree, double mix, Arena *arena, Unsettled *unsettled,
                       fl_error *error) {
    g_auto(Problem) problem = {0};
    const double *units = problem_start(&problem, task, arena, error)
                              ? powers_expand(&problem, degree, arena, unsettled)
                              : NULL;
    if (!units)
        return NULL;
    if (!*unsettled->reason)
        return path_fit(&problem, units, mix, unsettled, arena);
    for (size_t rung = 1; rung < task->rung_count; rung++)
        unsettled[rung] = unsettled[0];
    return problem_model(&problem, arena);
}

static bool has_terms(const LinearModel *model) {
    return model->basis.recipe != NULL;
}

bool powers_coefficients(const void *model, size_t rung, const Dataset *data, Arena *arena, Coefficients *out,
                         fl_error *error) {
    return (has_terms(model) ? terms_coefficients : linear_coefficients)(model, rung, data, arena, out,
                                                                         error);
}

void powers_save(const void *model, GVariantDict *record) {
    (has_terms(model) ? terms_save : linear_save)(model, record);
}

const void *powers_load(GVariant *record, const Dataset *data, Arena *arena) {
    return (record_count(record, "degree", RECORD_UINT32S) ? terms_load : linear_load)(record, data, arena);
}
