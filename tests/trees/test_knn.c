/* The twin measures every distance from the table's own values. */
#include <criterion/criterion.h>
#include <math.h>

#include "base/sort.h"
#include "family/knn.h"
#include "family/registry.h"
#include "support/sample.h"

static void add_squared_distances(const FitTask *task, const Feature *feature, size_t query,
                                  double *distances) {
    double weight = 0, present = 0, mean = 0, variance = 0, own = feature->values[query];
    for (size_t i = 0; i < task->rows.count; i++) {
        weight += task_weight(task, i);
        present += isnan(feature->values[i]) ? 0 : task_weight(task, i);
        mean += isnan(feature->values[i]) ? 0 : task_weight(task, i) * feature->values[i];
    }
    mean /= present;
    for (size_t i = 0; i < task->rows.count; i++)
        variance +=
            isnan(feature->values[i]) ? 0 : task_weight(task, i) * pow(feature->values[i] - mean, 2) / weight;
    for (size_t i = 0; i < task->rows.count; i++) {
        double other = feature->values[i], gap = (isnan(own) ? mean : own) - (isnan(other) ? mean : other);
        if (feature->levels)
            distances[i] += own == other || (isnan(own) && isnan(other)) ? 0 : 2;
        else
            distances[i] += gap * gap / variance + (!isnan(own) != !isnan(other));
    }
}

static double twin_average(const FitTask *task, const double *distances, double last, size_t k,
                           size_t output) {
    double nearer = 0, tied = 0, weight = 0, sum = 0;
    for (size_t i = 0; i < task->rows.count; i++) {
        nearer += distances[i] < last * (1 - 1e-11);
        tied += fabs(distances[i] - last) <= last * 1e-11;
    }
    for (size_t i = 0; i < task->rows.count; i++) {
        double share =
            fabs(distances[i] - last) <= last * 1e-11 ? ((double)k - nearer) / tied : distances[i] < last;
        weight += share * task_weight(task, i);
        sum += share * task_weight(task, i) * dataset_ideal(task->data, i, output);
    }
    return sum / weight;
}

/* Scores 70 rows, of which the first half are fitting rows. */
static void assert_matches_twin(const Dataset *data, size_t largest_k, Arena *arena) {
    size_t rows = data->rows - 35, outputs = dataset_outputs(data);
    const Rung rungs[] = {{{(double)largest_k}}, {{7}}, {{2}}, {{1}}};
    FitTask task = sample_task(data, sample_rows(0, rows, arena), rungs, 4, arena);
    Rows scored = sample_rows(rows - 35, 70, arena);
    const double *out = sample_predictions(&knn_family, &task, scored, arena);
    size_t wrong = 0;
    for (size_t query = 0; query < scored.count; query++) {
        double *distances = ARENA_ZEROED(arena, double, rows);
        for (size_t feature = 0; feature < data->feature_count; feature++)
            add_squared_distances(&task, &data->features[feature], scored.index[query], distances);
        double *sorted = arena_copy(arena, distances, rows, sizeof *sorted);
        sort_doubles(sorted, rows);
        for (size_t i = 0; i < 4 * outputs; i++) {
            size_t k = (size_t)rungs[i / outputs].value[0];
            wrong += (size_t) !(fabs(out[i * scored.count + query] -
                                     twin_average(&task, distances, sorted[k - 1], k, i % outputs)) < 1e-10);
        }
    }
    cr_assert_eq(wrong, 0, "%zu wrong with %zu rows", wrong, data->rows);
}

Test(knn, matches_its_twin) {
    static const SampleShape SHAPES[] = {
        {.seed = 1, .rows = 1500, .numbers = 5},
        {.seed = 2, .rows = 400, .numbers = 2, .categories = 2, .missing = 0.1, .weighted = true},
        {.seed = 3, .rows = 300, .categories = 3, .classes = 4, .weighted = true},
        {.seed = 4, .rows = 75, .numbers = 90, .classes = 2},
        {.seed = 5, .rows = 900, .numbers = 1}};
    for (size_t shape = 0; shape < G_N_ELEMENTS(SHAPES); shape++) {
        g_auto(Arena) arena = {0};
        Dataset data = sample_dataset(SHAPES[shape], &arena);
        assert_matches_twin(&data, 40, &arena);
    }
}

Test(knn, is_right_where_single_precision_cancels) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.seed = 6, .rows = 700, .numbers = 3}, &arena);
    for (size_t feature = 0; feature < 3; feature++)
        for (size_t row = 0; row < data.rows; row += 2)
            ((double *)data.features[feature].values)[row] += 1e5;
    assert_matches_twin(&data, 20, &arena);
}

Test(knn, neighbours_on_a_grid_tie) {
    for (size_t numbers = 1; numbers <= 2; numbers++) {
        g_auto(Arena) arena = {0};
        Dataset data = sample_dataset((SampleShape){.seed = 7, .rows = 500, .numbers = numbers}, &arena);
        for (size_t feature = 0; feature < numbers; feature++)
            for (size_t row = 0; row < data.rows; row++)
                ((double *)data.features[feature].values)[row] =
                    round(8 * data.features[feature].values[row]);
        assert_matches_twin(&data, 60, &arena);
    }
}

Test(knn, more_neighbours_than_rows_is_unsettled) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = 12, .numbers = 2}, &arena);
    const Rung rungs[] = {{{13}}, {{12}}, {{1}}};
    FitTask task = sample_task(&data, sample_rows(0, 12, &arena), rungs, 3, &arena);
    Unsettled unsettled[3] = {0};
    fl_error error;
    double out[3][12];
    cr_assert(knn_family.predict(knn_family.fit(&task, &arena, unsettled, &error), &data, task.rows,
                                 (double *)out, &error));
    cr_assert_str_eq(unsettled[0].reason, "12 rows cannot give 13 neighbours");
    cr_assert_str_empty(unsettled[1].reason);
    cr_assert_arr_eq(out[2], data.target, sizeof out[2]);
}

/* With the nearest points first, the bound that is hoped for from the first tile proves too tight. */
Test(knn, a_shortlist_does_not_rely_on_the_order_of_the_points) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.seed = 8, .rows = 3000, .numbers = 1}, &arena);
    ((double *)data.features[0].values)[0] = -5;
    Rung rung = {{300}};
    FitTask task = sample_task(&data, sample_rows(0, data.rows, &arena), &rung, 1, &arena);
    fl_error error;
    const Knn *model = knn_family.fit(&task, &arena, &(Unsettled){{0}}, &error);
    sort_doubles(model->places, model->count);
    for (size_t point = 0; point < model->count; point++) {
        model->rough[point] = (float)model->places[point];
        model->lengths[point] = (float)pow(model->places[point], 2);
    }
    Shortlister lister = knn_shortlister(model, &arena);
    knn_shortlist(&lister, &data, (Rows){task.rows.index, 1});
    size_t nearest = 0;
    for (size_t i = 0; i < lister.lists->count; i++)
        nearest += lister.lists->points[i] < 300;
    cr_assert_eq(nearest, 300);
    cr_assert_lt(lister.lists->count, 340);
}
