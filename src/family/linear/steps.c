#include "family/linear/steps.h"

#include <math.h>

#include "base/text.h"

static const double SLACK = 1 + 1e-9; /* lets a bound that is a step but for rounding count as one */

size_t steps_between(double strongest, double weakest, double *values) {
    static const double LEADS[] = {5, 2, 1};
    size_t count = 0;
    if (strongest < weakest)
        return 0;
    for (int power = (int)ceil(log10(strongest)); power >= (int)floor(log10(weakest)); power--)
        for (size_t lead = 0; lead < 3; lead++) {
            double value = round_to_digits(LEADS[lead] * pow(10, power), 1);
            if (value <= strongest * SLACK && value * SLACK >= weakest)
                values[count++] = value;
        }
    return count;
}

size_t steps_beyond(double edge, bool weaker, double strongest, double weakest, double *values) {
    double top = weaker ? edge / 1.5 : edge * 100, bottom = weaker ? edge / 100 : edge * 1.5;
    return steps_between(fmin(top, strongest), fmax(bottom, weakest), values);
}
