/* The mean log loss of a linear model for classes, and its derivatives. Values are [output][column]. */
#ifndef FAMILY_LINEAR_LIKELIHOOD_H
#define FAMILY_LINEAR_LIKELIHOOD_H

#include "family/linear/problem.h"

typedef struct {
    Batches batches;
    size_t rows, width, outputs;
    double *curvatures; /* [batch][output][row]: weight * p * (1 - p), at the last point measured */
    double *residuals;  /* [output][row]: weight * (p - truth) for the last batch, likewise */
    double *spare;
} Likelihood;

/* Check `arena->failed`. */
Likelihood likelihood_new(Batches batches, size_t outputs, Arena *arena);

/* Sets the values to the best fit without columns, and tells which outputs a fit can move: not that of an
 * absent class, and none if there is only one class. */
void likelihood_start(const Likelihood *likelihood, double *values, bool *movable);

typedef struct {
    double loss;
    double curvature; /* the mean of p (1 - p), summed over the outputs */
} Measure;

Measure likelihood_measure(Likelihood *likelihood, const double *values, double *gradient);

/* One output's own block of the Hessian, at the last point measured. False only if cancelled. */
bool likelihood_hessian(const Likelihood *likelihood, size_t output, Matrix hessian, const Problem *problem);

#endif
