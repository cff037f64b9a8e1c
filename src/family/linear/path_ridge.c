/* Ridge regression for every penalty from one decomposition: of the Gram matrix of the columns, or of the
 * rows if those are fewer, or of the rows themselves where squaring them would lose too many digits. */
#include <float.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "family/linear/path.h"

/* A Gram matrix of this condition number, penalty included, still gives seven digits. */
static const double WORST_CONDITION = 1e9;

enum { LAPACK_PANEL = 64 }; /* columns of workspace that let LAPACK use its blocked code */

/* Q T Q' with T tridiagonal: all that a ladder needs of an eigendecomposition, at a fifth of the cost. */
typedef struct {
    Matrix reflectors;
    double *diagonal, *beside, *scales, *work;
    size_t work_size;
} Reduced;

static bool reduce(const Path *path, Matrix gram, Reduced *reduced) {
    Arena *scratch = &path->problem->scratch;
    size_t size = gram.columns,
           work_size = LAPACK_PANEL * (size + path->model->rung_count + LAPACK_PANEL + 1);
    *reduced = (Reduced){gram,
                         ARENA_NEW(scratch, double, size),
                         ARENA_ZEROED(scratch, double, size),
                         ARENA_NEW(scratch, double, size),
                         ARENA_NEW(scratch, double, work_size),
                         work_size};
    if (!problem_continue(path->problem))
        return false;
    LAPACKE_dsytrd_work(LAPACK_COL_MAJOR, 'U', (int)size, gram.values, (int)size, reduced->diagonal,
                        reduced->beside, reduced->scales, reduced->work, (int)work_size);
    return true;
}

static void rotate(const Reduced *reduced, char transpose, Matrix vectors) {
    LAPACKE_dormtr_work(LAPACK_COL_MAJOR, 'L', 'U', transpose, (int)vectors.rows, (int)vectors.columns,
                        reduced->reflectors.values, (int)vectors.rows, reduced->scales, vectors.values,
                        (int)vectors.stride, reduced->work, (int)reduced->work_size);
}

/* Divides `vector` by T + shift. False unless that is positive definite. */
static bool divide_shifted(const Reduced *reduced, double shift, double *vector) {
    size_t size = reduced->reflectors.columns;
    double *diagonal = reduced->work,
           *beside = memcpy(diagonal + size, reduced->beside, size * sizeof(double));
    for (size_t i = 0; i < size; i++)
        diagonal[i] = reduced->diagonal[i] + shift;
    return !LAPACKE_dptsv_work(LAPACK_COL_MAJOR, (int)size, vector != NULL, diagonal, beside, vector,
                               (int)size);
}

static bool is_well_conditioned(const Reduced *reduced, double penalty) {
    double largest = 0; /* within a factor of three of the largest eigenvalue */
    for (size_t i = 0; i < reduced->reflectors.columns; i++)
        largest = fmax(largest, reduced->diagonal[i]);
    return divide_shifted(reduced, penalty - largest / WORST_CONDITION, NULL);
}

/* Divides `right` by gram + penalty, a column of `out` for each penalty, unless *solved comes back false. */
static bool solve_gram(const Path *path, Matrix gram, double *right, Matrix out, bool *solved) {
    Reduced reduced;
    if (!reduce(path, gram, &reduced))
        return false;
    *solved = is_well_conditioned(&reduced, path->ridge[out.columns - 1]);
    if (!*solved)
        return true;
    rotate(&reduced, 'T', matrix_of(right, out.rows, 1));
    for (size_t rung = 0; rung < out.columns; rung++)
        divide_shifted(&reduced, path->ridge[rung],
                       memcpy(matrix_column(out, rung), right, out.rows * sizeof *right));
    rotate(&reduced, 'N', out);
    return true;
}

static bool check_lapack(const Path *path, lapack_int status) {
    if (status == LAPACK_WORK_MEMORY_ERROR)
        return fail_memory(path->problem->error);
    return !status ||
           fail(path->problem->error, "a linear fit did not converge; try leaving out extreme columns");
}

/* The stable route, by the singular values of `columns`, which it overwrites. */
static bool solve_rows(const Path *path, Matrix columns, const double *target, Matrix out) {
    Arena *scratch = &path->problem->scratch;
    size_t rank = MIN(columns.rows, columns.columns);
    Matrix left = matrix_new(scratch, columns.rows, rank);
    Matrix right = matrix_new(scratch, rank, columns.columns);
    Matrix shrunk = matrix_zeroed(scratch, rank, out.columns);
    double *singular = ARENA_NEW(scratch, double, rank);
    if (!problem_continue(path->problem) ||
        !check_lapack(path, LAPACKE_dgesdd(LAPACK_COL_MAJOR, 'S', (int)columns.rows, (int)columns.columns,
                                           columns.values, (int)columns.stride, singular, left.values,
                                           (int)left.rows, right.values, (int)rank)))
        return false;
    double noise = singular[0] * DBL_EPSILON * (double)(path->problem->task->rows.count + columns.columns);
    for (size_t i = 0; i < rank && singular[i] > noise; i++) {
        double along = vector_dot(matrix_column(left, i), target, left.rows);
        for (size_t rung = 0; rung < out.columns; rung++)
            matrix_column(shrunk, rung)[i] = along / (singular[i] + path->ridge[rung] / singular[i]);
    }
    matrix_add_cross(right, shrunk, out);
    return true;
}

