#include "family/linear/evidence.h"

#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "family/linear/logistic.h"

/* An update costs the cube of the columns, so past a limit every run keeps the first strength. For classes,
 * each of a few fits gives a quadratic to update on. */
enum { MOST_COLUMNS = 700, UPDATES = 15, CLASS_FITS = 3, CLASS_UPDATES = 4 };

/* Strengths are in units of the mean curvature, so a lone column keeps 1 / (1 + strength) of its effect. The
 * strongest leaves a little, so that a weaker ridge can bring any column back. */
static const double FIRST_STRENGTH = 0.03, WEAKEST = 1e-7, STRONGEST = 100;

/* Plain evidence keeps a third of the useless columns. So a run's first degree of freedom is charged extra,
 * by this times the logarithm of the number of runs, as the best of many useless ones looks better by about
 * that log. */
static const double CAUTION = 1.0 / 3;

static const double SETTLED_CHANGE = 0.02; /* in any run's degrees of freedom */
static const double ROUGH_TOLERANCE = 1e-4;

/* The loss as a quadratic: values' curvature values / 2 - values' pulls, for each output. */
typedef struct {
    const Problem *problem;
    const Runs *runs;
    double observations, mean_curvature;
    Matrix curvature, pulls;
    Matrix factor, values;
    double *strengths, *freedoms; /* by run */
    double *units, *inverse_diagonal;
} Evidence;

static size_t run_start(const Runs *runs, size_t run) {
    return run ? runs->ends[run - 1] : 1;
}

static void set_units(const Evidence *evidence) {
    const Runs *runs = evidence->runs;
    evidence->units[0] = 0;
    for (size_t run = 0; run < runs->count; run++)
        for (size_t column = run_start(runs, run); column < runs->ends[run]; column++)
            evidence->units[column] =
                sqrt(evidence->mean_curvature * evidence->strengths[run] * runs->shapes[column]);
}

/* Sets `values` and `inverse_diagonal` for the present units. */
static bool solve_penalised(const Evidence *evidence) {
    Matrix factor = evidence->factor;
    size_t width = factor.columns;
    memcpy(factor.values, evidence->curvature.values, width * width * sizeof(double));
    for (size_t column = 0; column < width; column++)
        matrix_column(factor, column)[column] += evidence->units[column] * evidence->units[column];
    if (!matrix_cholesky(factor))
        return false;
    memcpy(evidence->values.values, evidence->pulls.values, width * evidence->pulls.columns * sizeof(double));
    for (size_t output = 0; output < evidence->values.columns; output++) {
        triangle_solve_transposed(factor, matrix_column(evidence->values, output));
        triangle_solve(factor, matrix_column(evidence->values, output));
    }
    LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'U', 'N', (int)width, factor.values, (int)width);
    memset(evidence->inverse_diagonal, 0, width * sizeof(double));
    for (size_t column = 0; column < width; column++)
        for (size_t row = 0; row <= column; row++)
            evidence->inverse_diagonal[row] +=
                matrix_column(factor, column)[row] * matrix_column(factor, column)[row];
    return true;
}

static double run_freedom(const Evidence *evidence, size_t run) {
    double freedom = 0;
    for (size_t column = run_start(evidence->runs, run); column < evidence->runs->ends[run]; column++)
        freedom += 1 - evidence->units[column] * evidence->units[column] * evidence->inverse_diagonal[column];
    return fmax(freedom, 1e-12);
}

/* Twice the run's penalty. */
static double run_size(const Evidence *evidence, size_t run) {
    double size = 0;
    for (size_t output = 0; output < evidence->values.columns; output++)
        for (size_t column = run_start(evidence->runs, run); column < evidence->runs->ends[run]; column++) {
            double scaled = evidence->units[column] * matrix_column(evidence->values, output)[column];
            size += scaled * scaled;
        }
    return size;
}

/* What one degree of freedom would gain on pure noise. */
static double noise_level(const Evidence *evidence) {
    if (evidence->problem->task->data->classes)
        return fmax((double)evidence->values.columns - 1, 1) / evidence->observations;
    double unexplained =
        1 - vector_dot(evidence->values.values, evidence->pulls.values, evidence->values.rows);
    double left = evidence->observations - 1;
    for (size_t run = 0; run < evidence->runs->count; run++) {
        unexplained -= run_size(evidence, run);
        left -= run_freedom(evidence, run);
    }
    return fmax(unexplained, 1e-15) / fmax(left, 1);
}

