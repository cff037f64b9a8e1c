#include "measure/tally.h"

#include <string.h>

#include "base/vector.h"

VECTORISED static double weighted_sum(const double *values, const double *weights, size_t count) {
    double sum = 0;
    if (weights) {
#pragma omp simd reduction(+ : sum)
        for (size_t i = 0; i < count; i++)
            sum += values[i] * weights[i];
    } else {
#pragma omp simd reduction(+ : sum)
        for (size_t i = 0; i < count; i++)
            sum += values[i];
    }
    return sum;
}

/* Without blocks, all the rows are one run. Returns the position at which each run ends. */
static const size_t *find_runs(Tally *tally, const Blocks *blocks, Rows rows, Arena *arena) {
    size_t most = blocks ? MIN(blocks->count, rows.count) : 1;
    size_t *ends = ARENA_NEW(arena, size_t, most);
    tally->run_block = ARENA_ZEROED(arena, uint32_t, most);
    for (size_t at = 0; !arena->failed && at < rows.count; ends[tally->run_count++] = at) {
        size_t block = blocks ? blocks_find(blocks, rows.index[at]) : 0;
        tally->run_block[tally->run_count] = (uint32_t)block;
        at = blocks ? at : rows.count;
        while (at < rows.count && rows.index[at] < blocks->starts[block + 1])
            at++;
    }
    return ends;
}

/* Some of the rows, with what scoring them needs. */
typedef struct {
    size_t first, first_run;
    const size_t *run_ends;
    Outcomes outcomes;
    double *losses;
} Chunk;

static bool tally_rung(Tally *tally, Loss loss, const Chunk *chunk, size_t rung, fl_error *error) {
    Outcomes outcomes = chunk->outcomes;
    const double *weights = outcomes.weights;
    outcomes.predictions += rung * outcomes.outputs * outcomes.rows;
    if (!row_losses(loss, &outcomes, chunk->losses, error))
        return false;
    double total = 0;
    for (size_t at = 0, run = chunk->first_run; at < outcomes.rows; run++) {
        size_t end = MIN(chunk->run_ends[run] - chunk->first, outcomes.rows);
        double sum = weighted_sum(chunk->losses + at, weights ? weights + at : NULL, end - at);
        tally->run_loss[rung * tally->run_count + run] += sum;
        total += sum;
        at = end;
    }
    tally->loss[rung] += total;
    if (loss != LOSS_SQUARED && !row_losses(LOSS_SQUARED, &outcomes, chunk->losses, error))
        return false;
    tally->squared[rung] +=
        loss == LOSS_SQUARED ? total : weighted_sum(chunk->losses, weights, outcomes.rows);
    return true;
}

/* Chunks are sized so that the predictions of all rungs stay in the second-level cache. */
static size_t chunk_rows(Loss loss, size_t series, size_t rows) {
    enum { CACHED_NUMBERS = 32768, FEWEST = 256 };
    return loss == LOSS_RANK ? rows
                             : MIN(CLAMP(CACHED_NUMBERS / series / 32 * 32, FEWEST, PREDICT_BLOCK), rows);
}

bool tally_rows(Tally *tally, const TallyRequest *request, const Fitted *fitted, Rows rows, Arena *arena,
                Worker *worker, fl_error *error) {
    const Dataset *data = request->data;
    size_t rungs = fitted->rung_count, outputs = dataset_outputs(data), series = rungs * outputs;
    size_t step = chunk_rows(request->loss, series, rows.count);
    g_auto(Arena) scratch = {0};
    *tally =
        (Tally){.loss = ARENA_ZEROED(arena, double, rungs), .squared = ARENA_ZEROED(arena, double, rungs)};
    Chunk chunk = {.run_ends = find_runs(tally, request->blocks, rows, arena),
                   .losses = ARENA_NEW(&scratch, double, step)};
    tally->run_loss = ARENA_ZEROED(arena, double, rungs * tally->run_count);
    double *predictions = ARENA_NEW(&scratch, double, series *step);
    const double *target = rows_gather(rows, data->target, &scratch),
                 *weights = rows_gather(rows, data->weights, &scratch);
    if (arena->failed || scratch.failed)
        return fail_memory(error);
    tally->weight = weights ? weighted_sum(weights, NULL, rows.count) : (double)rows.count;
    for (; chunk.first < rows.count; chunk.first += step) {
        Rows some = rows_slice(rows, chunk.first, step);
        while (chunk.run_ends[chunk.first_run] <= chunk.first)
            chunk.first_run++;
        chunk.outcomes = (Outcomes){target + chunk.first, weights ? weights + chunk.first : NULL, predictions,
                                    some.count, outputs};
        if (!fitted_predict(fitted, data, some, predictions, worker, error))
            return false;
        for (size_t i = 0; request->keep && i < series; i++)
            memcpy(request->keep + i * request->keep_stride + chunk.first, predictions + i * some.count,
                   some.count * sizeof(double));
        for (size_t rung = 0; rung < rungs; rung++) {
            chunk.outcomes.decider = fitted_decider(fitted, rung);
            if (!tally_rung(tally, request->loss, &chunk, rung, error))
                return false;
        }
    }
    return true;
}

/* Summing around one of the values makes the variance of a constant exactly 0, which callers test for. */
double target_variance(const Dataset *data, Rows rows) {
    double origin = rows.count ? data->target[rows.index[0]] : 0, weight = 0, sum = 0, squares = 0;
    for (size_t at = 0; at < rows.count; at++) {
        weight += dataset_weight(data, rows.index[at]);
        sum += dataset_weight(data, rows.index[at]) * (data->target[rows.index[at]] - origin);
    }
    for (size_t at = 0; at < rows.count; at++) {
        double deviation = data->target[rows.index[at]] - origin - sum / weight;
        squares += dataset_weight(data, rows.index[at]) * deviation * deviation;
    }
    return squares / weight;
}

/* Shuffled folds score every row equally often; time-ordered ones score all from the first of them on. */
double scored_variance(const Dataset *data, const Plan *plan) {
    Rows scored = plan->cuts[0].score;
    if (plan->cut_count > 1)
        scored = rows_slice(plan->pool, plan->ties.time ? scored.index[0] : 0, SIZE_MAX);
    return target_variance(data, scored);
}

const double *cut_losses(const Dataset *data, const Plan *plan, size_t cut, const double *held_out, Loss loss,
                         Decider decider, Arena *arena, fl_error *error) {
    Rows rows = plan->cuts[cut].score;
    size_t outputs = dataset_outputs(data);
    double *predictions = ARENA_NEW(arena, double, outputs *rows.count),
           *losses = ARENA_NEW(arena, double, rows.count);
    Outcomes outcomes = {rows_gather(rows, data->target, arena),
                         rows_gather(rows, data->weights, arena),
                         predictions,
                         rows.count,
                         outputs,
                         decider};
    for (size_t output = 0; !arena->failed && output < outputs; output++)
        memcpy(predictions + output * rows.count, held_out + output * plan->scored + plan->cuts[cut].offset,
               rows.count * sizeof(double));
    return (!arena->failed || fail_memory(error)) && row_losses(loss, &outcomes, losses, error) ? losses
                                                                                                : NULL;
}
