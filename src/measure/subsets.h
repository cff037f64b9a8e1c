/* Refitting on subsets of a given size, to show how much the fit depends on which rows it got. */
#ifndef MEASURE_SUBSETS_H
#define MEASURE_SUBSETS_H

#include "measure/ladder.h"

/* Means and standard deviations (population form) over the subsets that could be solved. */
typedef struct {
    double *mean, *deviation;
    size_t count;
} Moments;

typedef struct Subsets {
    size_t rows, tried, solved;
    bool all;             /* every subset of that size was tried */
    Moments coefficients; /* laid out as the score's own; a term that a fit lacks counts as 0 */
    Rows probe;
    Moments curve; /* predictions[output][probe row] */
} Subsets;

/* Sets `subsets` for each rung. It tries them all if `budget` nanoseconds allow, and else a few hundred. */
bool subsets_queue(Lab *lab, const Bundle *bundle, size_t rows, double budget, fl_error *error);

#endif
