/* Ridge and lasso against the conditions for a minimum, worked out with plain loops on the encoded matrix. */
#include <criterion/criterion.h>
#include <math.h>

#include "encode/design.h"
#include "linear/support.h"

/* The mean of column * (prediction - truth). A NULL column is the intercept. */
static double gradient_of(const Dataset *data, const double *column, const double *predictions,
                          size_t output) {
    double sum = 0, total = 0;
    for (size_t row = 0; row < data->rows; row++) {
        double weight = data->weights ? data->weights[row] : 1;
        sum += weight * (column ? column[row] : 1) * (predictions[row] - dataset_ideal(data, row, output));
        total += weight;
    }
    return sum / total;
}

static double worst_violation(const Family *family, const Dataset *data, double mix, const double *lambdas,
                              size_t count, Arena *arena) {
    FitTask task = ladder_task(family, data, data->rows, lambdas, count, arena);
    for (size_t rung = 0; family == &lasso_family && rung < count; rung++)
        ((Rung *)task.rungs)[rung].value[1] = mix;
    const void *model = fit_settled(family, &task, arena);
    const double *predictions = predict_all(family, model, count, data, arena);
    Design design;
    cr_assert(design_learn(data, task.rows, task.weights, NULL, arena, &design, &(fl_error){0}));
    double *matrix = ARENA_NEW(arena, double, design.width * data->rows), worst = 0;
    design_encode(&design, data, task.rows, matrix);
    for (size_t rung = 0; rung < count; rung++) {
        Coefficients found = coefficients_of(family, model, rung, data, arena);
        for (size_t output = 0; output < dataset_outputs(data); output++, predictions += data->rows) {
            worst = fmax(worst, fabs(gradient_of(data, NULL, predictions, output)));
            for (size_t column = 0; column < design.width; column++) {
                double value = found.values[output * found.count + 1 + column] / design.columns[column].scale;
                double slope = gradient_of(data, matrix + column * data->rows, predictions, output) +
                               lambdas[rung] * (1 - mix) * value;
                double lasso = lambdas[rung] * mix;
                cr_assert(isfinite(slope));
                worst = fmax(worst, value == 0 ? fabs(slope) - lasso : fabs(slope + copysign(lasso, value)));
            }
        }
    }
    return worst;
}

static void check_minimum(SampleShape shape) {
    static const double LAMBDAS[] = {5, 0.1, 0.03, 0.002}, MIXES[] = {0, 0.5, 1};
    static const size_t CLASSES[] = {0, 2, 4};
    for (size_t kind = 0; kind < G_N_ELEMENTS(CLASSES); kind++)
        for (size_t mix = 0; mix < G_N_ELEMENTS(MIXES); mix++) {
            g_auto(Arena) arena = {0};
            shape.classes = CLASSES[kind];
            Dataset data = sample_dataset(shape, &arena);
            double worst =
                worst_violation(mix ? &lasso_family : &ridge_family, &data, MIXES[mix], LAMBDAS, 4, &arena);
            cr_expect_lt(worst,
                         shape.classes > 2 ? 3e-4
                         : shape.classes   ? 2e-5
                                           : 1e-9,
                         "%zu classes, mix %g: %g", shape.classes, MIXES[mix], worst);
        }
}

Test(penalised, reaches_the_minimum_on_a_tall_table) {
    check_minimum((SampleShape){.rows = 800, .numbers = 6});
    check_minimum(
        (SampleShape){.rows = 200, .numbers = 4, .categories = 3, .missing = 0.1, .weighted = true});
}

Test(penalised, reaches_the_minimum_on_a_wide_table) {
    check_minimum((SampleShape){.rows = 30, .numbers = 200});
    check_minimum(
        (SampleShape){.rows = 30, .numbers = 10, .categories = 12, .missing = 0.05, .weighted = true});
}

/* A saved model is refitted alone, far from its minimum, where Newton's steps are wild. */
Test(penalised, reaches_a_faint_minimum_from_a_cold_start) {
    for (uint64_t seed = 0; seed < 3; seed++) {
        g_auto(Arena) arena = {0};
        Dataset data =
            sample_dataset((SampleShape){.seed = seed, .rows = 150, .numbers = 20, .classes = 20}, &arena);
        for (size_t row = 0; row < data.rows; row++)
            cells_of(&data, 3)[row] = exp(2 * cells_of(&data, 3)[row]);
        cr_expect_lt(worst_violation(&ridge_family, &data, 0, (double[]){1e-5}, 1, &arena), 1e-4);
        cr_expect_lt(worst_violation(&lasso_family, &data, 1, (double[]){3e-4}, 1, &arena), 1e-4);
    }
}

/* Small steps let bounds stand in for most columns' gradients, and the last one has no penalty at all. */
Test(penalised, a_fine_ladder_on_a_wide_table_misses_no_column) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = 40, .numbers = 400, .weighted = true}, &arena);
    double lambdas[80] = {0};
    for (size_t rung = 0; rung < 79; rung++)
        lambdas[rung] = 2 * pow(0.93, (double)rung);
    cr_assert_lt(worst_violation(&lasso_family, &data, 1, lambdas, 80, &arena), 1e-9);
}

