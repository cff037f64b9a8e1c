#include "base/spread.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <stdbool.h>

#include "base/vector.h"

enum { PIECE = 1024 }; /* values that stay in the first-level cache for three passes */

G_ALWAYS_INLINE static inline Spread extent_of(const double *values, const double *weights, size_t count) {
    double least = INFINITY, most = -INFINITY, present = 0, missing = 0;
#pragma omp simd reduction(min : least) reduction(max : most) reduction(+ : present, missing)
    for (size_t i = 0; i < count; i++) {
        double value = values[i], weight = weights ? weights[i] : 1;
        least = value < least ? value : least;
        most = value > most ? value : most;
        present += value == value ? weight : 0;
        missing += value == value ? 0 : weight;
    }
    return (Spread){.weight = present, .missing_weight = missing, .least = least, .most = most};
}

/* The weighted sum of (value * scale - origin), or of its square. */
G_ALWAYS_INLINE static inline double sum_around(const double *values, const double *weights, size_t count,
                                                double scale, double origin, bool squared) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++) {
        double offset = values[i] * scale - origin;
        double term = (weights ? weights[i] : 1) * offset * (squared ? offset : 1);
        sum += offset == offset ? term : 0;
    }
    return sum;
}

G_ALWAYS_INLINE static inline Spread measure(const double *values, const double *weights, size_t count) {
    Spread spread = extent_of(values, weights, count);
    if (spread.weight == 0)
        return (Spread){.missing_weight = spread.missing_weight};
    spread.mean = spread.least;
    if (spread.least == spread.most)
        return spread;
    /* A power of two brings the values near 1 without rounding, so that their squares stay in range. */
    double scale = ldexp(1, -MAX(ilogb(fmax(-spread.least, spread.most)), DBL_MIN_EXP));
    double origin = spread.least * scale;
    double mean = origin + sum_around(values, weights, count, scale, origin, false) / spread.weight;
    spread.mean = mean / scale;
    spread.deviation = sqrt(sum_around(values, weights, count, scale, mean, true) / spread.weight) / scale;
    return spread;
}

/* The loops are not vectorised with a test for weights inside, so each case gets its own copy. */
VECTORISED Spread spread_of(const double *values, const double *weights, size_t count) {
    return weights ? measure(values, weights, count) : measure(values, NULL, count);
}

Spread spread_of_rows(const double *values, Rows rows, const double *weights) {
    Spread spread = {0};
    double piece[PIECE];
    for (size_t start = 0; start < rows.count; start += PIECE) {
        size_t count = MIN((size_t)PIECE, rows.count - start);
        for (size_t i = 0; i < count; i++)
            piece[i] = values[rows.index[start + i]];
        spread = spread_merge(spread, spread_of(piece, weights ? weights + start : NULL, count));
    }
    return spread;
}

/* The update of Chan, Golub and LeVeque, on halves and with hypot so that nothing overflows. */
Spread spread_merge(Spread left, Spread right) {
    Spread merged = left.weight > 0 ? left : right;
    merged.missing_weight = left.missing_weight + right.missing_weight;
    if (left.weight == 0 || right.weight == 0)
        return merged;
    merged.weight = left.weight + right.weight;
    double left_share = left.weight / merged.weight, right_share = right.weight / merged.weight;
    double half_gap = right.mean / 2 - left.mean / 2;
    merged.mean = left.mean + right_share * half_gap + right_share * half_gap;
    merged.deviation = hypot(hypot(sqrt(left_share) * left.deviation, sqrt(right_share) * right.deviation),
                             2 * sqrt(left_share * right_share) * half_gap);
    merged.least = fmin(left.least, right.least);
    merged.most = fmax(left.most, right.most);
    return merged;
}

double spread_scale(Spread spread) {
    return spread.deviation >= DBL_MIN ? 1 / spread.deviation : 0;
}
