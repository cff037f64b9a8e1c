/* A series reduced to a few hundred finite losses, and robust measures of their level and noise. */
#ifndef CURVE_SHAPE_H
#define CURVE_SHAPE_H

#include "curve/curve.h"

enum { SHAPE_POINTS = 512 };

/* Lower is better throughout: a score is negated. */
typedef struct {
    size_t count;
    double losses[SHAPE_POINTS]; /* means of equal blocks, where the series is longer than this */
    double steps[SHAPE_POINTS];
    size_t block;  /* points in each */
    size_t window; /* losses behind each level; odd */
    bool is_score;
    size_t lowest_at;    /* where the level is lowest */
    double lowest, last; /* levels */
} Shape;

void shape_of(Shape *shape, Series series, bool higher_is_better);

/* The running median around a point. Unlike a mean it ignores spikes and keeps the cliff at a rate drop. */
double shape_level(const Shape *shape, size_t at);
double shape_level_at_step(const Shape *shape, double step);

/* The noise of the losses from `from` on, reaching further back where those are too few. */
double shape_noise(const Shape *shape, size_t from);

/* The standard error of the difference between two medians of `points` losses with that noise. */
double level_error(double noise, size_t points);

/* What a change near `level` is measured against: the loss itself, or a score's distance from perfect. */
double shape_size(const Shape *shape, double level);

/* Of at most SHAPE_POINTS finite values. The median needs at least one. */
double median_of(const double *values, size_t count);

/* A standard deviation that ignores trends, cliffs and rare spikes: 0 for any monotone series. */
double noise_of(const double *values, size_t count);

#endif
