#include "family/trees/histogram.h"

#include <string.h>

#include "base/vector.h"

G_ALWAYS_INLINE static inline void add_rows(const uint64_t *words, size_t lanes, const uint32_t *rows,
                                            const Sums *sums, size_t count, BinSums *bins) {
    for (size_t i = 0; i < count; i++) {
        uint64_t word = words[rows[i]];
        Sums row = sums[i];
#pragma GCC unroll 8
        for (size_t lane = 0; lane < lanes; lane++)
            bins[(uint8_t)(word >> 8 * lane)].lane[lane] += row;
    }
}

VECTORISED void histogram_fill(const ColumnGroup *group, const uint32_t *rows, const Sums *sums, size_t count,
                               BinSums *bins) {
    memset(bins, 0, group->bins * sizeof *bins);
    /* Constant lane counts let the loop unroll. */
    if (group->lanes <= 2)
        add_rows(group->words, 2, rows, sums, count, bins);
    else if (group->lanes <= 4)
        add_rows(group->words, 4, rows, sums, count, bins);
    else if (group->lanes <= 6)
        add_rows(group->words, 6, rows, sums, count, bins);
    else
        add_rows(group->words, LANES, rows, sums, count, bins);
}

VECTORISED void histogram_subtract(const ColumnGroup *group, const BinSums *restrict part,
                                   BinSums *restrict whole) {
    for (size_t bin = 0, count = group->bins; bin < count; bin++)
        for (size_t lane = 0; lane < LANES; lane++)
            whole[bin].lane[lane] -= part[bin].lane[lane];
}

typedef struct {
    FloatLanes score;
    IntLanes place;
} LaneBests;

/* Where a column's figures land in a vector: this order is the cheapest to unpack to. */
static const uint8_t SLOT_OF_LANE[LANES] = {0, 1, 4, 5, 2, 3, 6, 7};

/* With penalised curvatures a and b on the two sides, s = a + b, and gradients g on the left and G in all,
 *     g^2/a + (G - g)^2/b = G^2/s + s (g - a G/s)^2 / (a b).
 * The score is the last fraction, which is free of cancellation and so safe in single precision. Masks come
 * from sign bits, as compilers do not split a wide comparison into narrower vectors. */
VECTORISED static void scan_places(const BinSums *bins, int32_t first, int32_t end, const SplitRule *rule,
                                   LaneBests *bests) {
    int32_t total = sums_curvature(rule->total), least = rule->least;
    float l2 = rule->l2, ratio = (float)sums_gradient(rule->total) / ((float)total + 2 * l2);
    IntLanes gradient = {0}, left = {0}, best = {0}, best_place = {0}, place = left + first;
    for (const BinSums *bin = bins + first; bin < bins + end; bin++, place += 1) {
        FloatLanes low = (FloatLanes)((const IntLanes *)bin)[0],
                   high = (FloatLanes)((const IntLanes *)bin)[1];
        left += (IntLanes)__builtin_shufflevector(low, high, 0, 2, 8, 10, 4, 6, 12, 14);
        gradient += (IntLanes)__builtin_shufflevector(low, high, 1, 3, 9, 11, 5, 7, 13, 15);
        IntLanes right = total - left, too_small = ((left - least) | (right - least)) >> 31;
        FloatLanes a = __builtin_convertvector(left, FloatLanes) + l2;
        FloatLanes b = __builtin_convertvector(right, FloatLanes) + l2;
        FloatLanes excess = __builtin_convertvector(gradient, FloatLanes) - a * ratio;
        IntLanes score = (IntLanes)(excess * excess / (a * b)) & ~too_small; /* ordered as the floats are */
        IntLanes shortfall = best - score, better = shortfall >> 31;
        best -= shortfall & better;
        best_place ^= (best_place ^ place) & better;
    }
    *bests = (LaneBests){(FloatLanes)best, best_place};
}

