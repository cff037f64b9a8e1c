/* The lasso and the elastic net, each penalty starting from the one before. A wide table is solved on a
 * growing set of chosen columns, and every column is checked against the conditions for a minimum after each
 * solve. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/sort.h"
#include "family/linear/logistic.h"
#include "family/linear/path.h"

enum { FIRST_CAPACITY = 136, LEAST_INTAKE = 24 };

/* Columns within this share of the penalty are taken in early, which mostly saves a second check. The strong
 * rule of Tibshirani and others would take in far more on a coarse ladder. */
static const double NEAR_ENTRY = 0.9;

static Quadratic new_quadratic(size_t capacity, Arena *arena) {
    Penalty penalty = {ARENA_ZEROED(arena, double, capacity), ARENA_ZEROED(arena, double, capacity)};
    return quadratic_new(capacity, penalty, arena);
}

static bool minimise(const Path *path, size_t rung, Quadratic *quadratic, double *values, double *slope) {
    if (quadratic->penalty.ridge[0] != path->ridge[rung])
        quadratic_forget(quadratic);
    for (size_t i = 0; i < quadratic->curvature.columns; i++) {
        quadratic->penalty.lasso[i] = path->lasso[rung];
        quadratic->penalty.ridge[i] = path->ridge[rung];
    }
    return quadratic_minimise(quadratic, values, slope, path->problem->task->worker, path->problem->error);
}

bool path_lasso_numbers(const Path *path) {
    Problem *problem = path->problem;
    size_t size = problem_width(problem) - 1;
    Quadratic quadratic = new_quadratic(size, &problem->scratch);
    double *values = ARENA_ZEROED(&problem->scratch, double, size);
    double *slope = ARENA_NEW(&problem->scratch, double, size);
    if (!problem_continue(problem) || !problem_sum(problem))
        return false;
    path_standard_sums(path, quadratic.curvature, slope);
    vector_scale(slope, -1, size);
    for (size_t rung = 0; rung < path->model->rung_count; rung++) {
        if (!minimise(path, rung, &quadratic, values, slope))
            return false;
        memcpy(model_rung(path->model, rung).values + 1, values, size * sizeof *values);
    }
    path_restore(path, problem->gram.values);
    return true;
}

/* The chosen columns are the first of `all`, intercept included: choosing one swaps it forward. */
typedef struct {
    const Path *path;
    Batch all;
    size_t chosen, solved; /* `values` has `solved` entries an output */
    uint32_t *origins;     /* of each column in the basis */
    double *values;
    Matrix residuals; /* [output][row], weighted */
    double *earlier;  /* the residuals before */
    double *pulls;    /* the largest gradient of each column not chosen; if small, only a bound on it */
    double *spare;
    Quadratic quadratic; /* for numbers */
} Screen;

/* The residuals mostly shrink from one solve to the next. Returns by what factor, and sets `drift` to the
 * most that the rest of their change can add to the pull of a standardised column. */
static double compare_residuals(Screen *screen, double *drift) {
    size_t rows = screen->residuals.rows, size = rows * screen->residuals.columns;
    double before = vector_dot(screen->earlier, screen->earlier, size), largest = 0;
    double factor =
        before > 0 ? fabs(vector_dot(screen->earlier, screen->residuals.values, size)) / before : 0;
    vector_scale(screen->earlier, -factor, size);
    vector_add(screen->earlier, 1, screen->residuals.values, size);
    for (const double *change = screen->earlier; change < screen->earlier + size; change += rows) {
        double squares = 0;
        for (size_t row = 0; row < rows; row++)
            squares += change[row] * change[row] / fmax(screen->all.weights[row], DBL_MIN);
        largest = fmax(largest, squares);
    }
    memcpy(screen->earlier, screen->residuals.values, size * sizeof(double));
    *drift = sqrt(largest / (double)rows);
    return factor;
}

