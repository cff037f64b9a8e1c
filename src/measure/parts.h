/* Splitting a model's squared error into bias², variance and noise. */
#ifndef MEASURE_PARTS_H
#define MEASURE_PARTS_H

#include "measure/growth.h"

typedef struct {
    double bias2, variance, noise;
} Parts;

/* The variance of a score that has its `growth`, before any cap by the noise. */
double parts_variance(const Score *score);

/* They sum to the score's squared error. */
Parts parts_split(const Score *score, double noise);

#endif
