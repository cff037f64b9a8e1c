/* Weighted mean and standard deviation, for numbers of any size, in pieces that can be merged. */
#ifndef BASE_SPREAD_H
#define BASE_SPREAD_H

#include "base/rows.h"

/* All zeros stands for no values. */
typedef struct {
    double weight;          /* of the values that are not NaN */
    double missing_weight;  /* of those that are */
    double mean, deviation; /* the population form; exactly the value and 0 when all are equal */
    double least, most;
} Spread;

/* `weights` has one entry a value, or is NULL for all ones. */
Spread spread_of(const double *values, const double *weights, size_t count);

/* Of values[rows.index[i]], with the weight weights[i]. */
Spread spread_of_rows(const double *values, Rows rows, const double *weights);

Spread spread_merge(Spread left, Spread right);

/* What turns a distance from the mean into deviations; 0 where the values are too close to tell apart. */
double spread_scale(Spread spread);

#endif
