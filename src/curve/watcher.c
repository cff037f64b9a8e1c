#include "curve/watcher.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "curve/shape.h"

/* Gains under a ten-thousandth do not restart the wait. */
static const double LEAST_GAIN = 1e-4;
/* Under half a percent of noise, a lower learning rate has little left to take back. */
static const double QUIET = 0.005;
enum { LEAST_WAIT = 6, NOISES_FOR_A_TURN = 3, QUIET_WAIT = 20, NOISY_WAIT = 120 };

static size_t remembered(const Watcher *watcher) {
    return MIN(watcher->finite, WATCHER_MEMORY);
}

static const double *latest(const Watcher *watcher, size_t count) {
    return watcher->recent + WATCHER_MEMORY - count;
}

static void remember(Watcher *watcher, double loss) {
    memmove(watcher->recent, watcher->recent + 1, (WATCHER_MEMORY - 1) * sizeof loss);
    watcher->recent[WATCHER_MEMORY - 1] = loss;
    bool first = watcher->finite++ == 0;
    watcher->since_best++;
    watcher->since_gain++;
    if (first || loss < watcher->best) {
        watcher->best = loss;
        watcher->best_at = watcher->seen - 1;
        watcher->since_best = 0;
    }
    if (first || loss < watcher->gained - LEAST_GAIN * fabs(watcher->gained)) {
        watcher->gained = loss;
        watcher->since_gain = 0;
    }
}

static double recent_noise(const Watcher *watcher) {
    return noise_of(latest(watcher, remembered(watcher)), remembered(watcher));
}

/* Only the best weights are kept, so what matters is whether luck could still bring a new best. It cannot
 * once even the luckiest recent point is several noises above the best. */
static bool has_turned(const Watcher *watcher) {
    if (watcher->since_best < MAX(LEAST_WAIT, watcher->finite / 25))
        return false;
    size_t count = MIN(watcher->since_best / 2, WATCHER_MEMORY / 2);
    double luckiest = INFINITY;
    for (size_t i = 0; i < count; i++)
        luckiest = fmin(luckiest, latest(watcher, count)[i]);
    double rise = luckiest - watcher->best;
    return rise > LEAST_GAIN * fabs(watcher->best) && rise > NOISES_FOR_A_TURN * recent_noise(watcher);
}

/* A noisy plateau is what a run looks like before its learning rate drops, so it gets far longer. */
static bool has_stalled(const Watcher *watcher) {
    size_t before = watcher->finite - watcher->since_gain;
    if (watcher->since_gain < MAX(QUIET_WAIT, before))
        return false;
    return watcher->since_gain >= MAX(NOISY_WAIT, 2 * before) ||
           recent_noise(watcher) <= QUIET * fabs(watcher->best);
}

static WatchCall decide(const Watcher *watcher) {
    /* Half-precision validation can overflow for the first epochs and then recover. */
    if (watcher->broken)
        return watcher->broken >= (watcher->finite > 10 ? 3 : 10) && watcher->finite ? WATCH_NOT_FINITE
                                                                                     : WATCH_GO_ON;
    if (has_turned(watcher))
        return WATCH_TURNED;
    return has_stalled(watcher) ? WATCH_STALLED : WATCH_GO_ON;
}

WatchCall watcher_add(Watcher *watcher, double value) {
    watcher->seen++;
    watcher->broken = isfinite(value) ? 0 : watcher->broken + 1;
    if (isfinite(value))
        remember(watcher, watcher->higher_is_better ? -value : value);
    if (watcher->call == WATCH_GO_ON)
        watcher->call = decide(watcher);
    return watcher->call;
}
