/* What the tests of the linear families have in common. */
#ifndef TESTS_LINEAR_SUPPORT_H
#define TESTS_LINEAR_SUPPORT_H

#include "family/registry.h"
#include "support/sample.h"

/* A task on the first `rows` rows, with these values of the first option. */
FitTask ladder_task(const Family *family, const Dataset *data, size_t rows, const double *values,
                    size_t count, Arena *arena);

const void *fit_settled(const Family *family, const FitTask *task, Arena *arena);
double *predict_all(const Family *family, const void *model, size_t rungs, const Dataset *data, Arena *arena);
Coefficients coefficients_of(const Family *family, const void *model, size_t rung, const Dataset *data,
                             Arena *arena);

/* Infinite if either holds a NaN. */
double largest_difference(const double *left, const double *right, size_t count);

static inline double *cells_of(const Dataset *data, size_t feature) {
    return (double *)data->features[feature].values;
}

#endif
