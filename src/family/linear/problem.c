#include "family/linear/problem.h"

#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "base/random.h"

enum { QR_PANEL = 16, GLANCED_ROWS = 4096 };

/* Of outputs times columns squared: 256 MB for each of a solver's two matrices. */
static const double MOST_CELLS = 1 << 25;

static void find_spreads(Problem *problem) {
    const FitTask *task = problem->task;
    const Spread *shared = problem->moments.spreads;
    for (size_t index = 0; index < task->data->feature_count; index++) {
        const Feature *feature = &task->data->features[index];
        if (!feature->levels)
            problem->spreads[index] =
                shared ? *shared++ : spread_of_rows(feature->values, task->rows, task->weights);
    }
    problem->target = shared ? *shared : spread_of_rows(task->data->target, task->rows, task->weights);
}

bool problem_start(Problem *problem, const FitTask *task, Arena *arena, fl_error *error) {
    problem->task = task;
    problem->error = error;
    problem->moments = moments_of_task(task, &problem->scratch);
    problem->spreads = ARENA_NEW(&problem->scratch, Spread, task->data->feature_count);
    if (!problem_continue(problem))
        return false;
    find_spreads(problem);
    Design design;
    if (!design_learn(task->data, task->rows, task->weights, problem->spreads, arena, &design, error))
        return false;
    problem->basis = basis_plain(design);
    return true;
}

bool problem_glance(Problem *problem, const FitSize *size) {
    Arena *scratch = &problem->scratch;
    FitTask *task = ARENA_NEW(scratch, FitTask, 1);
    fl_error *error = ARENA_NEW(scratch, fl_error, 1);
    double *weights = ARENA_NEW(scratch, double, GLANCED_ROWS);
    FitTask sample = task_sample(&(FitTask){.data = size->data, .rows = size->rows}, GLANCED_ROWS, scratch);
    if (scratch->failed || !sample.rows.index)
        return false;
    for (size_t i = 0; size->data->weights && i < sample.rows.count; i++)
        weights[i] = size->data->weights[sample.rows.index[i]];
    *task =
        (FitTask){.data = size->data, .rows = sample.rows, .weights = size->data->weights ? weights : NULL};
    return problem_start(problem, task, scratch, error);
}

void problem_clear(Problem *problem) {
    arena_clear(&problem->scratch);
}

size_t problem_widest(const Problem *problem) {
    return (size_t)sqrt(MOST_CELLS / (double)dataset_outputs(problem->task->data));
}

/* Whole weights that average no more than this are taken as counts of repeated rows. */
static const double MOST_REPEATS = 4;

double problem_observations(const Problem *problem) {
    const FitTask *task = problem->task;
    double total = problem->target.weight, squares = 0;
    bool counts = total <= MOST_REPEATS * (double)task->rows.count;
    for (size_t i = 0; task->weights && i < task->rows.count; i++) {
        counts &= task->weights[i] == floor(task->weights[i]);
        squares += (task->weights[i] / total) * (task->weights[i] / total);
    }
    return counts ? total : 1 / squares;
}

LinearModel *problem_model(const Problem *problem, Arena *arena) {
    const FitTask *task = problem->task;
    bool classes = task->data->classes;
    LinearModel model = {.basis = problem->basis,
                         .rung_count = task->rung_count,
                         .outputs = dataset_outputs(task->data),
                         .centre = classes ? 0 : problem->target.mean,
                         .unit = classes ? 1 : problem->target.deviation};
    model.values = ARENA_ZEROED(arena, double, (model.rung_count * model.outputs * problem_width(problem)));
    LinearModel *copy = arena_copy(arena, &model, 1, sizeof model);
    return !arena->failed || fail_memory(problem->error) ? copy : NULL;
}

static size_t batch_capacity(const Problem *problem) {
    return MIN(block_capacity(problem->basis.dense), problem->task->rows.count);
}

