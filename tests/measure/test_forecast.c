#include <criterion/criterion.h>
#include <math.h>

#include "measure/forecast.h"

enum { POINTS = 13 };

static double true_error(double floor, double rows) {
    return floor + 2 / sqrt(rows);
}

/* Sizes from 100 to 6,400. */
static Trend measure(double floor, double noise, double unit, uint64_t seed) {
    Random random = random_stream(seed, 0);
    CurvePoint points[POINTS];
    for (size_t at = 0; at < POINTS; at++) {
        double rows = 100 * exp2((double)at / 2);
        points[at] = (CurvePoint){rows, unit * true_error(floor, rows) * exp(noise * random_normal(&random))};
    }
    return trend_fit(points, POINTS);
}

Test(forecast, follows_a_power_law_with_or_without_a_floor) {
    for (size_t tenths = 0; tenths < 3; tenths++) {
        double floor = (double)tenths / 10;
        Trend trend = measure(floor, 0, 1, 0);
        Forecast forecast = trend_forecast(&trend, 25600);
        cr_assert_float_eq(forecast.error, true_error(floor, 25600), 0.03 * forecast.error);
        cr_assert_not(forecast.cannot_tell);
    }
}

Test(forecast, noise_does_not_swing_the_answer_and_the_interval_covers) {
    size_t covered = 0;
    for (uint64_t seed = 0; seed < 50; seed++) {
        Trend trend = measure(0.1, 0.03, 1, seed);
        Forecast forecast = trend_forecast(&trend, 25600);
        double truth = true_error(0.1, 25600);
        cr_assert_float_eq(forecast.error, truth, 0.15 * truth);
        covered += forecast.interval.low < truth && truth < forecast.interval.high;
    }
    cr_assert_geq(covered, 45);
}

Test(forecast, units_do_not_matter) {
    Trend plain = measure(0.1, 0.03, 1, 1), scaled = measure(0.1, 0.03, 1e9, 1);
    cr_assert_float_eq(trend_forecast(&scaled, 1e5).error / 1e9, trend_forecast(&plain, 1e5).error, 1e-9);
}

Test(forecast, a_goal_is_reached_where_the_law_says_or_never) {
    Trend falling = measure(0, 0, 1, 0), floored = measure(0.1, 0, 1, 0);
    Reach reach = trend_reach(&falling, 0.01);
    cr_assert_float_eq(reach.rows, 40000, 4000);
    cr_assert(reach.fewest < 40000 && 40000 < reach.most);
    cr_assert(isinf(trend_reach(&floored, 0.08).rows));
}
