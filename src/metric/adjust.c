#include "metric/adjust.h"

#include <math.h>

#include "base/sort.h"

/* The cheapest shift is the quantile of the misses at under / (over + under): the newsvendor's rule. */
static bool learn_shift(const Outcomes *outcomes, double *shift, fl_error *error) {
    const Costs *costs = outcomes->decider.costs;
    g_auto(Arena) arena = {0};
    uint64_t *keys = ARENA_NEW(&arena, uint64_t, outcomes->rows);
    uint32_t *order = ARENA_NEW(&arena, uint32_t, outcomes->rows);
    if (arena.failed)
        return fail_memory(error);
    double wanted = 0;
    for (uint32_t row = 0; row < outcomes->rows; row++) {
        keys[order[row] = row] = sort_key(outcomes->target[row] - outcomes->predictions[row]);
        wanted += outcome_weight(outcomes, row) * costs->under / (costs->over + costs->under);
    }
    if (!sort_by_key(keys, order, outcomes->rows, error))
        return false;
    for (size_t at = 0; at < outcomes->rows && wanted > 0; wanted -= outcome_weight(outcomes, order[at++]))
        *shift = outcomes->target[order[at]] - outcomes->predictions[order[at]];
    return true;
}

/* The threshold that the costs imply is the best one if the probabilities are right, and a tuned one is
 * noisy. So it moves only for a saving of over two standard errors, which a model that is too timid or too
 * bold can show. */
static double learn_tilt(const Outcomes *outcomes) {
    enum { STEPS = 6 };
    const Costs *costs = outcomes->decider.costs;
    double best = 0, best_saving = 0;
    for (int step = -STEPS; step <= STEPS; step++) {
        Decider tilted = {costs, step / 2.0};
        double saving = 0, squares = 0;
        for (size_t row = 0; row < outcomes->rows; row++) {
            const double *prediction = outcomes->predictions + row;
            double saved =
                outcome_weight(outcomes, row) *
                (cost_of(costs, outcomes->target[row], decide((Decider){costs}, prediction, 1, 1, 2)) -
                 cost_of(costs, outcomes->target[row], decide(tilted, prediction, 1, 1, 2)));
            saving += saved;
            squares += saved * saved;
        }
        /* A few rows may show none of the rare, costly mistake that the move risks, so one is assumed. */
        double risked = costs->prices[step > 0 ? 1 : 2] * outcome_weight(outcomes, 0);
        double sure_saving = saving - 2 * sqrt(squares + risked * risked);
        if (sure_saving > best_saving) {
            best_saving = sure_saving;
            best = tilted.adjustment;
        }
    }
    return best;
}

bool adjustment_learn(const Outcomes *outcomes, double *adjustment, fl_error *error) {
    *adjustment = outcomes->decider.costs->classes ? learn_tilt(outcomes) : 0;
    return outcomes->decider.costs->classes || learn_shift(outcomes, adjustment, error);
}
