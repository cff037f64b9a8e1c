#include "base/fused.h"

#include "base/exponential.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/vector.h"

enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1023 };

/* log 2 in two pieces; a whole number up to 2^20 times the first is exact (Cody and Waite). */
static const double LOG2_HIGH = 0x1.62e42feep-1, LOG2_LOW = 0x1.a39ef35793c76p-33;

static inline uint64_t bits_of(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double from_bits(uint64_t bits) {
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* exp(x) = 2^k exp(r) with |r| <= log(2) / 2, where Taylor's series to r^13 is exact to rounding. */
VECTORISED void vector_exp(double *values, size_t count) {
    const double rounder = 0x1.8p52; /* adding it leaves the nearest whole number in the low bits */
    for (size_t i = 0; i < count; i++) {
        double shifted = values[i] * M_LOG2E + rounder, k = shifted - rounder;
        double r = values[i] - k * LOG2_HIGH - k * LOG2_LOW, r2 = r * r, r4 = r2 * r2;
        double low = 1. / 2 + r * (1. / 6) + r2 * (1. / 24 + r * (1. / 120));
        double middle = 1. / 720 + r * (1. / 5040) + r2 * (1. / 40320 + r * (1. / 362880));
        double high = 1. / 3628800 + r * (1. / 39916800) + r2 * (1. / 479001600 + r * (1. / 6227020800));
        double series = 1 + (r + r2 * (low + r4 * (middle + r4 * high)));
        values[i] = series * from_bits((bits_of(shifted) + EXPONENT_BIAS) << FRACTION_BITS);
    }
}

/* log(x) = k log(2) + 2 atanh(s), where s = (m - 1) / (m + 1) and m = x / 2^k is within sqrt(2) of 1. */
VECTORISED void vector_log(double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = bits_of(values[i]);
        uint64_t exponent = (bits + bits_of(1) - bits_of(M_SQRT1_2)) >> FRACTION_BITS;
        double m = from_bits(bits - ((exponent - EXPONENT_BIAS) << FRACTION_BITS));
        double k = from_bits(bits_of(0x1p52) | exponent) - (0x1p52 + EXPONENT_BIAS);
        double s = (m - 1) / (m + 1), s2 = s * s, s4 = s2 * s2, s8 = s4 * s4;
        double low = 2. / 3 + s2 * (2. / 5) + s4 * (2. / 7 + s2 * (2. / 9));
        double high = 2. / 11 + s2 * (2. / 13) + s4 * (2. / 15 + s2 * (2. / 17));
        double series = 2 * s + s * s2 * (low + s8 * (high + s8 * (2. / 19)));
        values[i] = k * LOG2_HIGH + (series + k * LOG2_LOW);
    }
}
