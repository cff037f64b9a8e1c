#include "measure/parts.h"

#include <math.h>

/* Fits on disjoint halves disagree by exactly the variance at half the rows. It is carried to the full size
 * at the rate seen from the quarters to the halves, which lies between staying put (neighbours, deep trees)
 * and halving (linear models). Two bounds catch models that half the rows cannot support. */
double parts_variance(const Score *score) {
    const Level *levels = score->growth->levels;
    double quarter = levels[LEVEL_QUARTER].disagreement, half = levels[LEVEL_HALF].disagreement;
    double three_quarters = levels[LEVEL_THREE_QUARTERS].disagreement,
           repeats = levels[LEVEL_ALL].disagreement;
    double variance = half * (half < quarter ? fmax(half / quarter, 0.5) : 1);
    /* Fits that differ in a third of their rows show at least a third of the variance (Efron and Stein 1981).
     */
    variance = fmin(variance, 3 * three_quarters);
    /* Overlapping fits show only part of the variance. If they disagree more than the halves do, half the
     * rows were too few for the model to move at all, and their share for an unstable model is used: 2/3, and
     * 2/5. */
    variance = fmax(variance, repeats);
    if (fmax(three_quarters, repeats) > half)
        variance = fmax(variance, isnan(repeats) ? 1.5 * three_quarters : 2.5 * repeats);
    return isnan(variance) ? fmax(score->squared - score->train_squared, 0) : variance;
}

Parts parts_split(const Score *score, double noise) {
    Parts parts = {.noise = fmin(noise, score->squared)};
    parts.variance = fmin(parts_variance(score), score->squared - parts.noise);
    parts.bias2 = score->squared - parts.noise - parts.variance;
    return parts;
}
