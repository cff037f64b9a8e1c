/* How sure a validation loss is, and the difference between two. Both are judged on blocks of rows, which are
 * independent where single rows of a group or a series are not. */
#ifndef MEASURE_COMPARE_H
#define MEASURE_COMPARE_H

#include "measure/ladder.h"

typedef struct {
    double value, error; /* the standard error is infinite with fewer than two blocks */
    double freedom;
} Estimate;

/* The weighted mean that these sums by block add up to, less that of `subtracted` unless it is NULL. */
Estimate block_estimate(const double *sums, const double *subtracted, const double *weights, size_t blocks);

Estimate loss_estimate(const Lab *lab, const Score *score);

/* How much worse `score` is than `rival` on the same rows. */
Estimate loss_excess(const Lab *lab, const Score *score, const Score *rival);

/* The same, with each block's difference capped at a few times the rival's typical loss. */
Estimate loss_excess_capped(const Lab *lab, const Score *score, const Score *rival);

/* Whether one block of many carries two thirds of a numeric loss, so that the score is about that block. */
bool score_dominated(const Lab *lab, const Score *score);

/* The chance of so large a value if the truth were 0. */
double estimate_chance(Estimate estimate);

typedef struct {
    double low, high;
} Interval;

/* 90%, and symmetric in ratio, as a loss is skewed and cannot be negative. NaN with fewer than two blocks. */
Interval loss_interval(Estimate loss);

/* The same for a loss on the lab's rows. Where mistakes are counted, seeing none in n rows still allows 3 in
 * n. */
Interval lab_interval(const Lab *lab, Loss loss, Estimate estimate);

#endif
