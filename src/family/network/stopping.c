#include "family/network/stopping.h"

#include <math.h>

#include "split/seal.h"

static const double STOPPING_SHARE = 0.15;
enum { FEWEST_ROWS = 20, MOST_STOPPING_ROWS = 5000 };

bool stopping_split(const FitTask *task, Rows *learning, Rows *stopping, Arena *arena, fl_error *error) {
    *learning = task->rows;
    *stopping = (Rows){0};
    g_auto(Arena) scratch = {0};
    Random random = random_stream(task->key, UINT64_MAX);
    Lineup lineup;
    if (!lineup_make(&lineup, task->rows, &task->ties, task->ties.time ? NULL : &random, &scratch, error))
        return false;
    if (task->rows.count < FEWEST_ROWS || lineup.count < 2)
        return true;
    double share = fmin(STOPPING_SHARE, MOST_STOPPING_ROWS / (double)task->rows.count);
    size_t place = lineup_place(&lineup, 1 - share, 1, lineup.count - 1);
    Rows last = lineup_outside(&lineup, 0, place, arena), first = lineup_inside(&lineup, 0, place, arena);
    if (!arena->failed)
        first = rows_before_gap(first, last, task->ties.time, task->gap, arena);
    if (first.count > 0) {
        *learning = first;
        *stopping = last;
    }
    return !arena->failed || fail_memory(error);
}

/* On a noisy curve one lucky epoch can stand unbeaten while the fit still improves. So patience is also
 * renewed by a new low of the running average. */
bool stopper_add(Stopper *stopper, double loss) {
    const double smoothing = 0.3;
    stopper->epochs++;
    if (!isfinite(loss))
        return false;
    bool is_first = stopper->best_epoch == 0, is_best = is_first || loss < stopper->best;
    stopper->trend = is_first ? loss : stopper->trend + smoothing * (loss - stopper->trend);
    bool trend_gains = is_first || stopper->trend < stopper->best_trend * (1 - 1e-4);
    if (is_best) {
        stopper->best = loss;
        stopper->best_epoch = stopper->epochs;
    }
    if (trend_gains)
        stopper->best_trend = stopper->trend;
    if (is_best || trend_gains)
        stopper->last_gain = stopper->epochs;
    return is_best;
}
