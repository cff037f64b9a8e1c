#include <criterion/criterion.h>
#include <math.h>

#include "base/random.h"
#include "curve/curve.h"
#include "curve/spikes.h"
#include "fitladder.h"

enum { EPOCHS = 300, DROP = 100, TRIALS = 100 };

typedef struct {
    size_t at, best;
    fl_watch call;
} Stop;

static Stop watch(const double *values, size_t count, bool higher_is_better) {
    fl_watcher *watcher = fl_watcher_new(higher_is_better);
    Stop stop = {0};
    while (stop.at < count && (stop.call = fl_watcher_add(watcher, values[stop.at])) == FL_GO_ON)
        stop.at++;
    stop.best = fl_watcher_best(watcher);
    fl_watcher_free(watcher);
    return stop;
}

/* A rough plateau, a cliff where the rate drops, and then a quieter curve that ends `rise` higher. */
static void rate_drop(uint64_t seed, double rise, double *losses) {
    Random random = random_stream(seed, 0);
    for (size_t i = 0; i < EPOCHS; i++) {
        double epoch = (double)i, noise = random_normal(&random);
        losses[i] = i < DROP ? 1.3 + exp(-epoch / 8) + 0.05 * noise
                             : 1 + rise * (1 - exp((DROP - epoch) / 50)) + 0.01 * noise;
    }
}

Test(watcher, waits_through_a_rough_plateau_and_stops_soon_after_the_turn) {
    size_t right = 0;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        double losses[EPOCHS];
        rate_drop(seed, 0.4, losses);
        Stop stop = watch(losses, EPOCHS, false);
        Judgement judgement = curve_judge(&(Curves){.validation = {losses, EPOCHS}});
        cr_assert_eq(judgement.verdict, CURVE_OVERFIT);
        cr_assert_eq(judgement.stop_at, (double)stop.at);
        right += (double)stop.best == judgement.best_step && stop.at - stop.best <= 30;
    }
    cr_assert_geq(right, 95);
}

Test(watcher, noise_alone_is_rarely_a_turn_and_never_overfitting) {
    size_t turns = 0;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        double losses[EPOCHS];
        rate_drop(seed, 0, losses);
        turns += watch(losses, EPOCHS, false).call == FL_STOP_TURNED;
        cr_assert_neq(curve_judge(&(Curves){.validation = {losses, EPOCHS}}).verdict, CURVE_OVERFIT);
    }
    cr_assert_leq(turns, 5, "%zu false turns", turns);
}

Test(watcher, a_smooth_turn_is_called_quickly_in_either_direction) {
    double losses[EPOCHS], scores[EPOCHS];
    for (size_t i = 0; i < EPOCHS; i++) {
        losses[i] = 0.1 + pow(((double)i - 120) / 300, 2);
        scores[i] = 1 - losses[i];
    }
    Stop lower = watch(losses, EPOCHS, false), higher = watch(scores, EPOCHS, true);
    cr_assert(lower.call == FL_STOP_TURNED && lower.best == 120 && lower.at <= 140);
    cr_assert(higher.call == FL_STOP_TURNED && higher.best == 120 && higher.at <= 140);
}

Test(watcher, a_slow_start_is_waited_out_and_a_quiet_plateau_is_not) {
    double losses[EPOCHS];
    for (size_t i = 0; i < EPOCHS; i++)
        losses[i] = i < 60 ? 0.69 + 2e-5 * (double)i : 0.3 + 0.39 * exp((60 - (double)i) / 5);
    Stop stop = watch(losses, EPOCHS, false);
    cr_assert(stop.call == FL_STOP_STALLED && stop.at > 100);
}

Test(watcher, passing_overflow_is_forgiven) {
    double losses[40];
    for (size_t i = 0; i < 40; i++)
        losses[i] = (i >= 2 && i < 9) || i >= 30 ? NAN : 1 / (1 + (double)i);
    Stop stop = watch(losses, 40, false);
    cr_assert(stop.call == FL_STOP_NOT_FINITE && stop.at == 32 && stop.best == 29);
}

Test(spikes, are_counted_once_each_and_noise_makes_none) {
    double losses[EPOCHS];
    rate_drop(1, 0, losses);
    cr_assert_eq(spikes_find((Series){losses, EPOCHS}).count, 0);
    losses[150] = 3, losses[151] = 9, losses[152] = 2, losses[200] = 4;
    Spikes spikes = spikes_find((Series){losses, EPOCHS});
    cr_assert(spikes.count == 2 && spikes.step == 151 && spikes.peak == 9 && spikes.recovered);
    cr_assert_not(spikes_find((Series){losses, 201}).recovered);
}
