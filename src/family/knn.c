/* The family `knn`. A fit only stores the rows; the work is in knn_shortlist.c and knn_predict.c. */
#include "family/knn.h"

#include <math.h>
#include <stdio.h>

#include "base/matrix.h"
#include "base/random.h"
#include "base/record.h"
#include "base/sort.h"
#include "base/text.h"
#include "family/registry.h"
#include "family/scaling.h"

static const ModelOption OPTIONS[] = {
    {"k", "how many of the nearest rows are averaged", NAN, 1, 1e9, true, -1, true}};

static const double USUAL_KS[] = {1000, 700, 500, 300, 200, 150, 100, 70, 50, 30, 20, 15, 10, 7, 5, 3, 2, 1};

/* Past half of the rows, neighbours are hardly near. */
static size_t ks_between(const FitSize *size, double least, double most, double *values) {
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(USUAL_KS); i++)
        if (USUAL_KS[i] >= least && USUAL_KS[i] <= MIN(most, MAX((double)size->fit_rows / 2, 1)))
            values[count++] = USUAL_KS[i];
    return count;
}

/* With many rows the search outweighs the averaging, so a large k costs less now than in a second search. */
static size_t knn_ladder(const FitSize *size, const Rung *base G_GNUC_UNUSED, double *values) {
    return ks_between(size, 1, MAX(100, 2 * sqrt((double)size->fit_rows)), values);
}

static size_t knn_extend(const FitSize *size, const Rung *edge, bool more_flexible, double *values) {
    double k = edge->value[0];
    return more_flexible ? ks_between(size, 1, k - 1, values) : ks_between(size, k + 1, 5 * k, values);
}

/* The constants are nanoseconds, fitted to timings of tables of many shapes. */
static double knn_cost(const FitSize *size, const Rung *rungs, size_t rung_count) {
    double width = (double)design_size(size->data, size->rows).width, rows = (double)size->fit_rows;
    double k = MIN(rungs[0].value[0], rows), outputs = (double)dataset_outputs(size->data);
    double query = rows * (0.35 + 0.028 * width) + k * (28 + 1.5 * outputs) + 3 * width +
                   5 * (double)rung_count * outputs + 500;
    return rows * (60 + 10 * width) + (double)size->scored_rows * query;
}

/* Standardising each indicator would put a rare level far from everything, and give a category one say for
 * every level. So any two levels are equally far apart: as far as two rows are, on average, in a standardised
 * number. A level that the fitting rows never showed is equally far from all. */
void knn_encode(const Design *design, const Dataset *data, Rows rows, double *places) {
    memset(places, 0, rows.count * design->width * sizeof *places);
    for (size_t first = 0; first < rows.count; first += QUERY_BLOCK) {
        Rows block = {rows.index + first, MIN((size_t)QUERY_BLOCK, rows.count - first)};
        double *place = places + first * design->width, column[QUERY_BLOCK];
        for (size_t number = 0; number < design->numbers; number++) {
            design_encode_number(&design->columns[number], data, block, column);
            for (size_t i = 0; i < block.count; i++)
                place[i * design->width + number] = column[i];
        }
        for (size_t index = 0; index < design->group_count; index++) {
            const DesignGroup *group = &design->groups[index];
            for (size_t i = 0; i < block.count; i++) {
                size_t position =
                    design_position(group, data->features[group->feature].values[block.index[i]]);
                if (position < group->count)
                    place[i * design->width + group->first + position] = 1;
            }
        }
    }
}

/* Takes the rows in the order of a hash of their places, which brings equal ones together and shuffles the
 * rest. */
static bool merge_equal_rows(Knn *model, const double *places, size_t rows, uint32_t *point_of,
                             fl_error *error) {
    size_t width = model->design.width, bytes = width * sizeof *places;
    g_auto(Arena) scratch = {0};
    uint64_t *hashes = ARENA_ZEROED(&scratch, uint64_t, rows);
    uint32_t *order = ARENA_NEW(&scratch, uint32_t, rows);
    if (scratch.failed)
        return fail_memory(error);
    for (uint32_t row = 0; row < rows; row++) {
        order[row] = row;
        for (size_t column = 0; column < width; column++)
            hashes[row] += key_mix(sort_key(places[row * width + column]), column);
    }
    if (!sort_by_key(hashes, order, rows, error))
        return false;
    for (size_t i = 0; i < rows; i++) {
        const double *place = places + order[i] * width;
        if (i == 0 || memcmp(place, places + order[i - 1] * width, bytes) != 0)
            memcpy(model->places + model->count++ * width, place, bytes);
        point_of[order[i]] = (uint32_t)model->count - 1;
    }
    return true;
}

static bool average_targets(Knn *model, const FitTask *task, const uint32_t *point_of, Arena *arena) {
    g_auto(Arena) scratch = {0};
    const double *weights = unit_weights(task, &scratch),
                 *targets = scaled_targets(task, model->exponent, &scratch);
    model->rows = ARENA_ZEROED(arena, uint32_t, model->count);
    model->weights = ARENA_ZEROED(arena, double, model->count);
    model->means = ARENA_ZEROED(arena, double, model->outputs * model->count);
    if (scratch.failed || arena->failed)
        return false;
    for (size_t i = 0; i < task->rows.count; i++) {
        size_t point = point_of[i];
        model->rows[point]++;
        model->weights[point] += weights[i];
        double step = weights[i] / model->weights[point];
        for (size_t output = 0; output < model->outputs; output++) {
            double *mean = &model->means[output * model->count + point];
            *mean += step * ((model->outputs > 1 ? targets[i] == (double)output : targets[i]) - *mean);
        }
    }
    return true;
}

