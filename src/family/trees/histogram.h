/* Sums of gradients by bin, and the best split that they allow, for eight columns at a time. */
#ifndef FAMILY_TREES_HISTOGRAM_H
#define FAMILY_TREES_HISTOGRAM_H

#include "family/trees/boost_table.h"

/* A gradient above a curvature, each in 32 bits of fixed point: one addition sums both, and a histogram taken
 * from another is exact. Over all rows, neither's magnitudes may add up to 2^31. */
typedef uint64_t Sums;

static inline Sums sums_pack(int32_t gradient, int32_t curvature) {
    return (uint64_t)(uint32_t)gradient << 32 | (uint32_t)curvature;
}
static inline int32_t sums_gradient(Sums sums) {
    return (int32_t)(sums >> 32);
}
static inline int32_t sums_curvature(Sums sums) {
    return (int32_t)sums;
}

/* One bin of each column of a group. */
typedef struct {
    Sums lane[LANES];
} BinSums;

/* A leaf that is to be split. All is in the fixed-point unit of the curvature. */
typedef struct {
    Sums total;
    int32_t least;       /* on either side */
    int32_t least_level; /* for a level to take a place in the order */
    float smoothing;     /* pulls the ratios of small levels toward 0 */
    float l2;
} SplitRule;

/* Places up to `last_left` go left. A number's place is its bin; a level's follows from its gradient ratio.
 * Place 0 holds what has no order (missing cells, rare levels), and may go either way. */
typedef struct {
    float gain; /* 0 where there is no split */
    uint32_t column;
    int32_t last_left;
    bool unordered_right;
} BinSplit;

/* `sums[i]` belongs to row `rows[i]`. */
void histogram_fill(const ColumnGroup *group, const uint32_t *rows, const Sums *sums, size_t count,
                    BinSums *bins);
void histogram_subtract(const ColumnGroup *group, const BinSums *part, BinSums *whole);

/* Replaces `best` if a column among the bits of `lanes` has a better split. */
void histogram_search(const ColumnGroup *group, const BinSums *bins, unsigned lanes, const SplitRule *rule,
                      BinSplit *best);

/* Sets right[bin] to 0 or 1 for each of the group's bins, and returns the sums on the right. */
Sums histogram_sides(const ColumnGroup *group, const BinSums *bins, const SplitRule *rule, BinSplit split,
                     uint8_t *right);

#endif
