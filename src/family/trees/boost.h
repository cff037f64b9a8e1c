/* A boosted model, and the steps that make and use one. */
#ifndef FAMILY_TREES_BOOST_H
#define FAMILY_TREES_BOOST_H

#include "family/trees/common.h"

enum { BOOST_ROUNDS, BOOST_LEAVES, BOOST_RATE, BOOST_LEAF, BOOST_L2, BOOST_COLUMNS };

/* How a feature becomes a byte. A number is in bin 1 + (cuts under it), and the last cut is infinite. A level
 * is in bin 1 + (its place among the cuts). Bin 0 is for missing cells and for levels that are not listed.
 * A category of many levels spreads over several columns. */
typedef struct {
    uint32_t feature, cut_count;
    const double *cuts;
} ByteColumn;

/* Rows in leaf `from` go to leaf `to` if their bin is one of `low` to `low + span`, counting modulo 256.
 * A split of a number is one move, whichever way missing cells go; a split of a category may be several. */
typedef struct {
    uint32_t column;
    uint8_t from, to, low, span;
} Move;

/* Every row starts in leaf 0, and the moves apply in order. */
typedef struct {
    const Move *moves;
    const double *values; /* by leaf */
    uint32_t move_count, leaf_count;
} BoostTree;

/* Scores are log odds for classes, and the target divided by 2^exponent for regression. */
typedef struct {
    ByteColumn *columns;
    size_t column_count;
    size_t outputs;
    double *start; /* by output */
    int exponent;
    BoostTree *trees; /* [round][output] */
    size_t rounds;    /* fewer than were asked for when no further tree could split */
    size_t *rung_rounds;
    size_t rung_count;
} Boost;

const void *boost_fit(const FitTask *task, Arena *arena, Unsettled *unsettled, fl_error *error);
bool boost_predict(const void *model, const Dataset *data, Rows rows, double *out, fl_error *error);
void boost_save(const void *model, GVariantDict *record);
const void *boost_load(GVariant *record, const Dataset *data, Arena *arena);

/* From scores[output][row] to probabilities in the same layout. `spare` has room for 2 x rows. */
void boost_probabilities(const double *scores, size_t outputs, size_t rows, double *probabilities,
                         double *spare);

#endif
