/* Means and correlations of the numeric features and the target, taken once for each part of the rows.
 * A fit merges those of its own parts. It never subtracts, so rows that it leaves out cannot touch it. */
#ifndef FAMILY_LINEAR_MOMENTS_H
#define FAMILY_LINEAR_MOMENTS_H

#include "base/matrix.h"
#include "base/spread.h"
#include "family/family.h"

/* Of the numeric features in their order, and then the target. */
typedef struct {
    Spread *spreads;
    Matrix correlations; /* the upper triangle; 0 for what is constant */
} Moments;

/* The `share` method of the penalised families. */
bool moments_share(const Dataset *data, const Rows *parts, size_t part_count, const Crew *crew, Arena *arena,
                   const void **shared, fl_error *error);

/* Those of the task's rows. `spreads` is NULL if none were shared, if those rows have missing numbers, or if
 * `arena` failed. */
Moments moments_of_task(const FitTask *task, Arena *arena);

#endif