/* Reading the columns is what a wide lasso costs, so one is read only if its bound passes the threshold. */
static void measure_pulls(Screen *screen, double threshold) {
    Matrix dense = screen->all.block.dense, residuals = screen->residuals;
    double drift = 0, factor = compare_residuals(screen, &drift);
    for (size_t column = screen->chosen; column < dense.columns; column++) {
        double *pull = &screen->pulls[column];
        *pull = *pull * factor + drift;
        if (*pull <= threshold)
            continue;
        *pull = 0;
        for (size_t output = 0; output < residuals.columns; output++) {
            double sum =
                vector_dot(matrix_column(dense, column), matrix_column(residuals, output), dense.rows);
            *pull = MAX(*pull, fabs(sum) / (double)dense.rows);
        }
    }
}

static size_t list_pulls_above(const Screen *screen, double threshold) {
    size_t count = 0;
    for (size_t column = screen->chosen; column < screen->all.block.dense.columns; column++)
        if (screen->pulls[column] > threshold)
            screen->spare[count++] = screen->pulls[column];
    return count;
}

static void choose(Screen *screen, size_t column) {
    Matrix dense = screen->all.block.dense;
    size_t place = screen->chosen++;
    uint32_t origin = screen->origins[column];
    screen->origins[column] = screen->origins[place];
    screen->origins[place] = origin;
    screen->pulls[column] = screen->pulls[place];
    for (size_t row = 0; row < dense.rows; row++) {
        double value = matrix_column(dense, column)[row];
        matrix_column(dense, column)[row] = matrix_column(dense, place)[row];
        matrix_column(dense, place)[row] = value;
    }
}

/* Takes only the strongest, as the pull of most others fades once those are in the model. */
static void choose_near_entry(Screen *screen, double lasso) {
    size_t count = list_pulls_above(screen, NEAR_ENTRY * lasso),
           intake = MIN(count, LEAST_INTAKE + screen->chosen / 4);
    if (count == 0)
        return;
    sort_doubles(screen->spare, count);
    for (size_t column = screen->chosen; column < screen->all.block.dense.columns; column++)
        if (screen->pulls[column] >= screen->spare[count - intake])
            choose(screen, column);
}

/* Extends the curvature to the newly chosen columns, in a larger quadratic if need be. */
static bool extend_curvature(Screen *screen, size_t known, size_t size) {
    Problem *problem = screen->path->problem;
    Matrix dense = screen->all.block.dense;
    g_auto(Arena) arena = {0};
    if (size >= screen->quadratic.curvature.stride) {
        screen->quadratic = new_quadratic(size + size / 2 + FIRST_CAPACITY, &problem->scratch);
        known = 0;
    }
    Matrix added = matrix_new(&arena, dense.rows, size - known);
    if (arena.failed || problem->scratch.failed)
        return fail_memory(problem->error);
    Matrix *curvature = &screen->quadratic.curvature;
    curvature->rows = curvature->columns = size;
    for (size_t column = known; column < size; column++) {
        memset(matrix_column(*curvature, column), 0, size * sizeof(double));
        for (size_t row = 0; row < dense.rows; row++)
            matrix_column(added, column - known)[row] =
                matrix_column(dense, 1 + column)[row] * screen->all.weights[row] / (double)dense.rows;
    }
    matrix_add_cross(matrix_part(dense, 0, 1, dense.rows, size), added,
                     matrix_part(*curvature, 0, known, size, size - known));
    for (size_t column = known; column < size; column++)
        for (size_t row = 0; row < column; row++)
            matrix_column(*curvature, row)[column] = matrix_column(*curvature, column)[row];
    return true;
}

