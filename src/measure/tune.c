#include "measure/tune.h"

#include "metric/adjust.h"

enum { MOST_JUDGED_ROWS = 8192 };

bool tune_decisions(const Lab *lab, const Strand *strand, Trial *trial, fl_error *error) {
    const Dataset *data = lab->data;
    const Costs *costs = trial->fitted.costs = lab->metric->costs;
    if (!costs || data->classes > 2 || trial->resample.fit.count < 2)
        return true;
    g_auto(Arena) arena = {0};
    Resample inner = trial->resample, judged = trial->resample;
    Fitted fitted;
    if (!resample_narrow(&inner, lab->plan, (Stretch){0, 0.25, true, UINT64_MAX}, &arena, error) ||
        !resample_narrow(&judged, lab->plan, (Stretch){0, 0.25, false, UINT64_MAX}, &arena, error) ||
        !lab_fit(lab, strand, &inner, trial->worker, &arena, &fitted, error))
        return false;
    Rows rows = rows_thinned(judged.fit, MOST_JUDGED_ROWS, &arena);
    double *predictions = ARENA_NEW(&arena, double, strand->count *rows.count);
    Outcomes outcomes = {rows_gather(rows, data->target, &arena),
                         rows_gather(rows, data->weights, &arena),
                         NULL,
                         rows.count,
                         1,
                         {costs}};
    trial->fitted.adjustments = ARENA_ZEROED(trial->arena, double, strand->count);
    if (arena.failed || trial->arena->failed)
        return fail_memory(error);
    if (!fitted_predict(&fitted, data, rows, predictions, trial->worker, error))
        return false;
    for (size_t rung = 0; rung < strand->count; rung++) {
        outcomes.predictions = predictions + rung * rows.count;
        if (fitted_settled(&fitted, rung) &&
            !adjustment_learn(&outcomes, &trial->fitted.adjustments[rung], error))
            return false;
    }
    return true;
}
