/* Rows lined up so that any stretch of the line is a fair sample: groups and moments stay whole, and each
 * class is spread evenly. The seal, the folds and the subsets of a learning curve are all stretches of a
 * lineup. */
#ifndef SPLIT_LINEUP_H
#define SPLIT_LINEUP_H

#include "base/error.h"
#include "base/random.h"
#include "base/rows.h"

/* What a split has to respect. Each array has an entry a row. */
typedef struct {
    const uint32_t *unit;  /* rows that stay together are neighbours with one number; NULL if each is alone */
    const double *time;    /* NULL without a time order; units are in the order of their first times */
    const double *stratum; /* the class, to be spread evenly; NULL for regression and under a time order */
    size_t strata;
} RowTies;

typedef struct {
    Rows rows;
    size_t count;          /* of units */
    uint32_t *starts;      /* count + 1: where each unit begins in `rows` */
    uint32_t *order;       /* the unit at each place */
    uint32_t *rows_before; /* count + 1: rows ahead of each place */
} Lineup;

/* `rows` ascend. Units keep their order, apart from spreading the classes, unless `shuffle` is given. */
bool lineup_make(Lineup *lineup, Rows rows, const RowTies *ties, Random *shuffle, Arena *arena,
                 fl_error *error);

/* The place, from `least` to `most`, that has most nearly this share of the rows ahead of it. */
size_t lineup_place(const Lineup *lineup, double share, size_t least, size_t most);

/* The ascending rows of the places from `from` up to `to`, or all the others. Empty if the arena fails. */
Rows lineup_inside(const Lineup *lineup, size_t from, size_t to, Arena *arena);
Rows lineup_outside(const Lineup *lineup, size_t from, size_t to, Arena *arena);

#endif
