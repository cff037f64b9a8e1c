#include "base/chance.h"

#include <math.h>
#include <stddef.h>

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

/* The chance of `most` or fewer in `trials`. The terms go by ratios, in logarithms, so that none underflows.
 */
static double binomial_at_most(size_t most, double trials, double rate) {
    double term = trials * log1p(-rate), sum = exp(term);
    for (size_t count = 1; count <= most; count++) {
        term += log((trials - (double)count + 1) / (double)count * rate / (1 - rate));
        sum += exp(term);
    }
    return sum;
}

/* Clopper and Pearson (1934) where either outcome is rare, and the bell curve fails; Wilson (1927) elsewhere.
 */
double binomial_upper(double rate, double trials) {
    const double rare = 100;
    trials = fmax(round(trials), 1);
    double seen = ceil(rate * trials - 1e-6), unseen = trials - seen, pull = NORMAL_95 * NORMAL_95 / trials;
    if (unseen <= 0)
        return 1;
    if (fmin(seen, unseen) > rare)
        return (rate + pull / 2 + sqrt(pull * (rate * (1 - rate) + pull / 4))) / (1 + pull);
    double low = rate, high = 1;
    for (int halving = 0; halving < 50; halving++) {
        double middle = (low + high) / 2;
        double chance = seen <= unseen ? binomial_at_most((size_t)seen, trials, middle)
                                       : 1 - binomial_at_most((size_t)unseen - 1, trials, 1 - middle);
        *(chance > 0.05 ? &low : &high) = middle;
    }
    return high;
}
