/* The `degree` of ridge and lasso: products of powers of the standardised numbers, each standardised in turn.
 * Orthogonal terms would not do, as a penalty shrinks those all alike, the wiggles no more than the trend. */
#ifndef FAMILY_LINEAR_POWERS_H
#define FAMILY_LINEAR_POWERS_H

#include "family/linear/cost.h"
#include "family/linear/terms.h"

#define DEGREE_OPTION                                                                                        \
    { "degree", "the highest total power of a penalised term", 1, 1, MOST_DEGREE, true, +1, false }

/* Of a fit of that degree; as of degree 1 past the limit on terms, where no fit is made. */
Shape powers_shape(const FitSize *size, double degree);

/* Gives the problem the terms of that degree, and returns each column's deviation; NULL on failure. Past the
 * limit on terms, which goes in `unsettled`, the basis stays plain. */
const double *powers_expand(Problem *problem, double degree, Arena *arena, Unsettled *unsettled);

/* Methods of the families. `mix` is as for path_fit. */
const void *powers_fit(const FitTask *task, double degree, double mix, Arena *arena, Unsettled *unsettled,
                       fl_error *error);
bool powers_coefficients(const void *model, size_t rung, const Dataset *data, Arena *arena, Coefficients *out,
                         fl_error *error);
void powers_save(const void *model, GVariantDict *record);
const void *powers_load(GVariant *record, const Dataset *data, Arena *arena);

#endif
