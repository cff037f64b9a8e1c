/* How much work an analysis gets. It follows from the table's size, never from the clock, so results repeat.
 */
#ifndef DIAGNOSE_EFFORT_H
#define DIAGNOSE_EFFORT_H

#include "encode/dataset.h"

typedef enum { EFFORT_NORMAL, EFFORT_QUICK, EFFORT_THOROUGH } Effort;

/* Rounds of the folds. Which fold a row falls in matters only on a small table. */
size_t effort_repeats(Effort effort, const Dataset *data);

/* Nanoseconds of one core, in the families' own estimates, that each costly step may take. */
double effort_allowance(Effort effort, const Dataset *data);

#endif