static Batch batch_new(Problem *problem, size_t capacity) {
    return (Batch){block_new(&problem->basis, capacity, &problem->scratch),
                   ARENA_NEW(&problem->scratch, double, capacity),
                   ARENA_NEW(&problem->scratch, double, capacity)};
}

/* Takes as many rows from `start` on as the batch has room for. */
static bool batch_fill(const Problem *problem, size_t start, Batch *batch) {
    if (!problem_continue(problem))
        return false;
    const FitTask *task = problem->task;
    Rows rows = {task->rows.index + start, MIN(batch->block.dense.stride, task->rows.count - start)};
    block_fill(&batch->block, &problem->basis, task->data, rows);
    double per_weight = (double)task->rows.count / problem->target.weight;
    double centre = task->data->classes ? 0 : problem->target.mean;
    double scale = task->data->classes ? 1 : spread_scale(problem->target);
    for (size_t i = 0; i < rows.count; i++)
        batch->weights[i] = task->weights ? task->weights[start + i] * per_weight : 1;
    for (size_t i = 0; i < rows.count; i++)
        batch->targets[i] = (task->data->target[rows.index[i]] * 0.5 - centre * 0.5) * scale * 2;
    return true;
}

bool problem_batches(Problem *problem) {
    Batches *batches = &problem->batches;
    if (batches->items)
        return true;
    size_t capacity = batch_capacity(problem), dense = problem->basis.dense;
    batches->count = (problem->task->rows.count + capacity - 1) / capacity;
    batches->items = ARENA_NEW(&problem->scratch, Batch, batches->count);
    /* One allocation, cut into pieces, gets huge pages. */
    Batch all = batch_new(problem, batches->count * capacity);
    if (!problem_continue(problem))
        return false;
    for (size_t index = 0, start = 0; index < batches->count; index++, start += capacity) {
        Block block = all.block;
        block.dense = matrix_of(block.dense.values + start * dense, capacity, dense);
        block.active += start * block.groups;
        block.active_count += start;
        batches->items[index] = (Batch){block, all.weights + start, all.targets + start};
        if (!batch_fill(problem, start, &batches->items[index]))
            return false;
    }
    return true;
}

bool problem_dense(Problem *problem, const double *units, Batch *batch, double **centres) {
    size_t rows = problem->task->rows.count, width = problem_width(problem);
    *batch = batch_new(problem, rows);
    *centres = ARENA_ZEROED(&problem->scratch, double, width);
    double *full = batch->block.groups ? ARENA_NEW(&problem->scratch, double, (rows * width)) : NULL;
    if (!batch_fill(problem, 0, batch))
        return false;
    if (full) {
        block_write_out(&batch->block, NULL, matrix_of(full, rows, width));
        batch->block = (Block){.dense = matrix_of(full, rows, width)};
    }
    for (size_t column = 1; column < width; column++) {
        double *values = matrix_column(batch->block.dense, column), scale = 1 / units[column];
        double centre = vector_dot(values, batch->weights, rows) / (double)rows;
        for (size_t row = 0; row < rows; row++)
            values[row] = (values[row] - centre) * scale;
        (*centres)[column] = centre;
    }
    return true;
}

/* The dense corner of the sums. The design has a column for each shared number that varies. */
static void take_shared_sums(Problem *problem) {
    Matrix correlations = problem->moments.correlations;
    const Spread *spreads = problem->moments.spreads;
    size_t target = correlations.columns - 1;
    problem->gram.values[0] = 1;
    problem->cross[0] = 0;
    for (size_t from = 0, column = 1; from < target; from++) {
        if (spread_scale(spreads[from]) == 0)
            continue;
        for (size_t earlier = 0, row = 1; earlier <= from; earlier++)
            if (spread_scale(spreads[earlier]) > 0)
                matrix_column(problem->gram, column)[row++] = matrix_column(correlations, from)[earlier];
        problem->cross[column++] = matrix_column(correlations, target)[from];
    }
}

