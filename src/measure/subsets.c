#include "measure/subsets.h"

#include <math.h>

#include "split/choose.h"

enum { ALWAYS_ALL = 1000, MOST_ALL = 20000, SAMPLED = 200, PROBE_ROWS = 50 };

typedef struct {
    double *predictions;   /* [rung][output][probe row] */
    double **coefficients; /* a rung each, laid out as its score's */
    bool *solved;
} Subfit;

typedef struct {
    Lab *lab;
    const Bundle *bundle;
    Rows pool;
    Subsets shape;
    Subfit *fits;
} Subsetting;

static bool draw_subset(void *self, size_t index, Arena *arena, Resample *resample, fl_error *error) {
    const Subsetting *subsetting = self;
    Rows pool = subsetting->pool;
    size_t rows = subsetting->shape.rows;
    uint32_t *chosen = ARENA_NEW(arena, uint32_t, rows);
    if (!chosen)
        return fail_memory(error);
    Random random = random_stream(key_mix(subsetting->lab->plan->options.seed, rows), index);
    if (subsetting->shape.all)
        choice_at(pool.count, rows, index, chosen);
    /* Selection sampling (Knuth's Algorithm S) yields the rows in ascending order. */
    for (uint32_t at = 0, taken = 0; !subsetting->shape.all && taken < rows; at++)
        if (random_below(&random, (uint32_t)pool.count - at) < rows - taken)
            chosen[taken++] = at;
    for (size_t at = 0; at < rows; at++)
        chosen[at] = pool.index[chosen[at]];
    *resample = (Resample){.fit = {chosen, rows}, .key = random_bits(&random)};
    return true;
}

/* Terms come in the same order in every fit, but a subset may lack some. */
static double *aligned(const Coefficients *own, const Coefficients *reference, size_t outputs, Arena *arena) {
    double *values = ARENA_ZEROED(arena, double, outputs * reference->count);
    for (size_t term = 0, next = 0; values && term < own->count; term++)
        for (size_t tried = 0; tried < reference->count; tried++) {
            size_t at = (next + tried) % reference->count;
            if (strcmp(own->terms[term], reference->terms[at]) != 0)
                continue;
            for (size_t output = 0; output < outputs; output++)
                values[output * reference->count + at] = own->values[output * own->count + term];
            next = at + 1;
            break;
        }
    return values;
}

static bool record_subset(void *self, Trial *trial, fl_error *error) {
    const Subsetting *subsetting = self;
    const Dataset *data = subsetting->lab->data;
    const Fitted *fitted = &trial->fitted;
    Rows probe = subsetting->shape.probe;
    Subfit *fit = &subsetting->fits[trial->index];
    *fit = (Subfit){ARENA_NEW(trial->kept, double, fitted->rung_count *dataset_outputs(data) * probe.count),
                    ARENA_ZEROED(trial->kept, double *, fitted->rung_count),
                    ARENA_NEW(trial->kept, bool, fitted->rung_count)};
    for (size_t rung = 0; !trial->kept->failed && rung < fitted->rung_count; rung++) {
        const Coefficients *reference = &subsetting->bundle->scores[rung]->coefficients;
        Coefficients own;
        fit->solved[rung] = fitted_settled(fitted, rung);
        if (!fit->solved[rung] || reference->count == 0)
            continue;
        if (!fitted->family->coefficients(fitted->state, rung, data, trial->arena, &own, error))
            return false;
        fit->coefficients[rung] = aligned(&own, reference, dataset_outputs(data), trial->kept);
    }
    return trial->kept->failed ? fail_memory(error)
                               : fitted_predict(fitted, data, probe, fit->predictions, trial->worker, error);
}

static Moments moments_new(size_t count, Arena *arena) {
    return (Moments){ARENA_ZEROED(arena, double, count), ARENA_ZEROED(arena, double, count), count};
}

/* Welford's update, with the standard deviation kept ready. */
static void moments_add(Moments *moments, const double *values, size_t seen) {
    for (size_t i = 0; i < moments->count; i++) {
        double step = values[i] - moments->mean[i], count = (double)seen + 1;
        moments->mean[i] += step / count;
        moments->deviation[i] = hypot(moments->deviation[i], step / sqrt(count)) * sqrt((double)seen / count);
    }
}

static bool merge_subsets(void *self, fl_error *error) {
    const Subsetting *subsetting = self;
    Arena *arena = &subsetting->lab->arena;
    size_t outputs = dataset_outputs(subsetting->lab->data), size = outputs * subsetting->shape.probe.count;
    for (size_t rung = 0; rung < subsetting->bundle->strand.count; rung++) {
        Score *score = subsetting->bundle->scores[rung];
        Subsets subsets = subsetting->shape;
        subsets.coefficients = moments_new(outputs * score->coefficients.count, arena);
        subsets.curve = moments_new(size, arena);
        for (const Subfit *fit = subsetting->fits; !arena->failed && fit < subsetting->fits + subsets.tried;
             fit++)
            if (fit->solved[rung]) {
                moments_add(&subsets.coefficients, fit->coefficients[rung], subsets.solved);
                moments_add(&subsets.curve, fit->predictions + rung * size, subsets.solved++);
            }
        score->subsets = arena_copy(arena, &subsets, 1, sizeof subsets);
    }
    return !arena->failed || fail_memory(error);
}

bool subsets_queue(Lab *lab, const Bundle *bundle, size_t rows, double budget, fl_error *error) {
    Resample final;
    if (!plan_final(lab->plan, &lab->arena, &final, error))
        return false;
    if (rows >= final.fit.count)
        return fail(error,
                    "--subsets %zu needs more rows than that to choose from, and there are %zu; give a "
                    "smaller number",
                    rows, final.fit.count);
    FitSize size = {lab->data, final.fit, rows, PROBE_ROWS};
    double cost = bundle->strand.family->cost(&size, bundle->strand.rungs, bundle->strand.count);
    double choices = choice_count(final.fit.count, rows);
    bool all = choices <= ALWAYS_ALL || (choices <= MOST_ALL && choices * cost <= budget);
    Subsetting subsetting = {lab,
                             bundle,
                             final.fit,
                             {.rows = rows,
                              .tried = all ? (size_t)choices : SAMPLED,
                              .all = all,
                              .probe = rows_thinned(final.fit, PROBE_ROWS, &lab->arena)},
                             NULL};
    subsetting.fits = ARENA_NEW(&lab->arena, Subfit, subsetting.shape.tried);
    void *self = arena_copy(&lab->arena, &subsetting, 1, sizeof subsetting);
    lab_queue(lab, (Batch){bundle->strand, subsetting.shape.tried, cost, self, draw_subset, record_subset,
                           merge_subsets});
    return true;
}