/* Columns and target are centred, so the intercept stays at zero and out of the quadratic. */
static bool solve_numbers(Screen *screen, size_t rung) {
    size_t size = screen->chosen - 1, rows = screen->residuals.rows;
    Matrix columns = matrix_part(screen->all.block.dense, 0, 1, rows, size);
    double *values = screen->values + 1, *slope = memset(screen->spare, 0, size * sizeof(double));
    matrix_add_cross(columns, screen->residuals, matrix_of(slope, size, 1));
    vector_scale(slope, 1 / (double)rows, size);
    if (!extend_curvature(screen, screen->solved - 1, size) ||
        !minimise(screen->path, rung, &screen->quadratic, values, slope))
        return false;
    matrix_multiply(columns, matrix_of(values, size, 1), screen->residuals);
    for (size_t row = 0; row < rows; row++)
        screen->residuals.values[row] =
            screen->all.weights[row] * (screen->residuals.values[row] - screen->all.targets[row]);
    return true;
}

static bool solve_classes(Screen *screen, size_t rung) {
    const Path *path = screen->path;
    size_t outputs = screen->residuals.columns;
    g_auto(Arena) arena = {0};
    Batch batch = screen->all;
    batch.block.dense.columns = screen->chosen;
    Logistic logistic = logistic_new(path->problem, (Batches){&batch, 1}, &arena);
    if (arena.failed)
        return fail_memory(path->problem->error);
    for (size_t output = 0; screen->solved > 1 && output < outputs; output++)
        memcpy(logistic.point.values + output * screen->chosen, screen->values + output * screen->solved,
               screen->solved * sizeof(double));
    logistic_penalise(&logistic, path->lasso[rung], path->ridge[rung], NULL);
    if (!logistic_solve(&logistic, screen->values))
        return false;
    memcpy(screen->residuals.values, logistic.likelihood.residuals,
           screen->residuals.rows * outputs * sizeof(double));
    return true;
}

static bool solve_chosen(Screen *screen, size_t rung) {
    const Problem *problem = screen->path->problem;
    if (!problem_continue(problem) ||
        !(problem->task->data->classes ? solve_classes : solve_numbers)(screen, rung))
        return false;
    screen->solved = screen->chosen;
    size_t next = MIN(rung + 1, screen->path->model->rung_count - 1);
    measure_pulls(screen, NEAR_ENTRY * screen->path->lasso[next]);
    return true;
}

static bool solve_rungs(Screen *screen) {
    const Path *path = screen->path;
    if (!solve_chosen(screen, 0))
        return false;
    for (size_t rung = 0; rung < path->model->rung_count; rung++) {
        do {
            choose_near_entry(screen, path->lasso[rung]);
            if (!path_has_room(path, screen->chosen, rung))
                return true;
            if (!solve_chosen(screen, rung))
                return false;
        } while (list_pulls_above(screen, path->lasso[rung] + LEAST_EXCESS) > 0);
        Matrix values = model_rung(path->model, rung);
        for (size_t output = 0; output < values.columns; output++)
            for (size_t i = 0; i < screen->chosen; i++)
                matrix_column(values, output)[screen->origins[i]] =
                    screen->values[output * screen->chosen + i];
    }
    return true;
}

bool path_wide_lasso(const Path *path) {
    Arena *scratch = &path->problem->scratch;
    size_t rows = path->problem->task->rows.count, width = problem_width(path->problem);
    size_t outputs = path->model->outputs;
    Screen screen = {.path = path,
                     .chosen = 1,
                     .solved = 1,
                     .origins = ARENA_NEW(scratch, uint32_t, width),
                     .values = ARENA_ZEROED(scratch, double, (width * outputs)),
                     .residuals = matrix_zeroed(scratch, rows, outputs),
                     .earlier = ARENA_ZEROED(scratch, double, (rows * outputs)),
                     .pulls = ARENA_ZEROED(scratch, double, width),
                     .spare = ARENA_NEW(scratch, double, width)};
    double *centres = NULL;
    if (!problem_dense(path->problem, path->units, &screen.all, &centres))
        return false;
    for (uint32_t column = 0; column < width; column++)
        screen.origins[column] = column;
    if (!solve_rungs(&screen))
        return false;
    path_restore(path, centres);
    return true;
}
