#include "measure/parts.h"

#include <math.h>

double parts_variance(const Score *score) {
    const Level *levels = score->growth->levels;
    double half = levels[LEVEL_HALF].disagreement, quarter = levels[LEVEL_QUARTER].disagreement;
    double from_halves = half * (half < quarter ? fmax(half / quarter, 0.5) : 1);
    double variance = fmin(from_halves, 3 * levels[LEVEL_THREE_QUARTERS].disagreement);
    return isnan(variance) ? fmax(score->squared - score->train_squared, 0) : variance;
}

Parts parts_split(const Score *score, double noise) {
    Parts parts = {.noise = fmin(noise, score->squared)};
    parts.variance = fmin(parts_variance(score), score->squared - parts.noise);
    parts.bias2 = score->squared - parts.noise - parts.variance;
    return parts;
}