/* Completes the model, and copies it to the arena. NULL when memory runs out. */
static const Knn *add_rough_places(Knn *model, Arena *arena) {
    size_t width = model->design.width;
    model->rough = ARENA_NEW(arena, float, model->count *width);
    model->lengths = ARENA_NEW(arena, float, model->count);
    if (arena->failed)
        return NULL;
    for (size_t i = 0; i < model->count * width; i++)
        model->rough[i] = (float)model->places[i];
    for (size_t point = 0; point < model->count; point++)
        model->lengths[point] =
            (float)vector_dot(model->places + point * width, model->places + point * width, width);
    return arena_copy(arena, model, 1, sizeof *model);
}

static void settle_rungs(const FitTask *task, uint32_t *ks, Unsettled *unsettled) {
    for (size_t rung = 0; rung < task->rung_count; rung++) {
        size_t k = (size_t)task->rungs[rung].value[0];
        ks[rung] = k <= task->rows.count ? (uint32_t)k : 0;
        if (!ks[rung])
            snprintf(unsettled[rung].reason, sizeof unsettled[rung].reason, "%s %s cannot give %s neighbours",
                     count_text(task->rows.count).text, task->rows.count == 1 ? "row" : "rows",
                     count_text(k).text);
    }
}

static bool place_points(Knn *model, const FitTask *task, Arena *arena, fl_error *error) {
    if (!design_learn(task->data, task->rows, task->weights, NULL, arena, &model->design, error))
        return false;
    size_t rows = task->rows.count, width = model->design.width;
    g_auto(Arena) scratch = {0};
    uint32_t *point_of = ARENA_NEW(&scratch, uint32_t, rows);
    model->places = ARENA_NEW(arena, double, rows *width);
    double *places = ARENA_NEW(&scratch, double, rows *width);
    if (scratch.failed || arena->failed)
        return fail_memory(error);
    knn_encode(&model->design, task->data, task->rows, places);
    if (!merge_equal_rows(model, places, rows, point_of, error))
        return false;
    return average_targets(model, task, point_of, arena) || fail_memory(error);
}

static const void *knn_fit(const FitTask *task, Arena *arena, Unsettled *unsettled, fl_error *error) {
    Knn model = {.outputs = dataset_outputs(task->data),
                 .exponent = target_exponent(task),
                 .ks = ARENA_NEW(arena, uint32_t, task->rung_count),
                 .rung_count = task->rung_count};
    if (!place_points(&model, task, arena, error))
        return NULL;
    settle_rungs(task, model.ks, unsettled);
    const Knn *complete = add_rough_places(&model, arena);
    if (!complete)
        fail_memory(error);
    return complete;
}

static void knn_save(const void *fitted, GVariantDict *record) {
    const Knn *model = fitted;
    design_save(&model->design, record);
    record_put(record, "k", RECORD_UINT32S, model->ks, 1);
    record_put(record, "exponent", RECORD_DOUBLES, &(double){model->exponent}, 1);
    record_put(record, "places", RECORD_DOUBLES, model->places, model->count * model->design.width);
    record_put(record, "rows", RECORD_UINT32S, model->rows, model->count);
    record_put(record, "weights", RECORD_DOUBLES, model->weights, model->count);
    record_put(record, "means", RECORD_DOUBLES, model->means, model->outputs * model->count);
}

static double *load_within(GVariant *record, const char *name, size_t count, double least, double most,
                           Arena *arena) {
    double *values = record_get(record, name, RECORD_DOUBLES, count, arena);
    for (size_t i = 0; values && i < count; i++)
        if (!(values[i] >= least && values[i] <= most))
            return NULL;
    return values;
}

static const void *knn_load(GVariant *record, const Dataset *data, Arena *arena) {
    Knn model = {.count = record_count(record, "rows", RECORD_UINT32S),
                 .outputs = dataset_outputs(data),
                 .rung_count = 1};
    if (!design_load(record, data, arena, &model.design))
        return NULL;
    double widest_exponent = data->classes ? 0 : 1100;
    const double *exponent = load_within(record, "exponent", 1, -widest_exponent, widest_exponent, arena);
    model.ks = record_get(record, "k", RECORD_UINT32S, 1, arena);
    model.rows = record_get(record, "rows", RECORD_UINT32S, model.count, arena);
    model.places = load_within(record, "places", model.count * model.design.width, -DESIGN_FARTHEST,
                               DESIGN_FARTHEST, arena);
    model.weights = load_within(record, "weights", model.count, 1e-200, 1e200, arena);
    model.means = load_within(record, "means", model.outputs * model.count, data->classes ? 0 : -1, 1, arena);
    if (!exponent || !model.ks || !model.rows || !model.places || !model.weights || !model.means)
        return NULL;
    model.exponent = (int)*exponent;
    size_t rows = 0;
    for (size_t point = 0; point < model.count; point++) {
        if (model.rows[point] == 0)
            return NULL;
        rows += model.rows[point];
    }
    return model.ks[0] >= 1 && model.ks[0] <= rows ? add_rough_places(&model, arena) : NULL;
}

const Family knn_family = {
    .name = "knn",
    .help = "the average of the nearest rows",
    .options = OPTIONS,
    .option_count = G_N_ELEMENTS(OPTIONS),
    .ladder = knn_ladder,
    .extend = knn_extend,
    .cost = knn_cost,
    .fit = knn_fit,
    .predict = knn_predict,
    .save = knn_save,
    .load = knn_load,
};
