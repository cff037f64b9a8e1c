/* What a two-class model's held-out predictions would cost at each threshold. */
#ifndef MEASURE_THRESHOLDS_H
#define MEASURE_THRESHOLDS_H

#include "measure/ladder.h"

enum { THRESHOLD_STEPS = 100 };

/* costs[i] is the mean cost of naming the second class from a chance of i / THRESHOLD_STEPS up. Without
 * prices, each mistake costs 1. */
void threshold_costs(const Lab *lab, const Score *score, double costs[THRESHOLD_STEPS]);

#endif
