/* Columns as small whole numbers that keep their order, learnt from the fitting rows alone. */
#ifndef ENCODE_BINS_H
#define ENCODE_BINS_H

#include "base/arena.h"
#include "base/parallel.h"
#include "base/rows.h"
#include "encode/dataset.h"

/* Each row's place among the distinct values of a number column. */
typedef struct {
    const uint32_t *rank; /* from 1; 0 for missing */
    const double *value;  /* by rank */
    size_t count;         /* of ranks, with 0 */
} Ranks;

typedef struct {
    size_t most_bins, least_rows;         /* for numbers: neighbouring values share a bin to meet these */
    size_t most_levels, least_level_rows; /* for categories: the rarest levels count as missing */
    bool edge_at_zero; /* a bin of numbers ends where they jump from negative to positive */
} BinRule;

/* Bin 0 holds the missing cells and may be empty. The others rise in value or level, and none is empty. */
typedef struct {
    uint32_t *rows;
    double *lowest, *highest;
    size_t count;
} Bins;

/* One Ranks a feature, over all rows, so that many fits share one sort. NULL on failure. */
const Ranks *rank_features(const Dataset *data, const Crew *crew, Arena *arena, fl_error *error);

/* Writes the bin of each of `rows` to `codes`. `ranks` is from rank_features, or NULL; the result is the
 * same.
 */
bool bin_feature(const Dataset *data, const Ranks *ranks, size_t feature, Rows rows, BinRule rule,
                 uint32_t *codes, Bins *bins, Arena *arena, fl_error *error);

/* A value midway between two bins of numbers: at least all of `below`, and under all of `above`. */
static inline double bins_threshold(const Bins *bins, size_t below, size_t above) {
    double low = bins->highest[below], high = bins->lowest[above], middle = low / 2 + high / 2;
    return middle >= low && middle < high ? middle : low;
}

#endif
