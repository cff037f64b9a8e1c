/* Grows trees, depth first, on one set of fitting rows. */
#ifndef FAMILY_TREES_CART_GROW_H
#define FAMILY_TREES_CART_GROW_H

#include "family/trees/cart_search.h"

typedef struct {
    /* May be changed between trees. */
    double *weights;        /* by fitting row; 0 leaves a row out */
    size_t columns_a_split; /* more are tried only while none of them gives a cut */
    bool charges_levels;    /* whether a category must also beat what its levels would gain by chance */

    const FitTask *task;
    const Cart *model;
    Arena *arena; /* the model's */
    CartColumn *columns;
    size_t column_count;
    bool any_sorted;
    double *targets;
    size_t deepest;
    bool is_rung_depth[DEEPEST + 1];

    /* Room to work. */
    CartSearch search;
    Node *nodes;
    size_t node_count;
    uint32_t *rows, *spare_rows, *column_order, *swaps;
    uint32_t *label_of_class, *class_of_label;
    uint8_t *row_goes_right, *bin_goes_right;
    char *pool; /* a piece of `arena`, for shares too small to allocate singly */
    size_t pool_left;
} CartGrower;

/* `model` has its rungs and exponent, and lives in `arena`. Columns that are constant are left out. */
bool cart_grower_start(CartGrower *grower, const FitTask *task, BinRule rule, const Cart *model, Arena *arena,
                       Arena *scratch, fl_error *error);

/* The columns that a node tries, and their order, follow from `key` and the node's path. So the top of a deep
 * tree is exactly the shallow tree. NULL on failure. */
const Node *cart_grow(CartGrower *grower, uint64_t key, fl_error *error);

#endif
