/* Refitting a model on pairs of subsets of each cut's rows. The errors trace its learning curve, and how far
 * the two fits of a pair disagree shows its variance. */
#ifndef MEASURE_GROWTH_H
#define MEASURE_GROWTH_H

#include "measure/ladder.h"

/* The pairs are disjoint up to the halves. The two three-quarters have two thirds of their rows in common. */
enum { LEVEL_EIGHTH, LEVEL_QUARTER, LEVEL_HALF, LEVEL_THREE_QUARTERS, LEVEL_ALL, LEVEL_COUNT };

/* Losses are NaN where the model could not be fitted. They are scaled to agree with the score at LEVEL_ALL.
 */
typedef struct {
    double rows;
    double train, validation, squared;
    double disagreement; /* half the mean squared difference between the pair's predictions */
    bool lacks_class;    /* some subset had no row of a class that the cut has */
} Level;

typedef struct Growth {
    Level levels[LEVEL_COUNT];
} Growth;

/* Queues the fits for the bundle's rungs, which must be validated, and sets each one's `growth`. It uses as
 * many cuts as `budget` nanoseconds allow, and at least one. */
void growth_queue(Lab *lab, const Bundle *bundle, double budget);

#endif
