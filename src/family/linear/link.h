/* From scores to probabilities: the logistic function for one output, softmax for more. */
#ifndef FAMILY_LINEAR_LINK_H
#define FAMILY_LINEAR_LINK_H

#include "base/matrix.h"

/* Works in place on scores with one column an output. `spare` has room for two columns. */
void link_probabilities(Matrix scores, double *spare);

/* Replaces the scores by weight * (probability - truth), and returns the weighted sum of the log losses. */
double link_residuals(Matrix scores, const double *classes, const double *weights, double *spare);

#endif
