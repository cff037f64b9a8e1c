#include "base/chance.h"

#include <math.h>

/* Wallace (1959) maps t to a normal deviate. Quantiles are within 1% from three degrees of freedom on. */
static double normal_deviate(double t, double freedom) {
    return copysign((8 * freedom + 1) / (8 * freedom + 3) * sqrt(freedom * log1p(t * t / freedom)), t);
}

double student_tail(double t, double freedom) {
    return erfc(normal_deviate(t, freedom) / M_SQRT2) / 2;
}

double student_quantile(double tail, double freedom) {
    double low = 0, high = 1e6;
    for (int halving = 0; halving < 50; halving++) {
        double middle = (low + high) / 2;
        *(student_tail(middle, freedom) > tail ? &low : &high) = middle;
    }
    return high;
}
