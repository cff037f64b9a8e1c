/* Classification and regression trees (Breiman, Friedman, Olshen and Stone 1984), alone or as a forest. */
#ifndef FAMILY_TREES_CART_H
#define FAMILY_TREES_CART_H

#include "family/trees/common.h"

/* A single tree has only the first two. */
enum { CART_DEPTH, CART_LEAF, FOREST_TREES, FOREST_COLUMNS };

/* Where `depth=none` stops. Only a tree that peels rows off one by one gets here, and that takes quadratic
 * time.
 */
enum { DEEPEST = 1000 };

enum { FEATURE_BITS = 29, FEATURE_MASK = (1 << FEATURE_BITS) - 1 };

typedef struct {
    uint32_t count;
    uint32_t level[]; /* rising; at least one */
} LevelList;

/* The classes that a node has, so that memory does not grow with those it lacks. */
typedef struct {
    size_t count;
    struct {
        size_t label;
        double share;
    } of[];
} Shares;

/* The levels that a split names go the other way from missing cells and all other levels. */
typedef enum { SPLIT_THRESHOLD, SPLIT_MASK, SPLIT_LIST } SplitKind;
enum { MASK_LEVELS = 63 }; /* the last bit stays clear, and stands for all other cells */

typedef struct {
    union {
        double threshold; /* numbers above it go right */
        uint64_t mask;    /* a bit a level, if none is too high for that */
        const LevelList *levels;
    };
    union {
        double mean;          /* with one output */
        const Shares *shares; /* with more; only for leaves and at the depths of rungs */
    };
    uint32_t feature : FEATURE_BITS, kind : 2, missing_right : 1;
    uint32_t left; /* 0 in a leaf. The right child follows the left one */
} Node;

typedef struct {
    size_t depth, trees;
} CartRung;

/* Means are those of the target divided by 2^exponent. */
typedef struct {
    const Node **trees; /* each begins with its root */
    size_t tree_count, outputs;
    int exponent;

    CartRung *rungs;
    size_t rung_count;
} Cart;

/* Makes the node a split by these rising levels, of which there is at least one. False when memory runs out.
 */
bool node_set_levels(Node *node, const uint32_t *levels, size_t count, Arena *arena);

/* A model with room for its trees and rungs. NULL when memory runs out. */
Cart *cart_new(const Dataset *data, size_t tree_count, size_t rung_count, Arena *arena);

bool cart_predict(const void *model, const Dataset *data, Rows rows, double *out, fl_error *error);
void cart_save(const void *model, GVariantDict *record);
const void *cart_load(GVariant *record, const Dataset *data, Arena *arena);

#endif
