/* Minimises a convex quadratic plus, for each value v, lasso * |v| + ridge * v^2 / 2, by an active-set
 * method. It keeps a Cholesky factor for the values that are not zero and updates it as they come and go, so
 * it is exact and does not slow down on correlated columns, as coordinate descent does. */
#ifndef FAMILY_LINEAR_QUADRATIC_H
#define FAMILY_LINEAR_QUADRATIC_H

#include <stdint.h>

#include "base/arena.h"
#include "base/matrix.h"
#include "base/parallel.h"

/* A value enters when its slope beats its lasso by this much, on a column of unit curvature. */
#define LEAST_EXCESS 1e-10

/* One entry of each a value. An infinite `ridge` holds a value at zero. */
typedef struct {
    double *lasso, *ridge;
} Penalty;

typedef struct {
    Matrix curvature; /* in full; the caller fills it, and may let it grow up to its stride */
    Penalty penalty;
    Matrix factor; /* of curvature + ridge over the support */
    uint32_t *support;
    bool *supported;
    double *spare;
} Quadratic;

/* Check `arena->failed`. */
Quadratic quadratic_new(size_t capacity, Penalty penalty, Arena *arena);

/* To be called when the ridge, or an old entry of the curvature, has changed. */
void quadratic_forget(Quadratic *quadratic);

/* Makes the support those values that are not zero or have no lasso. */
void quadratic_support(Quadratic *quadratic, const double *values);

/* Divides by curvature + ridge on the support, and gives zero elsewhere. */
void quadratic_divide(const Quadratic *quadratic, double *vector);

/* Moves `values` to the minimum, and leaves the support as theirs. `slope` is the gradient of the quadratic
 * alone, and is kept up to date. False only if cancelled. */
bool quadratic_minimise(Quadratic *quadratic, double *values, double *slope, Worker *worker, fl_error *error);

#endif