Test(penalised, refuses_more_columns_than_it_can_hold) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = 300, .numbers = 200, .classes = 1000}, &arena);
    FitTask task = ladder_task(&ridge_family, &data, data.rows, (double[]){1}, 1, &arena);
    Unsettled unsettled = {0};
    cr_assert_not_null(ridge_family.fit(&task, &arena, &unsettled, &(fl_error){0}));
    cr_assert_str_eq(unsettled.reason,
                     "it would work on 201 columns at once, and the limit for this target is 183");
}

Test(penalised, the_lasso_is_exact_on_copies_and_near_copies_of_a_column) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = 120, .numbers = 30}, &arena);
    for (size_t feature = 1; feature < data.feature_count; feature++)
        for (size_t row = 0; row < data.rows; row++)
            cells_of(&data, feature)[row] =
                cells_of(&data, feature - 1)[row] + (feature % 5 ? 1e-3 : 0) * cells_of(&data, feature)[row];
    cr_assert_lt(worst_violation(&lasso_family, &data, 1, (double[]){1e-2, 1e-4, 1e-6}, 3, &arena), 1e-9);
}

/* With u and v orthonormal, the columns u + e v and u - e v and the target v have a closed form. The Gram
 * matrix holds e^2 = 1e-14 beside 1, and would give two digits of it. Copies of the pair make the table wide.
 */
Test(penalised, ridge_is_right_where_a_gram_matrix_is_not) {
    const double e = 1e-7, target[] = {1, -1, 1, -1};
    const double plus[] = {1 + e, 1 - e, -1 + e, -1 - e}, minus[] = {1 - e, 1 + e, -1 - e, -1 + e};
    const Feature features[] = {
        {"a", plus, NULL, 0}, {"b", minus, NULL, 0}, {"c", plus, NULL, 0}, {"d", minus, NULL, 0}};
    for (size_t count = 2; count <= 4; count += 2) {
        g_auto(Arena) arena = {0};
        Dataset data = {4, features, count, target, NULL, 0};
        FitTask task = ladder_task(&ridge_family, &data, 4, (double[]){3e-14, 0}, 2, &arena);
        const double *predictions = sample_predictions(&ridge_family, &task, task.rows, &arena);
        cr_assert_lt(fabs(predictions[0] - (double)count / ((double)count + 3)), 1e-7);
        cr_assert_lt(fabs(predictions[4] - 1), 1e-7);
    }
}

Test(penalised, coefficients_are_in_the_tables_units_and_a_new_level_is_neutral) {
    static const char *const LEVELS[] = {"red", "blue", "green"};
    const double size[] = {1, 2, 4, 7, 3}, colour[] = {0, 1, 1, 1, 2}, target[] = {17, 14, 18, 24, 0};
    const Feature features[] = {{"colour", colour, LEVELS, 3}, {"size", size, NULL, 0}};
    Dataset data = {5, features, 2, target, NULL, 0};
    g_auto(Arena) arena = {0};
    FitTask task = ladder_task(&ridge_family, &data, 4, (double[]){0}, 1, &arena);
    const void *model = fit_settled(&ridge_family, &task, &arena);
    Coefficients found = coefficients_of(&ridge_family, model, 0, &data, &arena);
    cr_assert_str_eq(found.terms[3], "colour=red");
    cr_assert_lt(largest_difference(found.values, (double[]){12.5, 2, -2.5, 2.5}, 4), 1e-12);
    cr_assert_lt(fabs(predict_all(&ridge_family, model, 1, &data, &arena)[4] - (10 + 2 * 3 + 5.0 / 4)),
                 1e-12);
}

Test(penalised, the_lasso_ladder_starts_where_the_first_column_enters) {
    for (size_t classes = 0; classes < 4; classes += classes ? 1 : 2) {
        g_auto(Arena) arena = {0};
        Dataset data = sample_dataset(
            (SampleShape){.rows = 150, .numbers = 3, .categories = 1, .classes = classes, .weighted = true},
            &arena);
        double values[LADDER_STEP_RUNGS];
        Rung base = sample_rung(&lasso_family, NAN);
        lasso_family.ladder(&(FitSize){&data, sample_rows(0, 150, &arena), 150, 0}, &base, values);
        FitTask task =
            ladder_task(&lasso_family, &data, 150, (double[]){values[0] * 1.01, values[0] * 0.99}, 2, &arena);
        const void *model = fit_settled(&lasso_family, &task, &arena);
        for (size_t rung = 0; rung < 2; rung++) {
            Coefficients found = coefficients_of(&lasso_family, model, rung, &data, &arena);
            size_t used = 0;
            for (size_t i = 0; i < found.count * dataset_outputs(&data); i++)
                used += i % found.count && found.values[i] != 0;
            cr_assert_eq(used > 0, rung == 1);
        }
    }
}
