#include "curve/curve.h"

#include <glib.h>
#include <math.h>

#include "base/chance.h"
#include "curve/shape.h"
#include "curve/watcher.h"

/* Shares of the loss. A rise under the first is not worth acting on; a gain under the second, over the last
 * fifth of a run, is not worth waiting for; a whole run that gains under the third has learnt nothing. */
static const double RISE_THAT_MATTERS = 0.04, GAIN_THAT_MATTERS = 0.005, LEAST_LEARNING = 0.02;
/* Standard errors. A rise is measured from the lowest of many levels, so it needs more than a gain does. */
static const double SURE_RISE = 3, SURE_GAIN = 2;

static const struct {
    CurveVerdict verdict;
    const char *name;
} CAUSES[] = {
    [CAUSE_TOO_SHORT] = {CURVE_INCONCLUSIVE, "too-short"},
    [CAUSE_JUST_TURNED] = {CURVE_INCONCLUSIVE, "just-turned"},
    [CAUSE_DRIFTING] = {CURVE_INCONCLUSIVE, "drifting"},
    [CAUSE_STILL_GAINING] = {CURVE_IMPROVING, "still-gaining"},
    [CAUSE_LEVELLED] = {CURVE_CONVERGED, "levelled"},
    [CAUSE_TURNED] = {CURVE_OVERFIT, "turned"},
    [CAUSE_NEVER_LEARNT] = {CURVE_UNDERFIT, "never-learnt"},
    [CAUSE_SHORT_OF_GOAL] = {CURVE_UNDERFIT, "short-of-goal"},
    [CAUSE_LOSS_SWINGS] = {CURVE_OSCILLATING, "loss-swings"},
    [CAUSE_WEIGHTS_BOUNCE] = {CURVE_OSCILLATING, "weights-bounce"},
    [CAUSE_SETBACK] = {CURVE_OSCILLATING, "setback"},
    [CAUSE_NOT_FINITE] = {CURVE_DIVERGED, "not-finite"},
    [CAUSE_BLEW_UP] = {CURVE_DIVERGED, "blew-up"},
};

const char *curve_cause_name(CurveCause cause) {
    return CAUSES[cause].name;
}

const char *curve_verdict_name(CurveVerdict verdict) {
    static const char *const names[] = {"inconclusive", "improving",   "converged", "overfit",
                                        "underfit",     "oscillating", "diverged"};
    return names[verdict];
}

size_t series_best(Series series, bool higher_is_better) {
    size_t best = series.count;
    double sign = higher_is_better ? -1 : 1;
    for (size_t i = 0; i < series.count; i++)
        if (isfinite(series.values[i]) &&
            (best == series.count || sign * series.values[i] < sign * series.values[best]))
            best = i;
    return best;
}

/* The level a tenth of the way to the lowest. The very first loss says more about the starting weights. */
static double early_level(const Shape *shape) {
    return shape_level(shape, shape->lowest_at / 10);
}

static double rise_error(const Shape *shape) {
    return level_error(shape_noise(shape, shape->lowest_at), shape->window);
}

/* A loss that has all but vanished can double without mattering, so the fall before it counts too. */
static bool rise_matters(const Shape *shape) {
    double size = fmax(shape_size(shape, shape->lowest), (early_level(shape) - shape->lowest) / 10);
    return shape->last - shape->lowest > RISE_THAT_MATTERS * size;
}

static bool has_risen(const Shape *shape) {
    return shape->count > shape->lowest_at + 2 && rise_matters(shape) &&
           shape->last - shape->lowest > SURE_RISE * rise_error(shape);
}

static bool blew_up(const Shape *train) {
    if (train->count < 2)
        return false;
    double start = train->losses[0], rise = train->last - train->lowest;
    /* Swings of an exploding loss are as large as the loss itself, so no test against noise would pass. */
    bool exploded = !train->is_score && train->lowest > 0 && train->last > 10 * start;
    return exploded || (has_risen(train) && rise > (start - train->lowest) / 2);
}

