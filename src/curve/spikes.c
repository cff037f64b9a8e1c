#include "curve/spikes.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "curve/shape.h"

enum { MEMORY = 24, LEAST_MEMORY = 5, NOISES = 10 };

/* The level that a loss jumped from, or NaN if it is no spike. A spike rises by half the loss, by far more
 * than the recent noise, and by a quarter of all that was learnt. */
static double level_before_spike(const double *recent, size_t count, double first, double loss) {
    if (count < LEAST_MEMORY || loss - recent[count - 1] <= fabs(recent[count - 1]) / 4)
        return NAN;
    double level = median_of(recent + count - LEAST_MEMORY, LEAST_MEMORY), rise = loss - level;
    return rise > fabs(level) / 2 && rise > (first - level) / 4 && rise > NOISES * noise_of(recent, count)
               ? level
               : NAN;
}

Spikes spikes_find(Series losses) {
    Spikes spikes = {.peak = -INFINITY, .recovered = true};
    double recent[MEMORY] = {0}, first = NAN, level = NAN;
    size_t count = 0;
    for (size_t i = 0; i < losses.count; i++) {
        double loss = losses.values[i];
        if (!isfinite(loss))
            continue;
        first = count ? first : loss;
        if (spikes.recovered) {
            level = level_before_spike(recent + MEMORY - count, count, first, loss);
            spikes.count += isnan(level) ? 0 : 1;
        }
        spikes.recovered = !(loss > level + fabs(level) / 4);
        if (!spikes.recovered && loss > spikes.peak)
            spikes = (Spikes){spikes.count, series_step(losses, i), loss, level};
        memmove(recent, recent + 1, (MEMORY - 1) * sizeof loss);
        recent[MEMORY - 1] = loss;
        count = MIN(count + 1, MEMORY);
    }
    return spikes;
}
