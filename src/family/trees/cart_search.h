/* The best cut of one node by one column. */
#ifndef FAMILY_TREES_CART_SEARCH_H
#define FAMILY_TREES_CART_SEARCH_H

#include "family/trees/cart.h"

/* Nodes this small are sorted on the spot. Keeping a sorted column in order pays down to a smaller size. */
enum { FEW_ROW_BITS = 6, FEW_ROWS = 1 << FEW_ROW_BITS, FEW_SORTED_ROWS = 16 };

/* A row of a node, by its place there, with its bin in some column. */
typedef struct {
    uint32_t place, bin;
} Entry;

/* A column of few bins is tallied afresh in each node. One of many keeps its rows in order instead. */
typedef struct {
    size_t feature;
    bool category;
    Bins bins;
    const uint8_t *narrow; /* the bin of each row, if it fits a byte */
    const uint32_t *wide;  /* otherwise */
    size_t constant_until; /* nodes that begin before this in the tree's list have only one of its bins */
    Entry *sorted; /* with `wide`: each node's rows by bin, where the node has them in the tree's list */
} CartColumn;

typedef struct {
    double weight;
    double excess; /* weight times the distance of the target above the node's mean */
} Moments;

/* Rows of one bin and, where classes are told apart, one class. */
typedef struct {
    double weight;
    union {
        double excess;
        size_t label;
    };
    uint32_t bin, rows;
} Lot;

typedef struct {
    /* The node. Two classes are searched as a target of 0 and 1, which gives the same cuts as Gini's index.
     */
    const uint32_t *rows;
    size_t first, count; /* where `rows` lies in the tree's list */
    double weight;
    Moments *moments;      /* by place */
    size_t classes;        /* in the node, when it has more than two; otherwise 1 */
    uint32_t *labels;      /* by place, numbering only the node's classes */
    double *class_weights; /* by label */

    double level_charge; /* taken from a category's score for each level past the second */

    size_t least_rows;
    size_t few_sorted_rows; /* 0 if a bin and a place would not fit in one key */

    /* Room to work. */
    uint32_t *bins, *counts, *run_starts;
    Entry *entries;
    Moments *cells; /* these and `counts` are zero between uses */
    Lot *lots, *spare_lots;
    uint64_t *keys;
    double *left_weights;
} CartSearch;

typedef struct {
    double bar; /* the score that a better cut must pass */
    const CartColumn *column;
    size_t last_left;      /* for a category: a place in the list from cart_lots */
    uint32_t below, above; /* for a number: the nearest bins on either side that the node has */
    bool missing_right;
} Cut;

/* For nodes of up to `rows` rows and columns of up to `bins` bins. Test arena->failed afterwards. */
CartSearch cart_search_new(size_t rows, size_t bins, size_t outputs, size_t least_rows, Arena *arena);

/* Writes the bin of each of the node's rows to search->bins. */
void cart_gather_bins(CartSearch *search, const CartColumn *column);

/* Writes the node's rows to `sorted` by rising bin. */
void cart_sort_rows(CartSearch *search, const CartColumn *column, Entry *sorted);

/* Fills search->lots in the order in which they may be cut, and sets `count`. */
bool cart_lots(CartSearch *search, const CartColumn *column, size_t *count, fl_error *error);

/* Replaces `best` if the column has a better cut. With one output, the score is the fall in variance. */
bool cart_search(CartSearch *search, CartColumn *column, Cut *best, fl_error *error);

#endif
