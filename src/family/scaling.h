/* Targets and weights at sizes that are safe to square and add, whatever their units. */
#ifndef FAMILY_SCALING_H
#define FAMILY_SCALING_H

#include "family/family.h"

/* Dividing the fitting rows' targets by 2 to this power brings them within 1. That is exact, and lets squares
 * neither overflow nor vanish. It is 0 for classes. */
int target_exponent(const FitTask *task);

/* The fitting rows' targets over 2^exponent. NULL when memory runs out. */
double *scaled_targets(const FitTask *task, int exponent, Arena *arena);

/* Multiplies by 2^exponent, stopping at the largest finite number. `out` may be `values`. */
void scale_exactly(const double *values, size_t count, int exponent, double *out);

/* The task's weights, scaled to a mean of 1. NULL when memory runs out. */
double *unit_weights(const FitTask *task, Arena *arena);

#endif
