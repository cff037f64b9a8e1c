#include "curve/watcher.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "curve/shape.h"

/* Shares of the loss. A change under the first is nothing; one over the second is plain at a glance. */
static const double LEAST_CHANGE = 3e-4, PLAIN_CHANGE = 0.03;
/* Under half a percent of roughness, a lower learning rate has little left to take back. */
static const double QUIET = 0.005;
/* Much of a rough curve's height is the jitter of its weights, which the next drop in the learning rate
 * removes. A rise must be more than such a drop would undo, and not only more than chance. */
static const double ROUGHNESSES_FOR_A_TURN = 6;
enum { LEAST_WAIT = 6, FULL_WAIT = 16, QUIET_WAIT = 20, LONG_WAIT = 200 };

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
    watcher->first = first ? loss : watcher->first;
    watcher->since_best++;
    watcher->since_gain++;
    if (first || loss < watcher->best) {
        watcher->best = loss;
        watcher->best_at = watcher->seen - 1;
        watcher->since_best = 0;
    }
    if (first || loss < watcher->gained - LEAST_CHANGE * fabs(watcher->gained)) {
        watcher->gained = loss;
        watcher->since_gain = 0;
    }
}

/* A standard deviation from second differences, which ignore a trend but see slow wandering. For independent
 * normal noise their median size is 1.65 deviations. */
static double roughness(const Watcher *watcher) {
    size_t count = remembered(watcher);
    const double *losses = latest(watcher, count);
    double bends[WATCHER_MEMORY];
    for (size_t i = 0; i + 2 < count; i++)
        bends[i] = fabs((losses[i + 2] - losses[i + 1]) - (losses[i + 1] - losses[i]));
    return median_of(bends, count - 2) / 1.65;
}

/* Runs often idle, or drift upwards, before they start to learn. */
static bool has_started(const Watcher *watcher) {
    return watcher->first - watcher->best > PLAIN_CHANGE / 3 * fabs(watcher->best);
}

/* Only the best weights are kept, so the question is whether luck could still bring a new best. That is asked
 * of the luckiest recent point. Before the full wait is over, the evidence has to be the stronger. */
static bool has_turned(const Watcher *watcher) {
    size_t wait = watcher->since_best;
    if (wait < LEAST_WAIT)
        return false;
    size_t count = MIN(wait / 3, WATCHER_MEMORY / 2);
    double rise = INFINITY, haste = fmax(1, (double)FULL_WAIT / (double)wait);
    for (size_t i = 0; i < count; i++)
        rise = fmin(rise, latest(watcher, count)[i] - watcher->best);
    double least = haste > 1 || !has_started(watcher) ? PLAIN_CHANGE : LEAST_CHANGE;
    return rise > least * fabs(watcher->best) &&
           rise > ROUGHNESSES_FOR_A_TURN * haste * haste * roughness(watcher);
}

/* A rough plateau is what a run looks like before its learning rate drops, so it gets far longer. */
static bool has_stalled(const Watcher *watcher) {
    size_t before = watcher->finite - watcher->since_gain;
    if (watcher->since_gain < MAX(QUIET_WAIT, before))
        return false;
    return watcher->since_gain >= MAX(LONG_WAIT, 2 * before) ||
           (has_started(watcher) && roughness(watcher) <= QUIET * fabs(watcher->best));
}

/* Half-precision validation can overflow for the first epochs and then recover. */
static bool has_broken(const Watcher *watcher) {
    return watcher->broken >= (watcher->finite > 10 ? 3 : 10) &&
           (watcher->finite > 0 || watcher->faults_only);
}

static WatchCall decide(const Watcher *watcher) {
    if (has_broken(watcher))
        return WATCH_NOT_FINITE;
    if (watcher->broken || watcher->faults_only)
        return WATCH_GO_ON;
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
