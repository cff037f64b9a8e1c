/* Where a model is wrong: slices of the rows whose held-out errors lean one way by more than chance. */
#ifndef MEASURE_SLICES_H
#define MEASURE_SLICES_H

#include "measure/compare.h"

enum { MOST_SLICES = 5 };

typedef struct {
    const char *column, *where; /* NULL for all the rows of a class */
    size_t rows;
    /* A lean compares the slice's mean prediction with its mean target, or those of one class. A mix-up is
     * about the rows of one class: `predicted` is the share taken for `taken_for`, and `actual` that share
     * elsewhere, or the share of the reverse mistake. */
    bool mix_up;
    size_t class_id, taken_for;
    double actual, predicted;
    double strength; /* in standard errors */
} Slice;

typedef struct Slices {
    Slice found[MOST_SLICES]; /* the strongest first, and one of each kind a column at most */
    size_t count, examined;
} Slices;

/* Sets `slices` for a score whose held-out predictions were kept. */
bool slices_measure(Lab *lab, Score *score, fl_error *error);

#endif
