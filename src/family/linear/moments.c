#include "base/fused.h"

#include "family/linear/moments.h"

#include <math.h>

#include "base/vector.h"
#include "family/linear/block.h"

/* Merging costs the square of the columns a block, so blocks are longer here than elsewhere. */
enum { BLOCK_ROWS = 520, MOST_COLUMNS = 1024 };

/* A job takes the same slice of every part, in step. Parts interleave, so each cache line is then fetched
 * once. */
enum { MOST_SLICES = 8, LEAST_SLICE_ROWS = 256 };

typedef struct {
    size_t slice_count;
    Moments *slices; /* [part][slice]; without `spreads` where a number is missing */
} Shared;

typedef struct {
    const Dataset *data;
    const Rows *parts;
    size_t part_count;
    const double **columns;
    size_t column_count;
    Shared *shared;
} Sharing;

static Moments moments_new(size_t columns, Arena *arena) {
    return (Moments){ARENA_ZEROED(arena, Spread, columns), matrix_zeroed(arena, columns, columns)};
}

/* The merged covariance is that within each side plus that between their means. */
VECTORISED static void moments_merge(Moments *into, const Moments *from) {
    double own[MOST_COLUMNS], other[MOST_COLUMNS], between[MOST_COLUMNS];
    for (size_t column = 0; from->spreads[0].weight > 0 && column < into->correlations.columns; column++) {
        Spread left = into->spreads[column], right = from->spreads[column],
               merged = spread_merge(left, right);
        double left_root = sqrt(left.weight / merged.weight), right_root = sqrt(right.weight / merged.weight);
        double scale = spread_scale(merged);
        own[column] = left_root * left.deviation * scale;
        other[column] = right_root * right.deviation * scale;
        between[column] = left_root * right_root * (right.mean / 2 - left.mean / 2) * scale * 2;
        into->spreads[column] = merged;
        double *sums = matrix_column(into->correlations, column);
        const double *added = matrix_column(from->correlations, column);
        for (size_t row = 0; row <= column; row++)
            sums[row] = own[row] * own[column] * sums[row] + other[row] * other[column] * added[row] +
                        between[row] * between[column];
    }
}

/* Scales the values so that the products of two such columns sum to their correlation. */
VECTORISED static void normalise(double *values, size_t count, Spread spread) {
    double scale = spread_scale(spread), share = 2 / sqrt(spread.weight);
    for (size_t i = 0; i < count; i++)
        values[i] = (values[i] * 0.5 - spread.mean * 0.5) * scale * share;
}

/* False if a number is missing. `spare` has room for one more column than there are. */
static bool measure_block(const Sharing *sharing, Rows rows, double *spare, Moments *moments) {
    Matrix block = matrix_of(spare + rows.count, rows.count, sharing->column_count);
    double *weights = sharing->data->weights ? spare : NULL;
    for (size_t i = 0; weights && i < rows.count; i++)
        weights[i] = sharing->data->weights[rows.index[i]];
    for (size_t column = 0; column < block.columns; column++) {
        double *values = matrix_column(block, column);
        for (size_t i = 0; i < rows.count; i++)
            values[i] = sharing->columns[column][rows.index[i]];
        moments->spreads[column] = spread_of(values, weights, rows.count);
        if (moments->spreads[column].missing_weight > 0)
            return false;
        normalise(values, rows.count, moments->spreads[column]);
        for (size_t row = 0; row <= column; row++)
            matrix_column(moments->correlations, column)[row] = 0;
    }
    if (weights)
        weigh_rows(block, weights, block);
    matrix_add_gram(block, moments->correlations);
    return true;
}

/* Empty past the end of the slice. */
static Rows block_of_slice(Rows part, size_t slice, size_t slice_count, size_t block) {
    size_t end = part.count * (slice + 1) / slice_count;
    size_t start = MIN(part.count * slice / slice_count + block * BLOCK_ROWS, end);
    return (Rows){part.index + start, MIN((size_t)BLOCK_ROWS, end - start)};
}

static bool measure_slice(void *context, size_t slice, Worker *worker, fl_error *error) {
    const Sharing *sharing = context;
    size_t slice_count = sharing->shared->slice_count;
    g_auto(Arena) scratch = {0};
    double *spare = ARENA_NEW(&scratch, double, (BLOCK_ROWS * (sharing->column_count + 1)));
    Moments measured = moments_new(sharing->column_count, &scratch);
    if (scratch.failed)
        return fail_memory(error);
    for (size_t block = 0, busy = 1; busy; block++) {
        busy = 0;
        for (size_t part = 0; part < sharing->part_count; part++) {
            Moments *moments = &sharing->shared->slices[part * slice_count + slice];
            Rows rows = block_of_slice(sharing->parts[part], slice, slice_count, block);
            if (rows.count == 0 || !moments->spreads)
                continue;
            if (!worker_continue(worker, error))
                return false;
            if (measure_block(sharing, rows, spare, &measured))
                moments_merge(moments, &measured);
            else
                moments->spreads = NULL;
            busy++;
        }
    }
    return true;
}

static Shared *shared_new(size_t part_count, size_t slice_count, size_t columns, Arena *arena) {
    Shared shared = {slice_count, ARENA_NEW(arena, Moments, part_count * slice_count)};
    for (size_t i = 0; shared.slices && i < part_count * slice_count; i++)
        shared.slices[i] = moments_new(columns, arena);
    return arena_copy(arena, &shared, 1, sizeof shared);
}

bool moments_share(const Dataset *data, const Rows *parts, size_t part_count, const Crew *crew, Arena *arena,
                   const void **shared, fl_error *error) {
    *shared = NULL;
    const double *columns[MOST_COLUMNS];
    size_t count = 0, rows = 0;
    for (size_t feature = 0; feature < data->feature_count && count < MOST_COLUMNS; feature++)
        if (!data->features[feature].levels)
            columns[count++] = data->features[feature].values;
    for (size_t part = 0; part < part_count; part++)
        rows += parts[part].count;
    /* With fewer rows a part than columns, the moments would be larger than the rows that they sum up. */
    if (data->classes || count == 0 || count == MOST_COLUMNS || rows <= count * part_count)
        return true;
    columns[count++] = data->target;
    size_t slice_count = rows / part_count / MAX(count, (size_t)LEAST_SLICE_ROWS);
    slice_count = CLAMP(slice_count, 1, (size_t)MOST_SLICES);
    Sharing sharing = {data,    parts, part_count,
                       columns, count, shared_new(part_count, slice_count, count, arena)};
    if (arena->failed)
        return fail_memory(error);
    *shared = sharing.shared;
    return parallel_for(crew, slice_count, measure_slice, &sharing, error);
}

Moments moments_of_task(const FitTask *task, Arena *arena) {
    const Shared *shared = task->shared;
    if (!shared || !task->parts)
        return (Moments){0};
    Moments merged = moments_new(shared->slices[0].correlations.columns, arena);
    for (size_t i = 0; i < MOST_PARTS * shared->slice_count; i++) {
        if (!(task->parts >> (i / shared->slice_count) & 1))
            continue;
        if (arena->failed || !shared->slices[i].spreads)
            return (Moments){0};
        moments_merge(&merged, &shared->slices[i]);
    }
    return merged;
}
