#include "curve/shape.h"

#include <math.h>

#include "base/sort.h"

double median_of(const double *values, size_t count) {
    double sorted[SHAPE_POINTS];
    memcpy(sorted, values, count * sizeof *values);
    sort_doubles(sorted, count);
    return sorted[(count - 1) / 2] / 2 + sorted[count / 2] / 2;
}

/* Measures how far each point lies outside the range of its two neighbours. Under independent normal noise
 * a third lie inside, and the median of the rest is 0.7 standard deviations. */
double noise_of(const double *values, size_t count) {
    if (count < 3)
        return 0;
    double outside[SHAPE_POINTS];
    for (size_t i = 1; i + 1 < count; i++) {
        double low = fmin(values[i - 1], values[i + 1]), high = fmax(values[i - 1], values[i + 1]);
        outside[i - 1] = fmax(0, fmax(low - values[i], values[i] - high));
    }
    sort_doubles(outside, count - 2);
    return outside[(count - 3) * 2 / 3] / 0.7;
}

/* A median's error is 1.25 times a mean's. */
double level_error(double noise, size_t points) {
    return (points > 2 ? 1.25 : 1) * noise * sqrt(2 / (double)points);
}

static void condense(Shape *shape, Series series) {
    size_t finite = 0, filled = 0;
    for (size_t i = 0; i < series.count; i++)
        finite += isfinite(series.values[i]) != 0;
    shape->block = finite ? (finite + SHAPE_POINTS - 1) / SHAPE_POINTS : 1;
    double mean = 0;
    for (size_t i = 0; i < series.count; i++) {
        if (!isfinite(series.values[i]))
            continue;
        filled++;
        mean += series.values[i] / (double)filled - mean / (double)filled;
        if (--finite % shape->block) /* the first block is the short one */
            continue;
        shape->steps[shape->count] = series_step(series, i);
        shape->losses[shape->count++] = shape->is_score ? -mean : mean;
        mean = 0;
        filled = 0;
    }
}

/* The last median lags behind a trend, so the last loss is believed as far as that trend bears it out. This
 * is Tukey's rule for the ends of a running median. */
static double last_level(const Shape *shape) {
    size_t end = shape->count - 1;
    double level = shape_level(shape, end), before = shape_level(shape, end - 3 * (shape->window / 2));
    return median_of((double[]){shape->losses[end], level, level + (level - before)}, 3);
}

void shape_of(Shape *shape, Series series, bool higher_is_better) {
    *shape = (Shape){.is_score = higher_is_better, .lowest = NAN, .last = NAN};
    condense(shape, series);
    /* A twentieth of the run: wide enough to calm noise, narrow enough to keep the dip after a rate drop. */
    shape->window = shape->count < 10 ? 1 : 2 * MAX(shape->count / 40, 1) + 1;
    for (size_t i = 0; i < shape->count; i++) {
        shape->last = i + 1 < shape->count ? shape_level(shape, i) : last_level(shape);
        if (i == 0 || shape->last <= shape->lowest) {
            shape->lowest = shape->last;
            shape->lowest_at = i;
        }
    }
}

double shape_level(const Shape *shape, size_t at) {
    size_t reach = shape->window / 2;
    /* Curves start steeply, so there the window shrinks; at the end it slides back instead. */
    if (at < reach)
        return median_of(shape->losses, 2 * at + 1);
    return median_of(shape->losses + MIN(at - reach, shape->count - shape->window), shape->window);
}

double shape_level_at_step(const Shape *shape, double step) {
    size_t at = 0;
    while (at + 1 < shape->count && shape->steps[at] < step)
        at++;
    return shape_level(shape, at);
}

double shape_noise(const Shape *shape, size_t from) {
    size_t points = MIN(shape->count, MAX(shape->count - from, 20));
    return noise_of(shape->losses + shape->count - points, points);
}

double shape_size(const Shape *shape, double level) {
    double size = fabs(level);
    if (!shape->is_score || level > 0 || size > 100)
        return size;
    /* Accuracy falling from 99% to 98% doubles the errors. A perfect score still leaves a little room. */
    double perfect = -shape->lowest <= 1 ? 1 : 100;
    return fmin(size, fmax(perfect - size, perfect / 100));
}
