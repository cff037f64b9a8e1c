/* The bayes family on awkward rows. tests/cli/test_bayes.py has the exact arithmetic. */
#include <criterion/criterion.h>
#include <math.h>

#include "family/linear/bayes.h"
#include "linear/support.h"

Test(bayes, student_quantiles_match_their_closed_forms) {
    cr_assert_float_eq(student_reach(1), tan(0.45 * M_PI), 1e-7);
    cr_assert_float_eq(student_reach(2), 0.9 * sqrt(2 / (1 - 0.81)), 1e-9);
    cr_assert_float_eq(erf(student_reach(INFINITY) / M_SQRT2), 0.9, 1e-11);
    cr_assert_float_eq(student_reach(9e5), student_reach(INFINITY), 3e-6);
}

/* Fits all rows but the last, and returns every row's prediction and then every row's margin. */
static double *predict_with_margins(const Dataset *data, double degree, double prior_sd, Arena *arena) {
    FitTask task = ladder_task(&bayes_family, data, data->rows - 1, &degree, 1, arena);
    ((Rung *)task.rungs)->value[PRIOR_SD] = prior_sd;
    const void *model = fit_settled(&bayes_family, &task, arena);
    double *out = ARENA_NEW(arena, double, 2 * data->rows);
    Rows rows = sample_rows(0, data->rows, arena);
    fl_error error;
    Posterior posterior;
    cr_assert(bayes_family.predict(model, data, rows, out, &error));
    cr_assert(bayes_family.margins(model, data, rows, out + data->rows, &error));
    cr_assert(bayes_family.posterior(&task, arena, &posterior, &error));
    cr_assert(isfinite(posterior.log_evidence) && posterior.noise > 0);
    return out;
}

Test(bayes, odd_shapes_get_finite_intervals) {
    const SampleShape shapes[] = {{.rows = 2, .numbers = 2, .categories = 1},
                                  {.rows = 3, .numbers = 1, .weighted = true},
                                  {.rows = 20},
                                  {.rows = 20, .numbers = 2, .categories = 1, .missing = 1},
                                  {.rows = 8, .numbers = 9, .categories = 2, .missing = 0.1},
                                  {.rows = 30, .categories = 1, .levels = 20000}};
    for (size_t shape = 0; shape < G_N_ELEMENTS(shapes); shape++)
        for (int kind = 0; kind < 6; kind++) {
            g_auto(Arena) arena = {0};
            Dataset data = sample_dataset(shapes[shape], &arena);
            if (shapes[shape].numbers)
                cells_of(&data, 0)[data.rows - 1] = 1e308;
            const double *out = predict_with_margins(&data, kind % 3, kind < 3 ? INFINITY : 1, &arena);
            for (size_t row = 0; row < data.rows; row++)
                cr_assert(isfinite(out[row]) && isfinite(out[data.rows + row]) && out[data.rows + row] > 0,
                          "shape %zu, kind %d", shape, kind);
        }
}

Test(bayes, an_exact_rule_leaves_no_margin) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = 20, .numbers = 1}, &arena);
    for (int slope = 0; slope < 2; slope++) {
        for (size_t row = 0; row < data.rows; row++)
            ((double *)data.target)[row] = 3 + slope * cells_of(&data, 0)[row];
        const double *out = predict_with_margins(&data, 2, INFINITY, &arena);
        cr_assert_lt(largest_difference(out, data.target, data.rows), 1e-12);
        cr_assert_lt(out[2 * data.rows - 1], 1e-10);
    }
}

Test(bayes, a_first_missing_cell_widens_the_interval) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = 400, .numbers = 1}, &arena);
    for (size_t row = 0; row < data.rows; row++)
        ((double *)data.target)[row] = cells_of(&data, 0)[row] = row % 2 ? 5 : -5;
    cells_of(&data, 0)[data.rows - 1] = NAN;
    cr_assert_float_eq(predict_with_margins(&data, 1, INFINITY, &arena)[2 * data.rows - 1], 5 * 1.649, 0.01);
}

static void assert_unsettled(const FitTask *task, const char *start, Arena *arena) {
    Unsettled unsettled = {0};
    const void *model = bayes_family.fit(task, arena, &unsettled, &(fl_error){0});
    cr_assert(model && g_str_has_prefix(unsettled.reason, start), "%s", unsettled.reason);
    predict_all(&bayes_family, model, 1, task->data, arena);
}

Test(bayes, what_is_past_the_limits_has_no_fit) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = 10, .numbers = 10}, &arena);
    FitTask task = ladder_task(&bayes_family, &data, data.rows, (double[]){4}, 1, &arena);
    assert_unsettled(&task, "it has 1,001 terms, and the limit is 1,000", &arena);
    ((Rung *)task.rungs)->value[DEGREE] = 2;
    ((Rung *)task.rungs)->value[PRIOR_SD] = 1;
    for (size_t row = 0; row < data.rows; row++)
        cells_of(&data, 0)[row] *= 1e300;
    assert_unsettled(&task, "its prior or noise is out of all proportion", &arena);
}