/* At the likeliest strength, a run's penalty is what its degrees of freedom would gain on noise. */
static bool improve(const Evidence *evidence, size_t updates) {
    for (double change = INFINITY; updates-- > 0 && change > SETTLED_CHANGE && solve_penalised(evidence);) {
        if (!problem_continue(evidence->problem))
            return false;
        double noise = noise_level(evidence), extra = CAUTION * log((double)evidence->runs->count);
        change = 0;
        for (size_t run = 0; run < evidence->runs->count; run++) {
            double freedom = run_freedom(evidence, run);
            double charge = noise * (freedom + extra * fmin(freedom, 1));
            double strength = evidence->strengths[run] * charge / run_size(evidence, run);
            evidence->strengths[run] = CLAMP(strength, WEAKEST, STRONGEST);
            change = fmax(change, fabs(freedom - evidence->freedoms[run]));
            evidence->freedoms[run] = freedom;
        }
        set_units(evidence);
    }
    return true;
}

/* Laplace's approximation. Many classes share the mean of their blocks, so that one factor serves them all.
 */
static void approximate(const Evidence *evidence, const Logistic *logistic) {
    size_t width = evidence->pulls.rows, outputs = evidence->pulls.columns;
    memset(evidence->curvature.values, 0, width * width * sizeof(double));
    for (size_t output = 0; output < outputs; output++)
        vector_add(evidence->curvature.values, 1 / fmax((double)outputs - 1, 1),
                   logistic->blocks[output].curvature.values, width * width);
    matrix_multiply(evidence->curvature, matrix_of(logistic->point.values, width, outputs), evidence->pulls);
    vector_add(evidence->pulls.values, -1, logistic->point.gradient, width * outputs);
}

static bool improve_for_classes(Problem *problem, Evidence *evidence) {
    g_auto(Arena) arena = {0};
    size_t width = problem_width(problem), outputs = evidence->values.columns;
    if (!problem_batches(problem))
        return false;
    Logistic logistic = logistic_new(problem, problem->batches, &arena);
    evidence->curvature = matrix_new(&arena, width, width);
    evidence->pulls = matrix_new(&arena, width, outputs);
    if (arena.failed)
        return fail_memory(problem->error);
    logistic.tolerance = ROUGH_TOLERANCE;
    for (size_t fit = 0; fit < CLASS_FITS; fit++) {
        logistic_penalise(&logistic, 0, 1, evidence->units);
        if (!logistic_solve(&logistic, evidence->values.values) || !logistic_refresh(&logistic))
            return false;
        approximate(evidence, &logistic);
        if (!improve(evidence, CLASS_UPDATES))
            return false;
    }
    return true;
}

bool evidence_units(Problem *problem, const Runs *runs, double observations, double *units) {
    Arena *scratch = &problem->scratch;
    const Dataset *data = problem->task->data;
    size_t width = problem_width(problem), outputs = dataset_outputs(data);
    bool learnt = width <= MIN((size_t)MOST_COLUMNS, problem_widest(problem));
    Evidence evidence = {.problem = problem,
                         .runs = runs,
                         .observations = observations,
                         .mean_curvature = data->classes ? 0.5 / (double)data->classes : 1,
                         .factor =
                             matrix_of(ARENA_NEW(scratch, double, learnt ? width *width : 0), width, width),
                         .values = matrix_new(scratch, width, outputs),
                         .strengths = ARENA_NEW(scratch, double, runs->count),
                         .freedoms = ARENA_ZEROED(scratch, double, runs->count),
                         .inverse_diagonal = ARENA_NEW(scratch, double, width)};
    evidence.units = units;
    if (!problem_continue(problem))
        return false;
    for (size_t run = 0; run < runs->count; run++)
        evidence.strengths[run] = fmax(FIRST_STRENGTH, (double)runs->count / observations);
    set_units(&evidence);
    if (!learnt || data->classes)
        return !learnt || improve_for_classes(problem, &evidence);
    if (!problem_sum(problem))
        return false;
    evidence.curvature = problem->gram;
    evidence.pulls = matrix_of(problem->cross, width, 1);
    return improve(&evidence, UPDATES);
}

double evidence_cost(Shape shape, bool classes) {
    if (shape.width > MOST_COLUMNS)
        return 0;
    Shape factoring = {.width = shape.width, .outputs = 1};
    return 2 * UPDATES * hessian_cost(factoring) +
           (classes ? CLASS_FITS * (2 * hessian_cost(shape) + 5 * pass_cost(shape)) : 0);
}
