/* Rough nanoseconds of one core for the steps that the linear solvers are made of. */
#ifndef FAMILY_LINEAR_COST_H
#define FAMILY_LINEAR_COST_H

#include "family/family.h"

typedef struct {
    double rows, dense, groups, width, outputs; /* as in a Block */
} Shape;

/* Of a fit on a plain basis. */
Shape plain_shape(const FitSize *size);
Shape with_dense(Shape shape, double dense);

double pass_cost(Shape shape);    /* the log loss and its gradient */
double hessian_cost(Shape shape); /* one Gram matrix and its factor an output */

/* Encoding the rows, and predicting the scored ones. */
double handling_cost(const FitSize *size, Shape shape, size_t rung_count);

/* Solving for a ladder of penalties, for numbers or for classes. */
double ridge_cost(const FitSize *size, Shape shape, size_t rung_count);
double lasso_cost(const FitSize *size, Shape shape, size_t rung_count);

#endif