static bool sum_rows(Problem *problem) {
    size_t rows = problem->task->rows.count, width = problem_width(problem),
           capacity = batch_capacity(problem);
    Batch batch = batch_new(problem, capacity);
    double *spare = ARENA_NEW(&problem->scratch, double, capacity * problem->basis.dense);
    for (size_t start = 0; start < rows; start += capacity) {
        if (!batch_fill(problem, start, &batch))
            return false;
        if (!problem->moments.spreads)
            block_add_dense_gram(&batch.block, problem->task->weights ? batch.weights : NULL, spare,
                                 problem->gram);
        block_add_sparse_gram(&batch.block, batch.weights, spare, problem->gram);
        for (size_t i = 0; i < batch.block.dense.rows; i++)
            batch.targets[i] *= batch.weights[i];
        block_add_cross(&batch.block, matrix_of(batch.targets, batch.block.dense.rows, 1),
                        matrix_of(problem->cross, width, 1));
    }
    vector_scale(problem->gram.values, 1 / (double)rows, width * width);
    vector_scale(problem->cross, 1 / (double)rows, width);
    return true;
}

bool problem_sum(Problem *problem) {
    if (problem->cross)
        return true;
    size_t width = problem_width(problem);
    problem->gram = matrix_zeroed(&problem->scratch, width, width);
    problem->cross = ARENA_ZEROED(&problem->scratch, double, width);
    bool all_shared = problem->moments.spreads && width == problem->basis.dense;
    if (!problem_continue(problem) || (!all_shared && !sum_rows(problem)))
        return false;
    if (problem->moments.spreads)
        take_shared_sums(problem);
    matrix_mirror(problem->gram);
    return true;
}

bool problem_triangle(Problem *problem, const uint32_t *places, Matrix *triangle) {
    size_t rows = problem->task->rows.count, size = problem_width(problem) + 1,
           capacity = batch_capacity(problem);
    size_t panel = MIN((size_t)QR_PANEL, size);
    Batch batch = batch_new(problem, capacity);
    Matrix full = matrix_new(&problem->scratch, capacity, size);
    double *work = ARENA_NEW(&problem->scratch, double, 2 * panel * size);
    *triangle = matrix_zeroed(&problem->scratch, size, size);
    for (size_t start = 0; start < rows; start += capacity) {
        if (!batch_fill(problem, start, &batch))
            return false;
        full.rows = batch.block.dense.rows;
        block_write_out(&batch.block, places, full);
        memcpy(matrix_column(full, size - 1), batch.targets, full.rows * sizeof(double));
        if (problem->task->weights)
            weigh_rows(full, batch.weights, full);
        LAPACKE_dtpqrt_work(LAPACK_COL_MAJOR, (int)full.rows, (int)size, 0, (int)panel, triangle->values,
                            (int)size, full.values, (int)capacity, work, (int)panel, work + panel * size);
    }
    vector_scale(triangle->values, 1 / sqrt((double)rows), size * size);
    return true;
}

FitTask task_sample(const FitTask *task, size_t most, Arena *arena) {
    FitTask sample = *task;
    if (task->rows.count <= most)
        return sample;
    uint32_t *index = ARENA_NEW(arena, uint32_t, most);
    double *weights = ARENA_NEW(arena, double, most);
    for (size_t i = 0; index && weights && i < most; i++) {
        size_t first = i * task->rows.count / most, end = (i + 1) * task->rows.count / most;
        size_t position = first + key_mix(0, i) % (end - first);
        index[i] = task->rows.index[position];
        weights[i] = task_weight(task, position);
    }
    sample.rows = (Rows){index, most};
    sample.weights = weights;
    sample.parts = 0;
    return sample;
}

void task_shares(const FitTask *task, double *shares) {
    double total = 0;
    for (size_t i = 0; i < task->rows.count; i++)
        total += shares[i] = task_weight(task, i);
    vector_scale(shares, 1 / total, task->rows.count);
}
