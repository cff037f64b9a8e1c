#include "measure/slices.h"

#include <math.h>

#include "measure/banding.h"
#include "measure/validate.h"

/* Errors are skewed, and a mean of fewer than this is not bell-shaped far out in the tail. */
enum { FEWEST_LEAN_ROWS = 25, FEWEST_MISTAKES = 5, MOST_MIXED_CLASSES = 64 };
static const double FALSE_ALARMS = 0.05;
static const double SMALLEST_LEAN =
    0.25; /* of the typical error: removing less gains under 6% in the slice */

/* Each scored row once, with its held-out predictions averaged over the repeats. */
typedef struct {
    const Lab *lab;
    Rows rows;
    double *predictions; /* [output][row] */
    uint32_t *block, *likeliest;
    uint8_t *band;
    double typical_error;
    double *sums, *weights; /* [band][block] */
    Slices *slices;
    Arena *arena;
} Search;

static void find_scored_rows(Search *search, const Score *score, Arena *arena) {
    size_t rows = search->lab->data->rows, count = 0;
    uint32_t *index = ARENA_NEW(arena, uint32_t, rows);
    search->predictions = held_out_means(search->lab, score, arena);
    for (uint32_t row = 0; search->predictions && row < rows; row++)
        if (!isnan(search->predictions[row]))
            index[count++] = row;
    search->rows = (Rows){index, count};
}

/* Keeps the strongest few. Neighbouring bands of one column tell one story, so only the strongest stays. */
static void offer(Slices *slices, Slice slice) {
    size_t at = 0;
    while (at < slices->count && !(slice.column && slices->found[at].column == slice.column &&
                                   slices->found[at].mix_up == slice.mix_up))
        at++;
    if (at == slices->count && at < MOST_SLICES)
        slices->found[slices->count++].strength = -INFINITY;
    at = MIN(at, (size_t)MOST_SLICES - 1);
    if (slices->found[at].strength >= slice.strength)
        return;
    for (; at > 0 && slices->found[at - 1].strength < slice.strength; at--)
        slices->found[at] = slices->found[at - 1];
    slices->found[at] = slice;
}

/* Bonferroni's correction, for both directions. */
static bool beyond_chance(const Search *search, Estimate estimate) {
    estimate.value = fabs(estimate.value);
    return 2 * estimate_chance(estimate) * (double)search->slices->examined < FALSE_ALARMS;
}

static void find_leans(const Search *search, const Banding *banding, size_t output) {
    const Dataset *data = search->lab->data;
    size_t blocks = search->lab->plan->blocks.count, rows[MOST_BANDS + 1] = {0};
    double actual[MOST_BANDS + 1] = {0}, weight[MOST_BANDS + 1] = {0},
                               expected_variance[MOST_BANDS + 1] = {0};
    memset(search->sums, 0, banding->count * blocks * sizeof(double));
    memset(search->weights, 0, banding->count * blocks * sizeof(double));
    for (size_t at = 0; at < search->rows.count; at++) {
        size_t row = search->rows.index[at], band = search->band[at];
        double own = dataset_weight(data, row), ideal = dataset_ideal(data, row, output);
        double prediction = search->predictions[output * data->rows + row];
        if (band == NO_BAND)
            continue;
        search->sums[band * blocks + search->block[at]] += own * (prediction - ideal);
        search->weights[band * blocks + search->block[at]] += own;
        expected_variance[band] += data->classes ? own * own * prediction * (1 - prediction) : 0;
        actual[band] += own * ideal;
        weight[band] += own;
        rows[band]++;
    }
    for (size_t band = 0; band < banding->count; band++) {
        if (rows[band] < FEWEST_LEAN_ROWS)
            continue;
        Estimate lean =
            block_estimate(search->sums + band * blocks, NULL, search->weights + band * blocks, blocks);
        /* A slice in which a rare class happens not to occur shows hardly any spread of its own. */
        lean.error = fmax(lean.error, sqrt(fmax(expected_variance[band], 0)) / weight[band]);
        if (fabs(lean.value) > SMALLEST_LEAN * search->typical_error && beyond_chance(search, lean))
            offer(search->slices, (Slice){.column = banding->feature->name,
                                          .where = banding_describe(banding, band, search->arena),
                                          .rows = rows[band],
                                          .class_id = data->classes == 2 ? 1 : output,
                                          .actual = actual[band] / weight[band],
                                          .predicted = actual[band] / weight[band] + lean.value,
                                          .strength = fabs(lean.value) / lean.error});
    }
}

/* Counts of rows overstate the evidence when groups or time tie them, by at most the rows in a block. */
static double independent_share(const Search *search) {
    return search->lab->plan->ties.unit ? (double)search->lab->scored_blocks / (double)search->rows.count : 1;
}

/* The likelihood-ratio deviate for `some` of `many` when the chance of each is `rate`. */
static Estimate excess_count(const Search *search, double some, double many, double rate) {
    double share = some / many, deviance = some * log(share / rate) +
                                           (some < many ? (many - some) * log((1 - share) / (1 - rate)) : 0);
    return (Estimate){share > rate ? sqrt(2 * deviance * independent_share(search)) : 0, 1, many};
}

