/* Polynomials of every degree from one factorisation; logistic for classes. */
#ifndef FAMILY_LINEAR_POLY_FIT_H
#define FAMILY_LINEAR_POLY_FIT_H

#include "family/linear/terms.h"

/* The numbers that a fit of this degree must settle: its terms and, from degree 1, the indicators. */
double poly_term_count(const Problem *problem, const Terms *terms, size_t degree);

/* How many of the problem's rows differ in some feature. Stops counting at `enough`. */
size_t poly_distinct_inputs(const Problem *problem, size_t enough);

const void *poly_fit(const FitTask *task, Arena *arena, Unsettled *unsettled, fl_error *error);

#endif
