/* Grows one boosting tree, always splitting the leaf that gains most. */
#ifndef FAMILY_TREES_BOOST_GROW_H
#define FAMILY_TREES_BOOST_GROW_H

#include "family/trees/histogram.h"

typedef struct {
    uint32_t *rows; /* positions in the table */
    size_t count;
    Sums total;
    BinSums *histogram;
    BinSplit split;
} BoostLeaf;

typedef struct {
    /* Set for each tree. */
    Sums *sums;             /* by row */
    uint8_t *lanes;         /* by group: a bit for each column that the tree may use */
    double least_curvature; /* in a leaf; this and `l2` are in the unit of `sums` */
    double l2;

    /* The tree that was grown. */
    BoostLeaf *leaves;
    Move *moves;
    size_t leaf_count, move_count;

    const BoostTable *table;
    size_t most_leaves, least_rows;
    uint32_t *rows, *spare_rows;
    Sums *gathered;
    BinSums *histograms; /* one for each leaf */
} BoostGrower;

/* Test arena->failed afterwards. */
BoostGrower boost_grower(const BoostTable *table, size_t most_leaves, size_t least_rows, Arena *arena);

void boost_grow(BoostGrower *grower);

#endif
