/* A damped local trend (Gardner and McKenzie 1985) in the logarithms of rows and error, followed by a Kalman
 * filter. How noisy the curve is, how fast its slope wanders and how fast it flattens are all unknown, so the
 * filter runs for a grid of them and the runs are averaged by how well each foresaw the points. No single fit
 * is trusted, which is what keeps one lucky point from swinging the answer. */
#include "measure/forecast.h"

#include <math.h>

#include "base/chance.h"

static const double NOISES[] = {0.001, 0.003, 0.01, 0.03, 0.1, 0.3};
static const double WANDERS[] = {0.003, 0.01, 0.03, 0.1, 0.3};
static const double DAMPINGS[] = {0.01, 0.05, 0.12, 0.25, 0.5};
enum { FILTERS = G_N_ELEMENTS(NOISES) * G_N_ELEMENTS(WANDERS) * G_N_ELEMENTS(DAMPINGS) };

/* Before any point is seen: errors typically start out falling like rows^-0.2. */
static const double FIRST_SLOPE = -0.15, FIRST_SLOPE_SPREAD = 0.06;
static const double LEVEL_WANDER = 0.3; /* against the slope's: real curves have steps as well as bends */
static const double FORGETTING = 0.1;   /* a doubling: small samples behave differently from large ones */
static const double RISE_KEPT = 0.2;    /* a rising error is mostly a passing peak */
static const double SURPRISE = 0.06;    /* a doubling: changes of regime that no earlier point hints at */
static const double SLOPE_DOUBT = 0.25; /* of the forecast change */
static const double FURTHEST_DOUBLINGS = 20;

typedef struct {
    Trend trend;
    double noise, covariance, evidence;
} Filter;

/* How far a slope of 1 carries the level in that many doublings. */
static double carried(double damping, double doublings) {
    return -expm1(-damping * doublings) / damping;
}

static void advance(Filter *filter, double step) {
    Trend *trend = &filter->trend;
    double kept = exp(-trend->damping * step), reach = carried(trend->damping, step);
    trend->level += trend->slope * reach;
    trend->slope *= kept;
    trend->level_variance += reach * (2 * filter->covariance + reach * trend->slope_variance) +
                             trend->wander * step * (step * step / 3 + LEVEL_WANDER * LEVEL_WANDER);
    filter->covariance =
        kept * (filter->covariance + reach * trend->slope_variance) + trend->wander * step * step / 2;
    trend->slope_variance = kept * kept * trend->slope_variance + trend->wander * step;
    filter->evidence *= exp(-FORGETTING * step);
}

/* The evidence uses Student's t with 4 degrees of freedom, so that one odd point does not decide it. */
static void observe(Filter *filter, double level) {
    Trend *trend = &filter->trend;
    double variance = trend->level_variance + filter->noise, miss = level - trend->level;
    filter->evidence -= 0.5 * log(variance) + 2.5 * log1p(miss * miss / variance / 4);
    trend->level += trend->level_variance / variance * miss;
    trend->slope += filter->covariance / variance * miss;
    trend->slope_variance -= filter->covariance * filter->covariance / variance;
    filter->covariance *= filter->noise / variance;
    trend->level_variance *= filter->noise / variance;
}

static Filter run_filter(size_t setting, const CurvePoint *points, size_t count, double least_error) {
    size_t noise = setting % G_N_ELEMENTS(NOISES), rest = setting / G_N_ELEMENTS(NOISES);
    Filter filter = {.trend = {.level = log(fmax(points[0].error, least_error)),
                               .slope = FIRST_SLOPE,
                               .level_variance = pow(NOISES[noise], 2),
                               .slope_variance = pow(FIRST_SLOPE_SPREAD, 2),
                               .wander = pow(WANDERS[rest % G_N_ELEMENTS(WANDERS)], 2),
                               .damping = DAMPINGS[rest / G_N_ELEMENTS(WANDERS)]},
                     .noise = pow(NOISES[noise], 2)};
    for (size_t at = 1; at < count; at++) {
        advance(&filter, log2(points[at].rows / points[at - 1].rows));
        observe(&filter, log(fmax(points[at].error, least_error)));
    }
    return filter;
}

Trend trend_fit(const CurvePoint *points, size_t count) {
    double least_error = INFINITY, best_evidence = -INFINITY, total = 0;
    for (size_t at = 0; at < count; at++)
        least_error = points[at].error > 0 ? fmin(least_error, points[at].error) : least_error;
    Trend mean = {.rows = points[count - 1].rows, .points = count};
    if (isinf(least_error))
        return (Trend){.rows = mean.rows, .level = -INFINITY, .damping = 1, .points = count};
    Filter filters[FILTERS];
    for (size_t setting = 0; setting < FILTERS; setting++) {
        filters[setting] = run_filter(setting, points, count, least_error / 10); /* which stands in for 0 */
        best_evidence = fmax(best_evidence, filters[setting].evidence);
    }
    for (const Filter *filter = filters; filter < filters + FILTERS; filter++)
        total += exp(filter->evidence - best_evidence);
    for (const Filter *filter = filters; filter < filters + FILTERS; filter++) {
        double weight = exp(filter->evidence - best_evidence) / total;
        mean.level += weight * filter->trend.level;
        mean.slope += weight * filter->trend.slope;
        mean.level_variance += weight * filter->trend.level_variance;
        mean.slope_variance += weight * filter->trend.slope_variance;
        mean.wander += weight * filter->trend.wander;
        mean.damping += weight * filter->trend.damping;
    }
    return mean;
}

bool interval_tells_nothing(Interval interval) {
    return !(interval.high <= 3 * interval.low) && interval.high != 0;
}

Forecast trend_forecast(const Trend *trend, double rows) {
    double doublings = log2(rows / trend->rows), reach = carried(trend->damping, doublings);
    double change = reach * trend->slope * (trend->slope > 0 ? RISE_KEPT : 1);
    double spread = NORMAL_95 * sqrt(trend->level_variance + trend->slope_variance * reach * reach +
                                     trend->wander * pow(doublings, 3) / 6 + pow(SURPRISE * reach, 2) +
                                     pow(SLOPE_DOUBT * change, 2));
    Forecast forecast = {exp(trend->level + change),
                         {exp(trend->level + change - spread), exp(trend->level + change + spread)}};
    forecast.cannot_tell = trend->points < 3 || interval_tells_nothing(forecast.interval);
    return forecast;
}

Reach trend_reach(const Trend *trend, double goal) {
    const double step = 1.0 / 128;
    Reach reach = {INFINITY, INFINITY, INFINITY,
                   trend_forecast(trend, trend->rows * exp2(FURTHEST_DOUBLINGS)).error};
    for (size_t steps = (size_t)(FURTHEST_DOUBLINGS / step); steps > 0; steps--) {
        double rows = trend->rows * exp2((double)steps * step);
        Forecast forecast = trend_forecast(trend, rows);
        reach.rows = forecast.error <= goal ? rows : reach.rows;
        reach.fewest = forecast.interval.low <= goal ? rows : reach.fewest;
        reach.most = forecast.interval.high <= goal ? rows : reach.most;
    }
    return reach;
}
