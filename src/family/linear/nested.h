/* Least squares on every prefix of a list of columns, from one triangular factor. As in R's lm, a column that
 * earlier ones explain is dropped. */
#ifndef FAMILY_LINEAR_NESTED_H
#define FAMILY_LINEAR_NESTED_H

#include "family/linear/problem.h"

typedef struct {
    const uint32_t *order; /* every column of the basis; only the first `count` are candidates */
    size_t count;
    uint32_t *kept; /* positions in `order`, one for each column of the factor */
    Matrix factor;
    double *rotated; /* the target, in the factor's coordinates */
    double *spare;
} Nested;

bool nested_factorise(Problem *problem, const uint32_t *order, size_t count, Nested *nested);

/* Sets the values, by column of the basis, of those kept among the first `prefix` candidates. */
void nested_solve(const Nested *nested, size_t prefix, double *values);

#endif
