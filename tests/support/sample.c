#include "support/sample.h"

#include <criterion/criterion.h>
#include <math.h>

#include "base/random.h"

static Feature sample_feature(SampleShape shape, size_t position, double *signal, Arena *arena) {
    Random random = random_stream(shape.seed, position + 1);
    bool category = position >= shape.numbers;
    size_t level_count = shape.levels ? shape.levels : 4;
    double *values = ARENA_NEW(arena, double, shape.rows);
    for (size_t row = 0; row < shape.rows; row++) {
        double draw = category ? random_below(&random, (uint32_t)level_count) : random_normal(&random);
        signal[row] += (category ? cos(2 * draw) : draw + sin(2 * draw)) / (double)(position + 1);
        values[row] = category ? draw : (double)position + draw * (double)(1 + position % 3);
        if (random_uniform(&random) < shape.missing)
            values[row] = NAN;
    }
    Feature feature = {.name = arena_printf(arena, "x%zu", position), .values = values};
    if (category) {
        const char **levels = ARENA_NEW(arena, const char *, level_count);
        for (size_t level = 0; level < level_count; level++)
            levels[level] = arena_printf(arena, "level%06zu", level);
        feature.levels = levels;
        feature.level_count = level_count;
    }
    return feature;
}

Dataset sample_dataset(SampleShape shape, Arena *arena) {
    size_t feature_count = shape.numbers + shape.categories;
    Feature *features = ARENA_NEW(arena, Feature, feature_count);
    double *target = ARENA_ZEROED(arena, double, shape.rows);
    double *weights = ARENA_NEW(arena, double, shape.rows);
    for (size_t position = 0; position < feature_count; position++)
        features[position] = sample_feature(shape, position, target, arena);
    Random random = random_stream(shape.seed, 0);
    for (size_t row = 0; row < shape.rows; row++) {
        target[row] += 0.7 * random_normal(&random);
        if (shape.classes)
            target[row] = floor((double)shape.classes / (1 + exp(-target[row])));
        weights[row] = 1 + random_below(&random, 3);
    }
    return (Dataset){shape.rows,   features, feature_count, target, shape.weighted ? weights : NULL,
                     shape.classes};
}

Rows sample_rows(size_t first, size_t count, Arena *arena) {
    uint32_t *index = ARENA_NEW(arena, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        index[i] = (uint32_t)(first + i);
    return (Rows){index, count};
}

Rung sample_rung(const Family *family, double first_option) {
    Rung rung = {{first_option}};
    for (size_t option = 1; option < family->option_count; option++)
        rung.value[option] = family->options[option].fallback;
    return rung;
}

FitTask sample_task(const Dataset *data, Rows rows, const Rung *rungs, size_t rung_count, Arena *arena) {
    double *weights = data->weights ? ARENA_NEW(arena, double, rows.count) : NULL;
    for (size_t i = 0; weights && i < rows.count; i++)
        weights[i] = data->weights[rows.index[i]];
    return (FitTask){
        .data = data, .rows = rows, .weights = weights, .rungs = rungs, .rung_count = rung_count};
}

double *sample_predictions(const Family *family, const FitTask *task, Rows scored, Arena *arena) {
    fl_error error = {0};
    Unsettled *unsettled = ARENA_ZEROED(arena, Unsettled, task->rung_count);
    const void *model = family->fit(task, arena, unsettled, &error);
    cr_assert_not_null(model, "%s", error.message);
    for (size_t rung = 0; rung < task->rung_count; rung++)
        cr_assert_str_empty(unsettled[rung].reason);
    cr_assert_leq(scored.count, PREDICT_BLOCK);
    double *out = ARENA_NEW(arena, double, task->rung_count *dataset_outputs(task->data) * scored.count);
    cr_assert(family->predict(model, task->data, scored, out, &error), "%s", error.message);
    return out;
}
