/* The mean, or the class shares: what every other model has to beat. */
#include "base/record.h"
#include "family/registry.h"

typedef struct {
    double *means;
    size_t outputs;
} Constant;

static double constant_cost(const FitSize *size, const Rung *rungs G_GNUC_UNUSED,
                            size_t rung_count G_GNUC_UNUSED) {
    return (double)((size->fit_rows + size->scored_rows) * dataset_outputs(size->data));
}

static const void *constant_fit(const FitTask *task, Arena *arena, Unsettled *unsettled G_GNUC_UNUSED,
                                fl_error *error) {
    size_t outputs = dataset_outputs(task->data);
    Constant *model = ARENA_NEW(arena, Constant, 1);
    double *means = ARENA_NEW(arena, double, outputs);
    if (arena->failed) {
        fail_memory(error);
        return NULL;
    }
    for (size_t output = 0; output < outputs; output++) {
        /* Summing around one of the values keeps a constant target exact. */
        double origin = dataset_ideal(task->data, task->rows.index[0], output), sum = 0, weight = 0;
        for (size_t i = 0; i < task->rows.count; i++) {
            sum += task_weight(task, i) * (dataset_ideal(task->data, task->rows.index[i], output) - origin);
            weight += task_weight(task, i);
        }
        means[output] = origin + sum / weight;
    }
    *model = (Constant){means, outputs};
    return model;
}

static bool constant_predict(const void *fitted, const Dataset *data G_GNUC_UNUSED, Rows rows, double *out,
                             fl_error *error G_GNUC_UNUSED) {
    const Constant *model = fitted;
    for (size_t output = 0; output < model->outputs; output++)
        for (size_t i = 0; i < rows.count; i++)
            out[output * rows.count + i] = model->means[output];
    return true;
}

static void constant_save(const void *fitted, GVariantDict *record) {
    const Constant *model = fitted;
    record_put(record, "means", RECORD_DOUBLES, model->means, model->outputs);
}

static const void *constant_load(GVariant *record, const Dataset *data, Arena *arena) {
    Constant model = {.outputs = dataset_outputs(data)};
    model.means = record_get(record, "means", RECORD_DOUBLES, model.outputs, arena);
    return model.means ? arena_copy(arena, &model, 1, sizeof model) : NULL;
}

const Family constant_family = {
    .name = "constant",
    .help = "the mean, or the class shares",
    .cost = constant_cost,
    .fit = constant_fit,
    .predict = constant_predict,
    .save = constant_save,
    .load = constant_load,
};