static void search_places(const ColumnGroup *group, const BinSums *bins, size_t places, bool unordered_right,
                          unsigned lanes, const SplitRule *rule, BinSplit *best) {
    LaneBests bests;
    scan_places(bins, unordered_right, (int32_t)places - 1, rule, &bests);
    float gradient = (float)sums_gradient(rule->total), curvature = (float)sums_curvature(rule->total);
    float both = curvature + 2 * rule->l2, unsplit = gradient * gradient / (curvature + rule->l2);
    /* A gain under a billionth of the leaf's own may be rounding. */
    float charge = unsplit * (rule->l2 / both + 1e-9F);
    for (size_t lane = 0; lane < group->lanes; lane++) {
        float gain = bests.score[SLOT_OF_LANE[lane]] * both - charge;
        if (gain > best->gain && lanes >> lane & 1)
            *best = (BinSplit){gain, (uint32_t)(group->first_column + lane), bests.place[SLOT_OF_LANE[lane]],
                               unordered_right};
    }
}

/* Lists the levels that have enough rows, by rising gradient ratio: the best split is then a cut of that list
 * (Fisher 1958). The low byte of each entry is the bin. */
static size_t order_levels(const ColumnGroup *group, const BinSums *bins, size_t lane, const SplitRule *rule,
                           int32_t *order) {
    int32_t keys[BYTE_VALUES + LANES];
    size_t count = 0;
    for (uint32_t bin = 0; bin < group->bins; bin++) {
        Sums sums = bins[bin].lane[lane];
        float ratio = (float)sums_gradient(sums) / ((float)sums_curvature(sums) + rule->smoothing);
        uint32_t bits = 0;
        memcpy(&bits, &ratio, sizeof bits);
        bits ^= -(bits >> 31) | 1U << 31;
        keys[count] = (int32_t)(bits >> 9 << 8 | bin);
        count += sums_curvature(sums) >= rule->least_level;
    }
    memset(keys + count, 0, LANES * sizeof *keys);
    sort_few(keys, count, order);
    return count;
}

static void search_categories(const ColumnGroup *group, const BinSums *bins, unsigned lanes,
                              const SplitRule *rule, BinSplit *best) {
    BinSums places[BYTE_VALUES + 1];
    memset(places, 0, (group->bins + 1) * sizeof *places);
    size_t most = 0;
    for (size_t lane = 0; lane < group->lanes; lane++) {
        int32_t order[BYTE_VALUES];
        size_t count = order_levels(group, bins, lane, rule, order);
        Sums unordered = rule->total;
        for (size_t i = 0; i < count; i++)
            unordered -= places[i + 1].lane[lane] = bins[(uint8_t)order[i]].lane[lane];
        places[0].lane[lane] = unordered;
        most = MAX(most, count);
    }
    search_places(group, places, most + 1, false, lanes, rule, best);
    search_places(group, places, most + 1, true, lanes, rule, best);
}

void histogram_search(const ColumnGroup *group, const BinSums *bins, unsigned lanes, const SplitRule *rule,
                      BinSplit *best) {
    if (group->categories) {
        search_categories(group, bins, lanes, rule, best);
        return;
    }
    search_places(group, bins, group->bins, false, lanes, rule, best);
    if (group->has_missing)
        search_places(group, bins, group->bins, true, lanes, rule, best);
}

Sums histogram_sides(const ColumnGroup *group, const BinSums *bins, const SplitRule *rule, BinSplit split,
                     uint8_t *right) {
    size_t lane = split.column - group->first_column, count = group->bins - 1;
    int32_t order[BYTE_VALUES];
    if (group->categories)
        count = order_levels(group, bins, lane, rule, order);
    else
        for (size_t i = 0; i < count; i++)
            order[i] = (int32_t)i + 1;
    Sums left_sums = 0, right_sums = 0;
    for (size_t i = 0; i < count; i++) {
        Sums sums = bins[(uint8_t)order[i]].lane[lane];
        left_sums += (int32_t)i < split.last_left ? sums : 0;
        right_sums += (int32_t)i < split.last_left ? 0 : sums;
    }
    /* When no fitting row shows the way, new rows follow the majority. */
    Sums unordered = rule->total - left_sums - right_sums;
    bool unordered_right =
        unordered ? split.unordered_right : sums_curvature(right_sums) > sums_curvature(left_sums);
    memset(right, unordered_right, group->bins);
    for (size_t i = 0; i < count; i++)
        right[(uint8_t)order[i]] = (int32_t)i >= split.last_left;
    return right_sums + (unordered_right ? unordered : 0);
}
