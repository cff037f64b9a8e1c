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

/* Features that are the pixels of a picture, row by row. All zeros for any other table. */
typedef struct {
    size_t width, height;
} ImageShape;

typedef struct {
    size_t rows;
    const Feature *features; /* there may be none */
    size_t feature_count;
    const double *target;  /* a finite number, or a class index; NULL in rows to predict */
    const double *weights; /* positive, or NULL for all ones */
    size_t classes;        /* 0 for regression, else 2 or more */
    ImageShape image;
} Dataset;

/* Numbers in one prediction: the value; the probability of class 1 of two; or one probability a class. */
static inline size_t dataset_outputs(const Dataset *data) {
    return data->classes > 2 ? data->classes : 1;
}

/* Whether there is a numeric feature for each pixel, and no other. A shape of all zeros suits any. */
static inline bool dataset_suits_image(const Dataset *data, ImageShape image) {
    for (size_t feature = 0; image.width > 0 && feature < data->feature_count; feature++)
        if (data->features[feature].levels)
            return false;
    return image.width == 0 || image.width * image.height == data->feature_count;
}

static inline double dataset_weight(const Dataset *data, size_t row) {
    return data->weights ? data->weights[row] : 1;
}

/* What a perfect prediction would hold in that output. */
static inline double dataset_ideal(const Dataset *data, size_t row, size_t output) {
    return data->classes > 2 ? (double)(data->target[row] == (double)output) : data->target[row];
}

#endif
