/* Choosing among the measured rungs, and saying how much the choosing flatters the winner. */
#ifndef MEASURE_PICK_H
#define MEASURE_PICK_H

#include "measure/compare.h"

/* The most that simplicity may cost, as a share of the best loss. */
#define PICK_MARGIN 0.01

typedef struct {
    Score *best, *pick; /* NULL when nothing was fitted; without validation there is a pick and no best */
    size_t candidates;
    double optimism;   /* expected of the best loss, for being the least of many */
    Interval interval; /* for the pick's loss on new rows */
} Choice;

/* Differences under `negligible` count as none. */
bool choose(Choice *choice, const Lab *lab, Ladder *ladders, double negligible, fl_error *error);

/* Replaces the pick with a model that was not chosen for its score. */
void choice_overrule(Choice *choice, const Lab *lab, Score *pick);

#endif
