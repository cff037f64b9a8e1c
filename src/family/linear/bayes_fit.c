/* The posterior of a linear model, by orthogonal transformations alone: no sum of squares is ever formed. */
#include <cblas.h>
#include <float.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "family/linear/bayes.h"

enum { QR_PANEL = 32, JACOBI_STATISTICS = 7 };

/* What stands in for the deviation of values that are all the same, so that units still do not matter. */
static double size_of_constant(double value) {
    return fabs(value) > 1 / DBL_MAX ? fabs(value) : 1;
}

static DesignColumn constant_column(const Problem *problem, uint32_t feature) {
    const Feature *source = &problem->task->data->features[feature];
    if (!source->levels) {
        double mean = problem->spreads[feature].mean;
        return (DesignColumn){feature, DESIGN_NUMBER, mean, 1 / size_of_constant(mean)};
    }
    double cell = source->values[problem->task->rows.index[0]];
    return (DesignColumn){feature, isnan(cell) ? DESIGN_MISSING : (uint32_t)cell, 1, 1};
}

/* A design leaves out what is constant in its rows. Here such a term is still unknown, so it must stay. */
static bool restore_constants(Problem *problem, Arena *arena) {
    const Dataset *data = problem->task->data;
    const Design *learnt = &problem->basis.design;
    const DesignColumn *next = learnt->columns, *indicators = next + learnt->numbers;
    DesignColumn *columns = ARENA_NEW(arena, DesignColumn, learnt->width + data->feature_count);
    if (!columns)
        return fail_memory(problem->error);
    Design design = {.columns = columns};
    for (uint32_t feature = 0; feature < data->feature_count; feature++)
        if (!data->features[feature].levels)
            columns[design.numbers++] =
                next < indicators && next->feature == feature ? *next++ : constant_column(problem, feature);
    design.width = design.numbers;
    for (uint32_t feature = 0; feature < data->feature_count; feature++) {
        size_t first = design.width;
        while (next < learnt->columns + learnt->width && next->feature == feature)
            columns[design.width++] = *next++;
        if (data->features[feature].levels && design.width == first)
            columns[design.width++] = constant_column(problem, feature);
    }
    bool grouped = design_group(&design, data, arena);
    problem->basis = basis_plain(design);
    return grouped || fail_memory(problem->error);
}

/* Every number gets every power, however few values it has shown so far. */
static bool choose_terms(Problem *problem, Arena *arena, Unsettled *unsettled) {
    const Design *design = &problem->basis.design;
    uint32_t degree = (uint32_t)problem->task->rungs->value[DEGREE];
    double count = terms_count(0, design->numbers, degree) + (double)(design->width - design->numbers);
    if (degree > 0 && !terms_within(count, MOST_BAYES_TERMS, unsettled))
        degree = 0;
    Terms shape = {.two_valued = ARENA_ZEROED(arena, uint8_t, design->numbers),
                   .plain_powers = true,
                   .rung_degrees = arena_copy(arena, &degree, 1, sizeof degree)};
    Terms *terms = arena_copy(arena, &shape, 1, sizeof shape);
    return arena->failed ? fail_memory(problem->error) : terms_learn(problem, terms, degree, arena);
}

static Matrix copy_corner(Matrix matrix, size_t size, Arena *arena) {
    Matrix copy = matrix_new(arena, size, size);
    for (size_t column = 0; copy.values && column < size; column++)
        memcpy(matrix_column(copy, column), matrix_column(matrix, column), size * sizeof(double));
    return copy;
}

/* Whether the squares of its entries are safe to add. If not, says so. */
static bool in_range(Matrix matrix, Unsettled *unsettled) {
    for (size_t i = 0; i < matrix.rows * matrix.columns; i++)
        if (!(fabs(matrix.values[i]) < 1e100)) {
            g_strlcpy(
                unsettled->reason,
                "its prior or noise is out of all proportion to the table; rescale the columns, or leave "
                "those options out",
                sizeof unsettled->reason);
            return false;
        }
    return true;
}

/* A prior on raw powers gives columns of wildly different sizes, which only Jacobi's method takes in stride.
 */