static size_t broken_at_end(Series series) {
    size_t broken = 0;
    while (broken < series.count && !isfinite(series.values[series.count - 1 - broken]))
        broken++;
    return broken;
}

/* One last validation value that is not finite, beside a sound training loss, may well be a passing one. */
static bool ends_broken(const Curves *curves, bool validated) {
    return broken_at_end(curves->train) > 0 ||
           (validated && broken_at_end(curves->validation) > (curves->train.count ? 1 : 0));
}

/* Compares the last few points with those a fifth of the run earlier, or failing that half the run, where
 * noise hides a slow gain. */
static bool is_gaining(const Shape *shape) {
    if (!shape->is_score && shape->last >= 0 && shape->last < early_level(shape) / 1000)
        return false; /* next to nothing is left to gain */
    size_t points = MAX(shape->window, shape->count / 10), end = shape->count - points;
    double now = median_of(shape->losses + end, points);
    double error = level_error(shape_noise(shape, shape->count * 2 / 3), points);
    double worthwhile = GAIN_THAT_MATTERS * shape_size(shape, now);
    if (median_of(shape->losses + end - points, points) - now + SURE_GAIN * error < worthwhile / 4)
        return false; /* whatever was gained came as one step, as at a drop in the learning rate */
    double gain = median_of(shape->losses + end - MAX(shape->count / 5, 1), points) - now;
    if (gain <= worthwhile || gain > SURE_GAIN * error)
        return gain > worthwhile;
    return median_of(shape->losses + end - shape->count * 2 / 5, points) - now > gain + SURE_GAIN * error;
}

static bool has_learnt(const Shape *shape) {
    if (!shape->count)
        return false;
    double noise = shape_noise(shape, 0), least = LEAST_LEARNING * shape_size(shape, shape->losses[0]);
    size_t points = MAX(shape->count / 4, 1);
    double slow_gain =
        median_of(shape->losses, points) - median_of(shape->losses + shape->count - points, points);
    return shape->losses[0] - shape->lowest > fmax(least, SURE_RISE * noise) ||
           slow_gain > fmax(least, SURE_GAIN * level_error(noise, points));
}

/* A log that begins well into the run may have missed all the learning. */
static bool shows_start(const Shape *shape) {
    return shape->steps[0] <= fmax(1, shape->steps[shape->count - 1] / 10);
}

/* Swings that are large beside both the loss and all that was learnt, and are not dying down. */
static bool swings(const Shape *shape) {
    if (shape->count < 6)
        return false;
    size_t half = shape->count / 2;
    double early = noise_of(shape->losses, half), late = noise_of(shape->losses + half, shape->count - half);
    double level = median_of(shape->losses + half, shape->count - half);
    return late > 0.2 * shape_size(shape, level) && late > 0.25 * (shape->losses[0] - level) &&
           late >= 0.8 * early;
}

static double finite_mean(const double *values, size_t from, size_t to) {
    double sum = 0, count = 0;
    for (size_t i = from; values && i < to; i++)
        if (isfinite(values[i])) {
            sum += values[i];
            count++;
        }
    return count > 0 ? sum / count : NAN;
}

/* Whether the last updates are at least `share` of the first ones, and have stopped shrinking. */
static bool weights_move(const Curves *curves, double share) {
    size_t count = curves->train.count, part = MAX(count / 4, 1);
    if (count < 3)
        return false;
    double late = finite_mean(curves->update_sizes, count - part, count);
    return late > share * finite_mean(curves->update_sizes, 0, MAX(count / 20, 1) + 1) &&
           late > 0.9 * finite_mean(curves->update_sizes, count - 2 * part, count - part);
}

/* Mini-batch noise around a minimum gives reversals of one half; overshooting gives nearly one. */
static bool weights_bounce(const Curves *curves) {
    size_t count = curves->train.count;
    return weights_move(curves, 0.1) &&
           finite_mean(curves->reversals, count - MAX(count / 4, 1), count) > 0.75;
}

