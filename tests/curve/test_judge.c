#include <criterion/criterion.h>
#include <glib.h>
#include <math.h>

#include "base/random.h"
#include "curve/curve.h"
#include "curve/shape.h"

#define SERIES(...) ((Series){(const double[]){__VA_ARGS__}, G_N_ELEMENTS(((const double[]){__VA_ARGS__}))})

static CurveCause cause_of(Series train, Series validation) {
    return curve_judge(&(Curves){train, validation}).cause;
}

/* Prediction = weight x 2, target 6, squared error, from weight 2. */
static CurveVerdict one_weight(double rate, size_t epochs) {
    double losses[64] = {4}, sizes[64] = {NAN}, reversals[64] = {NAN}, weight = 2, previous = NAN;
    for (size_t epoch = 1; epoch <= epochs; epoch++) {
        double update = -rate * 4 * (2 * weight - 6);
        weight += update;
        losses[epoch] = pow(2 * weight - 6, 2);
        sizes[epoch] = fabs(update);
        reversals[epoch] = -update * previous / fabs(update * previous);
        previous = update;
    }
    Curves curves = {.train = {losses, epochs + 1}, .update_sizes = sizes, .reversals = reversals};
    return curve_judge(&curves).verdict;
}

Test(curve, one_weight_settles_bounces_or_diverges) {
    for (size_t epochs = 3; epochs < 64; epochs++) {
        cr_assert_eq(one_weight(0.1, epochs), CURVE_CONVERGED, "%zu epochs", epochs);
        cr_assert_eq(one_weight(0.25, epochs), CURVE_OSCILLATING, "%zu epochs", epochs);
        cr_assert_eq(one_weight(0.3, epochs), CURVE_DIVERGED, "%zu epochs", epochs);
    }
}

Test(curve, shrinking_swings_are_not_failure) {
    cr_assert_eq(one_weight(0.2, 3), CURVE_IMPROVING);
    cr_assert_eq(one_weight(0.2, 40), CURVE_CONVERGED);
    cr_assert_eq(one_weight(0.249, 40), CURVE_IMPROVING);
}

Test(curve, a_flat_loss_with_moving_weights_has_not_converged) {
    Curves curves = {.train = SERIES(4, 2, 2, 2, 2, 2, 2, 2)};
    cr_assert_eq(curve_judge(&curves).verdict, CURVE_CONVERGED);
    curves.update_sizes = (const double[]){NAN, 1, 1, 1, 1, 1, 1, 1};
    cr_assert_eq(curve_judge(&curves).cause, CAUSE_DRIFTING);
}

Test(curve, short_curves) {
    Series falling = SERIES(1, 0.7, 0.5, 0.4, 0.3), none = {0};
    Judgement turned = curve_judge(&(Curves){falling, SERIES(0.9, 0.6, 0.5, 0.55, 0.6)});
    cr_assert(turned.verdict == CURVE_OVERFIT && turned.best_step == 2 && turned.best_value == 0.5);
    cr_assert_eq(cause_of(falling, SERIES(0.9, 0.6, 0.5, 0.45, 0.5)), CAUSE_JUST_TURNED);
    cr_assert_eq(cause_of(falling, SERIES(NAN, NAN, NAN, NAN, NAN)), CAUSE_STILL_GAINING);
    cr_assert_eq(cause_of(falling, SERIES(1, NAN, 0.6, 0.5, 0.4)), CAUSE_STILL_GAINING);
    cr_assert_eq(cause_of(SERIES(1, 0.5, INFINITY), none), CAUSE_NOT_FINITE);
    cr_assert_eq(cause_of(SERIES(NAN, NAN), none), CAUSE_NOT_FINITE);
    cr_assert_eq(cause_of(SERIES(0.69, 0.69, 0.69, 0.69, 0.69), none), CAUSE_NEVER_LEARNT);
    cr_assert_eq(cause_of(SERIES(1, 3, 1, 3, 1, 3, 1, 3), none), CAUSE_LOSS_SWINGS);
    cr_assert_eq(cause_of(SERIES(1), none), CAUSE_TOO_SHORT);
    cr_assert_eq(cause_of(none, none), CAUSE_TOO_SHORT);
}

Test(curve, a_plateau_underfits_only_against_a_goal) {
    Curves curves = {.train = SERIES(4, 2, 1, 1, 1, 1), .goal = 0.5};
    cr_assert_eq(curve_judge(&curves).verdict, CURVE_CONVERGED);
    curves.has_goal = true;
    cr_assert_eq(curve_judge(&curves).cause, CAUSE_SHORT_OF_GOAL);
    curves.goal = 1.5;
    cr_assert_eq(curve_judge(&curves).verdict, CURVE_CONVERGED);
}

Test(curve, a_late_step_down_is_not_a_trend) {
    double losses[100];
    for (size_t i = 0; i < 100; i++)
        losses[i] = i < 10 ? 2 : i < 78 ? 1 : 0.9;
    cr_assert_eq(cause_of((Series){losses, 100}, (Series){0}), CAUSE_LEVELLED);
}

Test(curve, noise_is_measured_through_a_cliff_and_a_spike) {
    Random random = random_stream(1, 0);
    double values[SHAPE_POINTS], mean = 0;
    for (int trial = 0; trial < 40; trial++) {
        for (size_t i = 0; i < SHAPE_POINTS; i++)
            values[i] = (i < 200 ? 50 : 10) + (i == 300 ? 1e6 : 0) + 2 * random_normal(&random);
        mean += noise_of(values, SHAPE_POINTS) / 40;
    }
    cr_assert_float_eq(mean, 2, 0.1);
}

Test(curve, scale_changes_nothing) {
    for (uint64_t seed = 0; seed < 100; seed++) {
        Random random = random_stream(seed, 1);
        double walk[100] = {1}, scaled[100];
        size_t count = 3 + random_below(&random, 97);
        for (size_t i = 1; i < count; i++)
            walk[i] = walk[i - 1] * exp(0.05 * random_normal(&random) - 0.01);
        Judgement plain = curve_judge(&(Curves){.validation = {walk, count}});
        for (int power = -900; power <= 900; power += 600) {
            for (size_t i = 0; i < count; i++)
                scaled[i] = ldexp(walk[i], power);
            Judgement other = curve_judge(&(Curves){.validation = {scaled, count}});
            cr_assert(plain.cause == other.cause && plain.best_step == other.best_step);
            cr_assert(plain.stop_at == other.stop_at || (isnan(plain.stop_at) && isnan(other.stop_at)));
        }
    }
}
