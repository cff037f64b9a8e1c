/* Extending a learning curve to more rows. */
#ifndef MEASURE_FORECAST_H
#define MEASURE_FORECAST_H

#include "measure/compare.h"

typedef struct {
    double rows, error;
} CurvePoint;

/* Where a curve stands at its last point: the logarithm of the error, and its change as the rows double. */
typedef struct {
    double rows, level, slope;
    double level_variance, slope_variance;
    double wander; /* variance that the slope gains a doubling */
    double
        damping; /* rate at which the slope dies away: 0 is a power law, and more a curve nearing its floor */
    size_t points;
} Trend;

typedef struct {
    double error;
    Interval interval; /* 90% */
    bool cannot_tell;
} Forecast;

/* Whether its ends are more than a factor of three apart. */
bool interval_tells_nothing(Interval interval);

/* Rows ascend, and there is at least one point. */
Trend trend_fit(const CurvePoint *points, size_t count);

Forecast trend_forecast(const Trend *trend, double rows);

/* The rows at which the forecast, and each end of its interval, come down to a goal; infinite for never. */
typedef struct {
    double rows, fewest, most;
    double limit; /* the error at which the forecast levels off */
} Reach;

Reach trend_reach(const Trend *trend, double goal);

#endif
