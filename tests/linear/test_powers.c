/* A degree in ridge and lasso, against the same fit on a table that has the powers as columns. */
#include <criterion/criterion.h>
#include <math.h>

#include "base/spread.h"
#include "linear/support.h"

static const Family *const FAMILIES[] = {&ridge_family, &lasso_family};

static FitTask task_of_degree(const Family *family, const Dataset *data, double lambda, double degree,
                              Arena *arena) {
    FitTask task = ladder_task(family, data, data->rows, &lambda, 1, arena);
    ((Rung *)task.rungs)->value[family->option_count - 1] = degree;
    return task;
}

/* The two numbers become the nine terms of a cubic; the category stays. */
static Dataset written_out(Dataset data, Arena *arena) {
    Feature *features = ARENA_ZEROED(arena, Feature, 10), *next = features;
    Spread x = spread_of(cells_of(&data, 0), data.weights, data.rows);
    Spread z = spread_of(cells_of(&data, 1), data.weights, data.rows);
    for (int total = 1; total <= 3; total++)
        for (int power = 0; power <= total; power++) {
            double *values = ARENA_NEW(arena, double, data.rows);
            for (size_t row = 0; row < data.rows; row++)
                values[row] = pow(cells_of(&data, 0)[row] - x.mean, power) *
                              pow(cells_of(&data, 1)[row] - z.mean, total - power);
            *next++ = (Feature){"term", values};
        }
    *next = data.features[2];
    data.features = features;
    data.feature_count = 10;
    return data;
}

static double first_penalty(const Family *family, const FitTask *task) {
    double values[LADDER_STEP_RUNGS];
    family->ladder(&(FitSize){task->data, task->rows, task->rows.count, 1}, task->rungs, values);
    return values[0];
}

static void check_written_out(const Family *family, size_t rows, size_t classes) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset(
        (SampleShape){.rows = rows, .numbers = 2, .categories = 1, .classes = classes, .weighted = true},
        &arena);
    Dataset full = written_out(data, &arena);
    FitTask task = task_of_degree(family, &data, 0.02, 3, &arena);
    FitTask twin = task_of_degree(family, &full, 0.02, 1, &arena);
    cr_assert_eq(first_penalty(family, &task), first_penalty(family, &twin));
    fl_error error;
    task.parts = 1;
    cr_assert(family->share(&data, &task.rows, 1, &(Crew){.threads = 1}, &arena, &task.shared, &error));
    g_auto(GVariantDict) dictionary = G_VARIANT_DICT_INIT(NULL);
    family->save(fit_settled(family, &task, &arena), &dictionary);
    g_autoptr(GVariant) record = g_variant_ref_sink(g_variant_dict_end(&dictionary));
    double gap = largest_difference(
        predict_all(family, family->load(record, &data, &arena), 1, &data, &arena),
        sample_predictions(family, &twin, twin.rows, &arena), rows * dataset_outputs(&data));
    cr_assert_lt(gap, classes ? 5e-3 : 1e-9, "%s, %zu rows, %zu classes: %g", family->name, rows, classes,
                 gap);
}

Test(powers, equal_a_table_of_the_terms) {
    for (size_t family = 0; family < G_N_ELEMENTS(FAMILIES); family++)
        for (size_t classes = 0; classes <= 3; classes += classes ? 1 : 2) {
            check_written_out(FAMILIES[family], 900, classes);
            check_written_out(FAMILIES[family], 11, classes);
        }
}

Test(powers, coefficients_give_the_predictions) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = 8, .numbers = 1}, &arena);
    FitTask task = task_of_degree(&ridge_family, &data, 0.01, 9, &arena);
    const void *model = fit_settled(&ridge_family, &task, &arena);
    Coefficients found = coefficients_of(&ridge_family, model, 0, &data, &arena);
    cr_assert_eq(found.count, 10);
    double sum = 0;
    for (size_t power = found.count; power-- > 0;)
        sum = sum * cells_of(&data, 0)[0] + found.values[power];
    cr_assert_float_eq(sum, predict_all(&ridge_family, model, 1, &data, &arena)[0], 1e-9);
}

Test(powers, cost_more_and_stop_at_the_limit) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = 100, .numbers = 10}, &arena);
    for (size_t at = 0; at < G_N_ELEMENTS(FAMILIES); at++) {
        const Family *family = FAMILIES[at];
        FitTask task = task_of_degree(family, &data, 1, 5, &arena);
        FitSize size = {&data, task.rows, data.rows, 1};
        cr_assert_gt(family->cost(&size, task_of_degree(family, &data, 1, 3, &arena).rungs, 1),
                     3 * family->cost(&size, task_of_degree(family, &data, 1, 1, &arena).rungs, 1));
        Unsettled unsettled = {0};
        cr_assert_not_null(family->fit(&task, &arena, &unsettled, &(fl_error){0}));
        cr_assert_str_eq(unsettled.reason, "it has 3,003 terms, and the limit is 2,000");
    }
}