/* confusion[band][class][taken for]; the band after the last holds all the rows. */
static void count_confusion(const Search *search, const Banding *banding, double *confusion) {
    size_t classes = search->lab->data->classes, bands = banding ? banding->count : 0;
    memset(confusion, 0, (bands + 1) * classes * classes * sizeof *confusion);
    for (size_t at = 0; at < search->rows.count; at++) {
        size_t cell =
            (size_t)search->lab->data->target[search->rows.index[at]] * classes + search->likeliest[at];
        confusion[bands * classes * classes + cell]++;
        if (banding && search->band[at] != NO_BAND)
            confusion[search->band[at] * classes * classes + cell]++;
    }
}

static double sum_of(const double *counts, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += counts[i];
    return sum;
}

/* A band in which most rows of a class are taken for one other class, and clearly more of them than overall.
 */
static void find_mix_ups(const Search *search, const Banding *banding, double *confusion) {
    size_t classes = search->lab->data->classes, cells = classes * classes;
    count_confusion(search, banding, confusion);
    const double *overall = confusion + banding->count * cells;
    for (size_t at = 0; at < banding->count * cells; at++) {
        size_t class_id = at % cells / classes, taken_for = at % classes;
        if (class_id == taken_for || confusion[at] < FEWEST_MISTAKES)
            continue;
        double rows = sum_of(confusion + at - taken_for, classes),
               all = sum_of(overall + class_id * classes, classes);
        Estimate excess = excess_count(search, confusion[at], rows, overall[at % cells] / all);
        if (3 * confusion[at] >= 2 * rows && beyond_chance(search, excess))
            offer(search->slices,
                  (Slice){banding->feature->name, banding_describe(banding, at / cells, search->arena),
                          (size_t)rows, true, class_id, taken_for,
                          (overall[at % cells] - confusion[at]) / (all - rows), confusion[at] / rows,
                          excess.value});
    }
}

/* McNemar's test: one class is taken for another clearly more often than the other way round. */
static void find_one_way_confusion(const Search *search, double *confusion) {
    size_t classes = search->lab->data->classes;
    count_confusion(search, NULL, confusion);
    for (size_t class_id = 0; class_id < classes; class_id++)
        for (size_t taken_for = 0; taken_for < classes; taken_for++) {
            const double *own = confusion + class_id * classes, *other = confusion + taken_for * classes;
            if (class_id == taken_for || own[taken_for] < FEWEST_MISTAKES ||
                own[taken_for] < 2 * other[class_id])
                continue;
            double rows = sum_of(own, classes);
            Estimate excess = excess_count(search, own[taken_for], own[taken_for] + other[class_id], 0.5);
            if (beyond_chance(search, excess))
                offer(search->slices,
                      (Slice){NULL, NULL, (size_t)rows, true, class_id, taken_for,
                              other[class_id] / sum_of(other, classes), own[taken_for] / rows, excess.value});
        }
}

static void search_features(Search *search, const Banding *bandings, double *confusion) {
    const Dataset *data = search->lab->data;
    for (const Banding *banding = bandings; banding < bandings + data->feature_count; banding++) {
        for (size_t at = 0; at < search->rows.count; at++)
            search->band[at] = (uint8_t)banding_find(banding, search->rows.index[at]);
        for (size_t output = 0; output < dataset_outputs(data); output++)
            find_leans(search, banding, output);
        if (confusion)
            find_mix_ups(search, banding, confusion);
    }
    if (confusion)
        find_one_way_confusion(search, confusion);
}

bool slices_measure(Lab *lab, Score *score, fl_error *error) {
    const Dataset *data = lab->data;
    size_t outputs = dataset_outputs(data), blocks = lab->plan->blocks.count;
    /* Under costs, one-sided mistakes are the intention. */
    size_t mixed = data->classes <= MOST_MIXED_CLASSES && !lab->metric->costs ? data->classes : 0;
    g_auto(Arena) arena = {0};
    Search search = {.lab = lab,
                     .typical_error = sqrt(score->squared),
                     .arena = &lab->arena,
                     .block = ARENA_NEW(&arena, uint32_t, data->rows),
                     .likeliest = ARENA_NEW(&arena, uint32_t, data->rows),
                     .band = ARENA_NEW(&arena, uint8_t, data->rows),
                     .sums = ARENA_NEW(&arena, double, MOST_BANDS *blocks),
                     .weights = ARENA_NEW(&arena, double, MOST_BANDS *blocks),
                     .slices = ARENA_ZEROED(&lab->arena, Slices, 1)};
    Banding *bandings = ARENA_NEW(&arena, Banding, data->feature_count);
    double *confusion = mixed ? ARENA_NEW(&arena, double, (MOST_BANDS + 1) * mixed * mixed) : NULL;
    find_scored_rows(&search, score, &arena);
    if (arena.failed || !search.slices)
        return fail_memory(error);
    for (size_t at = 0; at < search.rows.count; at++) {
        search.block[at] = (uint32_t)blocks_find(&lab->plan->blocks, search.rows.index[at]);
        search.likeliest[at] =
            (uint32_t)likeliest_class(search.predictions + search.rows.index[at], data->rows, outputs);
    }
    search.slices->examined = mixed ? mixed * (mixed - 1) / 2 : 0;
    for (size_t feature = 0; feature < data->feature_count; feature++) {
        banding_make(&bandings[feature], &data->features[feature], search.rows);
        search.slices->examined += bandings[feature].count * (outputs + mixed);
    }
    search_features(&search, bandings, confusion);
    score->slices = search.slices;
    return !lab->arena.failed || fail_memory(error);
}