static bool find_spectrum(BayesFit *fit, Matrix rows, Spectrum *spectrum, Unsettled *unsettled) {
    Arena *scratch = &fit->problem.scratch;
    size_t width = spectrum->count;
    Matrix whitened = copy_corner(rows, width, scratch), directions = matrix_new(scratch, width, width);
    double *gaps = arena_copy(scratch, matrix_column(rows, width), width, sizeof *gaps);
    spectrum->strengths = ARENA_NEW(scratch, double, width);
    spectrum->surprises = ARENA_ZEROED(scratch, double, width);
    spectrum->residual = matrix_column(rows, width)[width];
    if (!problem_continue(&fit->problem))
        return false;
    int size = (int)width, counts[3];
    cblas_dtrsm(CblasColMajor, CblasRight, CblasUpper, CblasNoTrans, CblasNonUnit, size, size, 1,
                fit->prior.values, size + 1, whitened.values, size);
    for (size_t column = 0; column < width; column++)
        vector_add(gaps, -matrix_column(fit->prior, width)[column], matrix_column(whitened, column), width);
    if (!in_range(whitened, unsettled) || !in_range(matrix_of(gaps, width, 1), unsettled))
        return true;
    double statistics[JACOBI_STATISTICS], unused = 0;
    if (LAPACKE_dgejsv(LAPACK_COL_MAJOR, 'C', 'U', 'N', 'R', 'N', 'N', size, size, whitened.values, size,
                       spectrum->strengths, directions.values, size, &unused, 1, statistics, counts) < 0)
        return fail_memory(fit->problem.error);
    matrix_add_cross(directions, matrix_of(gaps, width, 1), matrix_of(spectrum->surprises, width, 1));
    return true;
}

/* Stacks the prior under the rows, which become the posterior, and reads the model off. */
static bool combine(BayesFit *fit, Matrix rows, Arena *arena, Unsettled *unsettled) {
    BayesModel *model = fit->model;
    size_t width = rows.columns - 1, panel = MIN((size_t)QR_PANEL, width);
    Matrix prior = copy_corner(fit->prior, width + 1, &fit->problem.scratch);
    double *work = ARENA_NEW(&fit->problem.scratch, double, 2 * panel * (width + 1));
    if (!problem_continue(&fit->problem))
        return false;
    int size = (int)width + 1;
    vector_scale(prior.values, model->noise.balance, prior.rows * prior.columns);
    LAPACKE_dtpqrt_work(LAPACK_COL_MAJOR, size, size, size, (int)panel, rows.values, size, prior.values, size,
                        work, (int)panel, work + panel * (width + 1));
    model->root = copy_corner(rows, width, arena);
    if (arena->failed)
        return fail_memory(fit->problem.error);
    memcpy(model->line.values, matrix_column(rows, width), width * sizeof(double));
    triangle_solve(model->root, model->line.values);
    LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'U', 'N', (int)width, model->root.values, (int)width);
    vector_scale(model->root.values, model->noise.deviation, width * width);
    if (!in_range(model->root, unsettled) || !in_range(model_rung(&model->line, 0), unsettled))
        memset(model->line.values, 0, width * sizeof(double));
    return true;
}

static bool start_model(BayesFit *fit, Arena *arena, Unsettled *unsettled) {
    Problem *problem = &fit->problem;
    if (spread_scale(problem->target) == 0)
        problem->target.deviation = size_of_constant(problem->target.mean);
    if (!restore_constants(problem, arena) || !choose_terms(problem, arena, unsettled))
        return false;
    const LinearModel *line = problem_model(problem, arena);
    fit->model = line ? arena_copy(arena, &(BayesModel){.line = *line}, 1, sizeof(BayesModel)) : NULL;
    return fit->model || fail_memory(problem->error);
}

bool bayes_solve(BayesFit *fit, const FitTask *task, Arena *arena, Unsettled *unsettled, fl_error *error) {
    Problem *problem = &fit->problem;
    Matrix rows;
    if (!problem_start(problem, task, arena, error) || !start_model(fit, arena, unsettled))
        return false;
    if (*unsettled->reason)
        return true;
    if (!problem_triangle(problem, NULL, &rows))
        return false;
    Spectrum spectrum = {.count = problem_width(problem), .observations = problem_observations(problem)};
    vector_scale(rows.values, sqrt(spectrum.observations), rows.rows * rows.columns);
    if (!bayes_prior(fit, rows) || !find_spectrum(fit, rows, &spectrum, unsettled))
        return false;
    if (*unsettled->reason)
        return true;
    const double *options = task->rungs->value, unit = fit->model->line.unit;
    fit->model->noise = isfinite(options[NOISE])
                            ? noise_given(&spectrum, options[NOISE] / unit, options[NOISE_ROWS])
                            : noise_estimated(&spectrum);
    fit->model->noise.log_evidence -= spectrum.observations * log(unit);
    return combine(fit, rows, arena, unsettled);
}
