#include "family/fitted.h"

#include <math.h>
#include <string.h>

#include "base/record.h"

/* One wild input should make a wild prediction, not an infinite one. */
static const double LARGEST_LOGARITHM = 100;

static bool predict_block(const Fitted *fitted, const Dataset *data, Rows rows, double *out,
                          fl_error *error) {
    size_t size = dataset_outputs(data) * rows.count;
    if (fitted->state && !fitted->family->predict(fitted->state, data, rows, out, error))
        return false;
    for (size_t rung = 0; rung < fitted->rung_count; rung++, out += size) {
        if (!fitted_settled(fitted, rung))
            memset(out, 0, size * sizeof *out);
        else if (fitted->log_scales)
            for (size_t at = 0; at < size; at++)
                out[at] =
                    fitted->log_scales[rung] * exp(fmin(out[at], LARGEST_LOGARITHM)) - fitted->log_shift;
    }
    return true;
}

bool fitted_predict(const Fitted *fitted, const Dataset *data, Rows rows, double *out, Worker *worker,
                    fl_error *error) {
    if (rows.count <= PREDICT_BLOCK)
        return rows.count == 0 ||
               (worker_continue(worker, error) && predict_block(fitted, data, rows, out, error));
    size_t series = fitted->rung_count * dataset_outputs(data);
    g_auto(Arena) scratch = {0};
    double *predictions = ARENA_NEW(&scratch, double, series *PREDICT_BLOCK);
    if (!predictions)
        return fail_memory(error);
    for (size_t first = 0; first < rows.count; first += PREDICT_BLOCK) {
        Rows block = rows_slice(rows, first, PREDICT_BLOCK);
        if (!worker_continue(worker, error) || !predict_block(fitted, data, block, predictions, error))
            return false;
        for (size_t i = 0; i < series; i++)
            memcpy(out + i * rows.count + first, predictions + i * block.count, block.count * sizeof *out);
    }
    return true;
}

/* exp of a mean logarithm is too small, so each rung is scaled to match the fitting rows' total. */
static bool match_totals(Fitted *fitted, const FitTask *task, const double *target, Arena *arena,
                         fl_error *error) {
    g_auto(Arena) scratch = {0};
    Rows rows = rows_thinned(task->rows, 4 * (size_t)PREDICT_BLOCK, &scratch);
    double *predictions = ARENA_NEW(&scratch, double, fitted->rung_count *rows.count);
    double *scales = ARENA_NEW(arena, double, fitted->rung_count);
    if (scratch.failed || !scales)
        return fail_memory(error);
    if (!fitted_predict(fitted, task->data, rows, predictions, task->worker, error))
        return false;
    for (size_t rung = 0; rung < fitted->rung_count; rung++) {
        double actual = 0, predicted = 0;
        for (size_t at = 0; at < rows.count; at++) {
            double weight = dataset_weight(task->data, rows.index[at]);
            actual += weight * (target[rows.index[at]] + fitted->log_shift);
            predicted += weight * exp(predictions[rung * rows.count + at]);
        }
        scales[rung] = actual / predicted;
    }
    fitted->log_scales = scales;
    return true;
}

/* Zeros are lifted by the smallest positive value, and logarithms taken relative to it, so units do not
 * matter. */
static bool fit_on_logarithms(Fitted *fitted, FitTask task, Arena *arena, fl_error *error) {
    Dataset data = *task.data;
    const double *target = data.target;
    double least = INFINITY, least_positive = INFINITY;
    for (size_t at = 0; at < task.rows.count; at++) {
        double value = target[task.rows.index[at]];
        least = fmin(least, value);
        least_positive = value > 0 ? fmin(least_positive, value) : least_positive;
    }
    if (data.classes || least < 0 || isinf(least_positive)) {
        for (size_t rung = 0; rung < task.rung_count; rung++)
            g_strlcpy(fitted->unsettled[rung].reason,
                      "target=log needs a numeric target with no value under 0, and some above",
                      sizeof(Unsettled));
        return true;
    }
    g_auto(Arena) scratch = {0};
    double *logarithms = ARENA_ZEROED(&scratch, double, data.rows);
    if (!logarithms)
        return fail_memory(error);
    fitted->log_shift = least == 0 ? least_positive : 0;
    for (size_t at = 0; at < task.rows.count; at++)
        logarithms[task.rows.index[at]] =
            log((target[task.rows.index[at]] + fitted->log_shift) / least_positive);
    data.target = logarithms;
    task.data = &data;
    task.shared = NULL; /* it may hold sums of the plain target */
    fitted->state = fitted->family->fit(&task, arena, fitted->unsettled, error);
    return fitted->state && match_totals(fitted, &task, target, arena, error);
}

bool fitted_make(Fitted *fitted, const Strand *strand, FitTask task, Arena *arena, fl_error *error) {
    *fitted = (Fitted){.family = strand->family,
                       .rung_count = strand->count,
                       .unsettled = ARENA_ZEROED(arena, Unsettled, strand->count)};
    if (!fitted->unsettled)
        return fail_memory(error);
    task.rungs = strand->rungs;
    task.rung_count = strand->count;
    if (task.rows.count == 0) {
        for (size_t rung = 0; rung < task.rung_count; rung++)
            g_strlcpy(fitted->unsettled[rung].reason, "there are no rows to fit on", sizeof(Unsettled));
        return true;
    }
    if (strand->log_target)
        return fit_on_logarithms(fitted, task, arena, error);
    fitted->state = strand->family->fit(&task, arena, fitted->unsettled, error);
    return fitted->state != NULL;
}

GVariant *fitted_save(const Fitted *fitted) {
    GVariantDict record;
    g_variant_dict_init(&record, NULL);
    fitted->family->save(fitted->state, &record);
    if (fitted->log_scales)
        record_put(&record, "log_target", RECORD_DOUBLES,
                   (double[]){fitted->log_scales[0], fitted->log_shift}, 2);
    if (fitted->adjustments)
        record_put(&record, "adjustment", RECORD_DOUBLES, fitted->adjustments, 1);
    return g_variant_ref_sink(g_variant_dict_end(&record));
}

bool fitted_load(Fitted *fitted, const Model *model, GVariant *record, const Dataset *data, Arena *arena) {
    *fitted = (Fitted){.family = model->family,
                       .state = model->family->load(record, data, arena),
                       .rung_count = 1,
                       .unsettled = ARENA_ZEROED(arena, Unsettled, 1),
                       .log_scales = record_get(record, "log_target", RECORD_DOUBLES, 2, arena),
                       .adjustments = record_get(record, "adjustment", RECORD_DOUBLES, 1, arena)};
    if (fitted->log_scales)
        fitted->log_shift = fitted->log_scales[1];
    return fitted->state && fitted->unsettled && model->log_target == (fitted->log_scales != NULL);
}