/* The model's values without the intercepts: a column for each rung and output. */
static Matrix slopes_of(const Path *path) {
    size_t width = problem_width(path->problem);
    return (Matrix){path->model->values + 1, width - 1, path->model->rung_count * path->model->outputs,
                    width};
}

/* Without its first row and column, the triangle is that of the centred columns. */
static bool solve_triangle(const Path *path) {
    Matrix triangle;
    if (!problem_triangle(path->problem, NULL, &triangle))
        return false;
    size_t size = triangle.columns - 2;
    for (size_t column = 1; column <= size; column++)
        vector_scale(matrix_column(triangle, column), 1 / path->units[column], triangle.rows);
    return solve_rows(path, matrix_part(triangle, 1, 1, size, size), matrix_column(triangle, size + 1) + 1,
                      slopes_of(path));
}

static bool solve_tall(const Path *path) {
    Problem *problem = path->problem;
    size_t size = problem_width(problem) - 1;
    Matrix gram = matrix_new(&problem->scratch, size, size);
    double *cross = ARENA_NEW(&problem->scratch, double, size);
    if (!problem_continue(problem) || !problem_sum(problem))
        return false;
    path_standard_sums(path, gram, cross);
    bool solved = false;
    if (!solve_gram(path, gram, cross, slopes_of(path), &solved) || (!solved && !solve_triangle(path)))
        return false;
    path_restore(path, problem->gram.values);
    return true;
}

static Matrix without_intercept(const Batch *batch) {
    Matrix dense = batch->block.dense;
    return matrix_part(dense, 0, 1, dense.rows, dense.columns - 1);
}

/* The dual form: the values are X'(XX' + penalty)^-1 y. */
static bool solve_wide(const Path *path) {
    Arena *scratch = &path->problem->scratch;
    size_t rows = path->problem->task->rows.count, rungs = path->model->rung_count;
    Matrix kernel = matrix_new(scratch, rows, rows);
    Matrix duals = matrix_new(scratch, rows, rungs);
    Batch batch;
    double *centres = NULL;
    if (!problem_dense(path->problem, path->units, &batch, &centres))
        return false;
    Matrix columns = without_intercept(&batch), target = matrix_of(batch.targets, rows, 1);
    vector_scale(batch.weights, 1 / (double)rows, rows);
    weigh_rows(columns, batch.weights, columns);
    weigh_rows(target, batch.weights, target);
    matrix_kernel(columns, kernel);
    bool solved = false;
    if (!solve_gram(path, kernel, batch.targets, duals, &solved) ||
        (!solved && !solve_rows(path, columns, batch.targets, slopes_of(path))))
        return false;
    if (solved)
        matrix_add_cross(columns, duals, slopes_of(path));
    path_restore(path, centres);
    return true;
}

bool path_ridge_numbers(const Path *path) {
    return problem_is_wide(path->problem) ? solve_wide(path) : solve_tall(path);
}

/* Makes `scores` the principal components of the columns, largest last, with their sums of squares. Those
 * that are only rounding error become zero. */
static bool find_components(const Path *path, Matrix columns, Matrix scores, double *squares) {
    size_t rows = columns.rows;
    matrix_kernel(columns, scores);
    if (!check_lapack(
            path, LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'U', (int)rows, scores.values, (int)rows, squares)))
        return false;
    double noise = squares[rows - 1] * DBL_EPSILON * (double)rows;
    for (size_t i = 0; i < rows; i++) {
        vector_scale(matrix_column(scores, i), squares[i] > noise ? sqrt(squares[i]) : 0, rows);
        squares[i] = squares[i] > noise ? squares[i] : INFINITY;
    }
    return true;
}

/* A ridge does not mind a rotation of the columns, so it is fitted on their principal components, which are
 * no more than the rows (Hastie and Tibshirani 2004). */
bool path_wide_ridge_classes(const Path *path) {
    Arena *scratch = &path->problem->scratch;
    Matrix slopes = slopes_of(path);
    size_t rows = path->problem->task->rows.count, fits = slopes.columns;
    Matrix narrow = matrix_zeroed(scratch, rows, rows + 1);
    Matrix values = matrix_new(scratch, rows + 1, fits);
    Matrix duals = matrix_new(scratch, rows, fits);
    double *squares = ARENA_NEW(scratch, double, rows), *centres = NULL;
    Batch batch;
    if (!problem_dense(path->problem, path->units, &batch, &centres))
        return false;
    Matrix columns = without_intercept(&batch), scores = matrix_part(narrow, 0, 1, rows, rows);
    memcpy(narrow.values, batch.block.dense.values, rows * sizeof(double));
    batch.block.dense = narrow;
    if (!find_components(path, columns, scores, squares) ||
        !path_classes(path, (Batches){&batch, 1}, NULL, values.values))
        return false;
    for (size_t fit = 0; fit < fits; fit++) {
        matrix_column(slopes, fit)[-1] = matrix_column(values, fit)[0];
        for (size_t i = 0; i < rows; i++)
            matrix_column(values, fit)[1 + i] /= squares[i];
    }
    matrix_multiply(scores, matrix_part(values, 1, 0, rows, fits), duals);
    matrix_add_cross(columns, duals, slopes);
    path_restore(path, centres);
    return true;
}
