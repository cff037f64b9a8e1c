/* The rows that models see: features, a target and weights. An analysis gets one without the sealed rows. */
#ifndef ENCODE_DATASET_H
#define ENCODE_DATASET_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *name;
    /* One a row, NaN for missing. A category holds indices into `levels`. A level may be absent from the
     * fitting rows, and its presence in the list must not change a fit. */
    const double *values;
    const char *const *levels; /* NULL for a number */
    size_t level_count;
    bool is_date; /* a number of days since 1970 */
} Feature;

typedef struct {
    size_t rows;
    const Feature *features; /* there may be none */
    size_t feature_count;
    const double *target;  /* a finite number, or a class index; NULL in rows to predict */
    const double *weights; /* positive, or NULL for all ones */
    size_t classes;        /* 0 for regression, else 2 or more */
} Dataset;

/* Numbers in one prediction: the value; the probability of class 1 of two; or one probability a class. */
static inline size_t dataset_outputs(const Dataset *data) {
    return data->classes > 2 ? data->classes : 1;
}

static inline double dataset_weight(const Dataset *data, size_t row) {
    return data->weights ? data->weights[row] : 1;
}

/* What a perfect prediction would hold in that output. */
static inline double dataset_ideal(const Dataset *data, size_t row, size_t output) {
    return data->classes > 2 ? (double)(data->target[row] == (double)output) : data->target[row];
}

#endif