/* Whether training, too, ended worse than it was when `judged` was at its best. */
static bool training_fell_back(const Shape *train, const Shape *judged) {
    if (train == judged)
        return true;
    return has_risen(train) && train->last - shape_level_at_step(train, judged->steps[judged->lowest_at]) >
                                   (train->last - train->lowest) / 2;
}

/* A goal that training reaches is within the model's power, whatever validation does. */
static bool short_of_goal(const Curves *curves, const Shape *train, const Shape *judged) {
    double goal = curves->higher_is_better ? -curves->goal : curves->goal;
    return curves->has_goal && judged->lowest > goal && (curves->train_measure || !(train->lowest <= goal));
}

static CurveCause cause_of_plateau(const Curves *curves, const Shape *train, const Shape *judged) {
    if (weights_bounce(curves))
        return CAUSE_WEIGHTS_BOUNCE;
    if (swings(judged) && (!train->count || swings(train)))
        return CAUSE_LOSS_SWINGS;
    if (!has_learnt(train) && !has_learnt(judged) && shows_start(train->count ? train : judged))
        return judged->count < 4 ? CAUSE_TOO_SHORT : CAUSE_NEVER_LEARNT;
    if (judged->count < 10 && rise_matters(judged))
        return CAUSE_JUST_TURNED;
    if (weights_move(curves, 0.5))
        return CAUSE_DRIFTING;
    return short_of_goal(curves, train, judged) ? CAUSE_SHORT_OF_GOAL : CAUSE_LEVELLED;
}

static CurveCause cause_of(const Curves *curves, const Shape *train, const Shape *judged) {
    if (ends_broken(curves, judged != train))
        return CAUSE_NOT_FINITE;
    if (blew_up(train))
        return CAUSE_BLEW_UP;
    if (judged->count < 3)
        return CAUSE_TOO_SHORT;
    if (has_risen(judged))
        return training_fell_back(train, judged) ? CAUSE_SETBACK : CAUSE_TURNED;
    return is_gaining(judged) ? CAUSE_STILL_GAINING : cause_of_plateau(curves, train, judged);
}

/* A few points can be monotone by luck, so the doubt about a short curve rests on the size of its moves. */
static double confidence_in_rise(const Shape *shape) {
    double rise = shape->last - shape->lowest;
    if (!(rise > 0) || shape->count < 3)
        return 0;
    double error = fmax(rise_error(shape), rise / (double)(shape->count - shape->lowest_at));
    double tries = fmax(1, (double)shape->count / (double)shape->window / 4);
    return pow(1 - student_tail(rise / error, (double)shape->count - 2), tries);
}

static double watched_stop(Series series, Watcher watcher) {
    for (size_t i = 0; i < series.count; i++)
        if (watcher_add(&watcher, series.values[i]) != WATCH_GO_ON)
            return series_step(series, i);
    return NAN;
}

/* Training is watched too, as it can break long before the next validation. */
static double first_stop(const Curves *curves) {
    return fmin(watched_stop(curves->validation, (Watcher){.higher_is_better = curves->higher_is_better}),
                watched_stop(curves->train, (Watcher){.faults_only = true}));
}

Judgement curve_judge(const Curves *curves) {
    bool higher = curves->higher_is_better;
    Shape train, validation;
    shape_of(&train, curves->train,
             curves->train_measure ? curves->train_measure == TRAIN_OTHER_SCORE : higher);
    shape_of(&validation, curves->validation, higher);
    const Shape *judged = validation.count ? &validation : &train;
    Series series = validation.count ? curves->validation : curves->train;
    CurveCause cause = cause_of(curves, &train, judged);
    size_t best = series_best(series, higher);
    return (Judgement){
        .verdict = CAUSES[cause].verdict,
        .cause = cause,
        .validated = validation.count > 0,
        .best_step = best < series.count ? series_step(series, best) : NAN,
        .best_value = best < series.count ? series.values[best] : NAN,
        .final_value = higher ? -judged->last : judged->last,
        .lost = judged->last - judged->lowest,
        .noise = shape_noise(judged, judged->lowest_at) * sqrt((double)judged->block),
        .confidence = confidence_in_rise(judged),
        .stop_at = first_stop(curves),
    };
}
