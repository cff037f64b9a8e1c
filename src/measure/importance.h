/* How much a model relies on each column: the rise in its loss when that column is shuffled (Breiman 2001),
 * on rows that it has not seen and on rows that it has. */
#ifndef MEASURE_IMPORTANCE_H
#define MEASURE_IMPORTANCE_H

#include "measure/compare.h"

typedef struct Importance {
    Estimate *held_out, *seen; /* a feature each */
} Importance;

/* Sets the score's `importance`, unless even a small sample would take far more than `budget` nanoseconds. */
void importance_queue(Lab *lab, Score *score, double budget);

#endif
