#include "measure/importance.h"

#include <math.h>

/* Rises are summed by a few dozen runs of rows a fit, which is all that a standard error needs. */
enum { MOST_PROBE_ROWS = 1024, FEWEST_PROBE_ROWS = 128, RUNS = 32, MOST_FITS = 10, SIDES = 2 };

typedef struct {
    Lab *lab;
    Score *score;
    size_t fits, probe_rows;
    double *rises;   /* [side][feature][fit][run] */
    double *weights; /* [side][fit][run] */
} Shuffling;

/* A dataset of just the probe rows, in which one column at a time is swapped for a shuffled copy. */
typedef struct {
    Dataset data;
    Feature *features;
    Rows rows;
    size_t *run;
    double *predictions;
} Probe;

static bool draw_cut(void *self, size_t fit, Arena *arena, Resample *resample, fl_error *error) {
    const Shuffling *shuffling = self;
    const Lab *lab = shuffling->lab;
    return lab_resample(lab, lab->plan->cut_count - 1 - fit, shuffling->score->ladder->share, arena, resample,
                        error);
}

/* Runs end where the plan's blocks do, so that a group stays in one. */
static void probe_make(Probe *probe, const Lab *lab, Rows rows, Arena *arena) {
    const Dataset *data = lab->data;
    const Blocks *blocks = &lab->plan->blocks;
    *probe = (Probe){*data, arena_copy(arena, data->features, data->feature_count, sizeof(Feature)),
                     rows_range(0, rows.count, arena), ARENA_NEW(arena, size_t, rows.count),
                     ARENA_NEW(arena, double, rows.count *dataset_outputs(data))};
    probe->data.rows = rows.count;
    probe->data.features = probe->features;
    probe->data.target = rows_gather(rows, data->target, arena);
    probe->data.weights = rows_gather(rows, data->weights, arena);
    for (size_t feature = 0; !arena->failed && feature < data->feature_count; feature++)
        probe->features[feature].values = rows_gather(rows, data->features[feature].values, arena);
    for (size_t at = 0; !arena->failed && at < rows.count; at++) {
        bool same_block = at > 0 && rows.index[at] >= blocks->starts[0] &&
                          blocks_find(blocks, rows.index[at]) == blocks_find(blocks, rows.index[at - 1]);
        probe->run[at] = same_block ? probe->run[at - 1] : at * RUNS / rows.count;
    }
}

static bool probe_losses(const Probe *probe, Loss loss, Trial *trial, double *losses, fl_error *error) {
    Outcomes outcomes = {
        probe->data.target, probe->data.weights,           probe->predictions,
        probe->rows.count,  dataset_outputs(&probe->data), fitted_decider(&trial->fitted, 0)};
    return fitted_predict(&trial->fitted, &probe->data, probe->rows, probe->predictions, trial->worker,
                          error) &&
           row_losses(loss, &outcomes, losses, error);
}

static bool shuffle_columns(const Shuffling *shuffling, Trial *trial, size_t side, fl_error *error) {
    const Lab *lab = shuffling->lab;
    size_t features = lab->data->feature_count;
    g_auto(Arena) arena = {0};
    Rows rows =
        rows_thinned(side ? trial->resample.fit : trial->resample.score, shuffling->probe_rows, &arena);
    Probe probe;
    probe_make(&probe, lab, rows, &arena);
    double *before = ARENA_NEW(&arena, double, rows.count), *after = ARENA_NEW(&arena, double, rows.count);
    double *shuffled = ARENA_NEW(&arena, double, rows.count);
    if (arena.failed)
        return fail_memory(error);
    if (!probe_losses(&probe, lab->metric->loss, trial, before, error))
        return false;
    for (size_t at = 0; at < rows.count; at++)
        shuffling->weights[(side * shuffling->fits + trial->index) * RUNS + probe.run[at]] +=
            dataset_weight(&probe.data, at);
    Random random = random_stream(trial->resample.key, side);
    for (size_t feature = 0; feature < features; feature++) {
        /* Values come from the fitting rows, which works even when one row is held out. */
        const double *values = probe.features[feature].values;
        for (size_t at = 0; at < rows.count; at++)
            shuffled[at] = lab->data->features[feature].values[trial->resample.fit.index[random_below(
                &random, (uint32_t)trial->resample.fit.count)]];
        probe.features[feature].values = shuffled;
        if (!probe_losses(&probe, lab->metric->loss, trial, after, error))
            return false;
        probe.features[feature].values = values;
        double *rises =
            shuffling->rises + ((side * features + feature) * shuffling->fits + trial->index) * RUNS;
        for (size_t at = 0; at < rows.count; at++)
            rises[probe.run[at]] += dataset_weight(&probe.data, at) * (after[at] - before[at]);
    }
    return true;
}

static bool shuffle_both_sides(void *self, Trial *trial, fl_error *error) {
    return shuffle_columns(self, trial, 0, error) && shuffle_columns(self, trial, 1, error);
}

static bool merge_rises(void *self, fl_error *error) {
    const Shuffling *shuffling = self;
    Arena *arena = &shuffling->lab->arena;
    size_t features = shuffling->lab->data->feature_count, runs = shuffling->fits * RUNS;
    Estimate *estimates = ARENA_NEW(arena, Estimate, SIDES * features);
    if (!estimates)
        return fail_memory(error);
    for (size_t i = 0; i < SIDES * features; i++)
        estimates[i] =
            block_estimate(shuffling->rises + i * runs, NULL, shuffling->weights + i / features * runs, runs);
    shuffling->score->importance =
        arena_copy(arena, &(Importance){estimates, estimates + features}, 1, sizeof(Importance));
    return !arena->failed || fail_memory(error);
}

static double fit_cost(const Lab *lab, const Score *score, size_t probe_rows) {
    FitSize size = lab_fit_size(lab, score->ladder->share);
    size_t probed =
        MIN(probe_rows, size.fit_rows) + MIN(probe_rows, lab->plan->scored / lab->plan->cut_count);
    size.scored_rows = probed * (lab->data->feature_count + 1);
    return score->model.family->cost(&size, &score->model.rung, 1);
}

void importance_queue(Lab *lab, Score *score, double budget) {
    const Plan *plan = lab->plan;
    size_t features = lab->data->feature_count, probe_rows = MOST_PROBE_ROWS;
    double allowed = fit_cost(lab, score, 0) + budget;
    while (probe_rows > FEWEST_PROBE_ROWS && fit_cost(lab, score, probe_rows) > allowed)
        probe_rows /= 2;
    double cost = fit_cost(lab, score, probe_rows);
    if (features < 2 || score->model.family->option_count == 0 || cost > allowed + 2 * budget)
        return;
    /* One round of the folds: a repeat would count the same rows as new evidence. */
    size_t most = MIN(plan->cut_count / plan->options.repeats,
                      plan->options.kind == SPLIT_LEAVE_OUT ? 10 * (size_t)MOST_FITS : MOST_FITS);
    size_t fits = (size_t)CLAMP(budget / cost, 1, (double)most);
    Shuffling shuffling = {lab,
                           score,
                           fits,
                           probe_rows,
                           ARENA_ZEROED(&lab->arena, double, SIDES *features *fits *RUNS),
                           ARENA_ZEROED(&lab->arena, double, SIDES *fits *RUNS)};
    void *self = arena_copy(&lab->arena, &shuffling, 1, sizeof shuffling);
    lab_queue(lab, (Batch){model_strand(&score->model), fits, cost, self, draw_cut, shuffle_both_sides,
                           merge_rises});
}
