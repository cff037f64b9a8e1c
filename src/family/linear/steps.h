/* Ladders of penalties that read well: 1, 2 and 5 times the powers of ten. */
#ifndef FAMILY_LINEAR_STEPS_H
#define FAMILY_LINEAR_STEPS_H

#include <stdbool.h>
#include <stddef.h>

/* Writes those from `strongest` down to `weakest`, both included, and returns how many. */
size_t steps_between(double strongest, double weakest, double *values);

/* Likewise for two powers of ten past `edge`, but not past either limit. */
size_t steps_beyond(double edge, bool weaker, double strongest, double weakest, double *values);

#endif
