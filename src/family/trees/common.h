/* What single trees, forests and boosting have in common. */
#ifndef FAMILY_TREES_COMMON_H
#define FAMILY_TREES_COMMON_H

#include "encode/bins.h"
#include "family/scaling.h"

enum { LANES = 8, BYTE_VALUES = 256 };

typedef int32_t IntLanes __attribute__((vector_size(LANES * sizeof(int32_t)), aligned(4), may_alias));
typedef float FloatLanes __attribute__((vector_size(LANES * sizeof(float))));

/* The `share` of all three families: the ranks of every number column. */
bool share_ranks(const Dataset *data, const Rows *parts, size_t part_count, const Crew *crew, Arena *arena,
                 const void **shared, fl_error *error);

/* Sorts at most BYTE_VALUES distinct keys, none negative, without a branch on their values. `keys` must be
 * readable up to the next multiple of LANES. */
void sort_few(const int32_t *keys, size_t count, int32_t *sorted);

/* Moves the rows for which right[bytes[row]] is 1 behind those with 0, keeping the order within each. Returns
 * how many stay in front. */
size_t partition_rows(uint32_t *rows, size_t count, const uint8_t *bytes, const uint8_t *right,
                      uint32_t *spare);

/* What a few of a feature's cells suggest, for the costs. */
typedef struct {
    double bins;     /* at most BYTE_VALUES */
    double uncommon; /* the share of the cells that differ from the commonest */
} Glance;

Glance glance_at(const FitSize *size, size_t feature);

#endif
