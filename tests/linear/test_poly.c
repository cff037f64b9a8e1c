#include <criterion/criterion.h>
#include <json.h>
#include <math.h>
#include <string.h>

#include "linear/support.h"

static const double MONTH_X[] = {1, 6, -4, 11, 1, -9, 6, 1, -4, 1};
static const double MONTH_Y[] = {3, 18.5, 2.5, 17, -3, -13, 6.5, -1, -7.5, -3};
static const Feature MONTH_FEATURE = {"x", MONTH_X, NULL, 0};
static const Dataset MONTHS = {10, &MONTH_FEATURE, 1, MONTH_Y, NULL, 0};

static double root_mean_square(const double *predictions, size_t first, size_t count) {
    double sum = 0;
    for (size_t row = first; row < first + count; row++)
        sum += pow(predictions[row] - MONTH_Y[row], 2);
    return sqrt(sum / (double)count);
}

Test(poly, a_degree_needs_more_distinct_inputs_than_itself) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = 12, .numbers = 1}, &arena);
    FitTask task = ladder_task(&poly_family, &data, data.rows, (double[]){0, 1, 2, 3}, 4, &arena);
    for (size_t distinct = 1; distinct <= 3; distinct++) {
        for (size_t row = 0; row < data.rows; row++)
            cells_of(&data, 0)[row] = (double)(row % distinct);
        Unsettled unsettled[4] = {0};
        cr_assert_not_null(poly_family.fit(&task, &arena, unsettled, &(fl_error){0}));
        for (size_t degree = 0; degree < 4; degree++)
            cr_assert_eq(unsettled[degree].reason[0] == '\0', degree < distinct);
    }
}

Test(poly, reproduces_the_ten_months) {
    static const double EXPECTED[][3] = {{10.9570, 4.0087, 9.6817},
                                         {4.8774, 5.2169, 5.8266},
                                         {4.8559, 5.5314, 6.1654},
                                         {4.8490, 5.7319, 6.0327},
                                         {1.7321, 8.5147, 7.3824}};
    g_auto(Arena) arena = {0};
    FitTask task = ladder_task(&poly_family, &MONTHS, 6, (double[]){0, 1, 2, 3, 4, 5}, 6, &arena);
    Unsettled unsettled[6] = {0};
    const void *model = poly_family.fit(&task, &arena, unsettled, &(fl_error){0});
    cr_assert_str_empty(unsettled[4].reason);
    cr_assert_str_eq(unsettled[5].reason, "6 rows with 5 distinct inputs cannot settle 6 numbers");
    const double *all = predict_all(&poly_family, model, 6, &MONTHS, &arena);
    for (size_t degree = 0; degree < 5; degree++, all += 10) {
        double found[] = {root_mean_square(all, 0, 6), root_mean_square(all, 6, 2),
                          root_mean_square(all, 8, 2)};
        cr_assert_lt(largest_difference(found, EXPECTED[degree], 3), 5e-5);
    }
}

Test(poly, an_unused_power_has_a_coefficient_of_zero) {
    g_auto(Arena) arena = {0};
    FitTask task = ladder_task(&poly_family, &MONTHS, 10, (double[]){1, 3}, 2, &arena);
    const void *model = fit_settled(&poly_family, &task, &arena);
    Coefficients line = coefficients_of(&poly_family, model, 0, &MONTHS, &arena);
    Coefficients cubic = coefficients_of(&poly_family, model, 1, &MONTHS, &arena);
    cr_assert_eq(line.count, 2);
    cr_assert_lt(largest_difference(line.values, (double[]){0.5, 1.5}, 2), 1e-14);
    cr_assert_str_eq(cubic.terms[3], "x^3");
    cr_assert_eq(cubic.values[3], 0);
}

Test(poly, recovers_a_rule_and_drops_what_is_collinear) {
    g_auto(Arena) arena = {0};
    Dataset data =
        sample_dataset((SampleShape){.rows = 900, .numbers = 4, .categories = 1, .levels = 2}, &arena);
    for (size_t row = 0; row < data.rows; row++) {
        double x0 = cells_of(&data, 0)[row], x1 = cells_of(&data, 1)[row];
        double x2 = cells_of(&data, 2)[row] = cells_of(&data, 2)[row] > 2;
        cells_of(&data, 3)[row] = x0 - 2 * x1;
        ((double *)data.target)[row] = 7 + 2 * x0 * x0 * x1 - 3 * x1 * x2 + 5 * cells_of(&data, 4)[row];
    }
    FitTask task = ladder_task(&poly_family, &data, data.rows, (double[]){3}, 1, &arena);
    Coefficients found =
        coefficients_of(&poly_family, fit_settled(&poly_family, &task, &arena), 0, &data, &arena);
    cr_assert_eq(found.count, 20 + 10 + 2); /* without x2, with it once, and the levels */
    for (size_t i = 0; i < found.count; i++) {
        const char *term = found.terms[i];
        double expected = 7 * !strcmp(term, "(intercept)") + 2 * !strcmp(term, "x0^2*x1") -
                          3 * !strcmp(term, "x1*x2") + 5 * !strcmp(term, "x4=level000001");
        cr_assert_lt(fabs(found.values[i] - expected), 1e-10, "%s is %g", term, found.values[i]);
    }
}

/* At a minimum of the squared error or the log loss, the residuals are orthogonal to every plain power. */
Test(poly, leaves_nothing_that_a_term_could_explain) {
    for (size_t classes = 0; classes < 4; classes += classes ? 1 : 2) {
        g_auto(Arena) arena = {0};
        Dataset data = sample_dataset(
            (SampleShape){.rows = 500, .numbers = 2, .classes = classes, .weighted = true}, &arena);
        FitTask task = ladder_task(&poly_family, &data, data.rows, (double[]){3}, 1, &arena);
        const double *predictions = sample_predictions(&poly_family, &task, task.rows, &arena);
        for (int first = 0; first <= 3; first++)
            for (int second = 0; first + second <= 3; second++) {
                double sum = 0, size = 0;
                for (size_t row = 0; row < data.rows; row++) {
                    double term = data.weights[row] * pow(cells_of(&data, 0)[row], first) *
                                  pow(cells_of(&data, 1)[row], second);
                    sum += term * (predictions[row] - dataset_ideal(&data, row, 0));
                    size += fabs(term);
                }
                cr_assert_lt(fabs(sum) / size, classes ? 1e-4 : 1e-13);
            }
    }
}

Test(poly, tells_a_near_copy_from_a_copy) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = 400, .numbers = 3, .categories = 1}, &arena);
    for (size_t row = 0; row < data.rows; row++) {
        double x0 = cells_of(&data, 1)[row] = cells_of(&data, 0)[row];
        double x2 = cells_of(&data, 2)[row] = x0 + 1e-6 * cells_of(&data, 2)[row];
        ((double *)data.target)[row] = 3 * x0 + 2 * x2 + cells_of(&data, 3)[row];
    }
    FitTask task = ladder_task(&poly_family, &data, data.rows, (double[]){1}, 1, &arena);
    Coefficients found =
        coefficients_of(&poly_family, fit_settled(&poly_family, &task, &arena), 0, &data, &arena);
    cr_assert_lt(largest_difference(found.values, (double[]){0, 3, 0, 2, 0, 1, 2, 3}, 8), 1e-8);
}

Test(poly, separable_classes_get_confident_but_finite_odds) {
    for (size_t classes = 2; classes <= 3; classes++) {
        g_auto(Arena) arena = {0};
        Dataset data = sample_dataset((SampleShape){.rows = 100, .numbers = 2, .classes = classes}, &arena);
        for (size_t row = 0; row < data.rows; row++)
            ((double *)data.target)[row] =
                (cells_of(&data, 0)[row] > 0) + (classes > 2 && cells_of(&data, 0)[row] > 1);
        FitTask task = ladder_task(&poly_family, &data, data.rows, (double[]){2}, 1, &arena);
        const double *predictions = sample_predictions(&poly_family, &task, task.rows, &arena);
        for (size_t row = 0; row < data.rows; row++)
            cr_assert(predictions[row] > 0 && fabs(predictions[row] - dataset_ideal(&data, row, 0)) < 0.1);
    }
}

static size_t default_degrees(const Dataset *data, Arena *arena) {
    double values[LADDER_STEP_RUNGS];
    return poly_family.ladder(&(FitSize){data, sample_rows(0, data->rows, arena), data->rows, 0}, NULL,
                              values);
}

Test(poly, the_default_ladder_stops_where_degrees_add_nothing) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = 200, .numbers = 1}, &arena);
    cr_assert_eq(default_degrees(&data, &arena), 12);
    for (size_t distinct = 2; distinct <= 5; distinct++) {
        for (size_t row = 0; row < data.rows; row++)
            cells_of(&data, 0)[row] = (double)(row % distinct);
        cr_assert_eq(default_degrees(&data, &arena), distinct - 1);
    }
}

Test(poly, refuses_too_many_terms) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = 2100, .numbers = 10}, &arena);
    FitTask task = ladder_task(&poly_family, &data, data.rows, (double[]){1, 5, 100}, 3, &arena);
    Unsettled unsettled[3] = {0};
    cr_assert_not_null(poly_family.fit(&task, &arena, unsettled, &(fl_error){0}));
    cr_assert_str_empty(unsettled[0].reason);
    cr_assert_str_eq(unsettled[1].reason, "it has 3,003 terms, and the limit is 2,000");
    cr_assert_str_not_empty(unsettled[2].reason);
}

/* The target is the first column, under a header. */
static Dataset read_nist(const char *folder, const char *name, Arena *arena) {
    g_autofree char *text = NULL;
    cr_assert(g_file_get_contents(arena_printf(arena, "%s/%s.csv", folder, name), &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(g_strstrip(text), "\n", -1);
    g_auto(GStrv) names = g_strsplit(lines[0], ",", -1);
    size_t rows = g_strv_length(lines) - 1, columns = g_strv_length(names);
    double *values = ARENA_NEW(arena, double, (rows * columns));
    Feature *features = ARENA_NEW(arena, Feature, columns);
    for (size_t row = 0; row < rows; row++) {
        g_auto(GStrv) cells = g_strsplit(lines[row + 1], ",", -1);
        for (size_t column = 0; column < columns; column++)
            values[column * rows + row] = g_ascii_strtod(cells[column], NULL);
    }
    for (size_t column = 0; column < columns; column++)
        features[column] = (Feature){"x", values + column * rows, NULL, 0};
    return (Dataset){rows, features + 1, columns - 1, values, NULL, 0};
}

Test(poly, matches_the_certified_coefficients_of_nist) {
    static const struct {
        const char *name;
        double degree, digits;
    } PROBLEMS[] = {{"Norris", 1, 11},  {"Pontius", 2, 11}, {"Longley", 1, 10},
                    {"Filip", 10, 11},  {"Wampler1", 5, 8}, {"Wampler2", 5, 11},
                    {"Wampler3", 5, 8}, {"Wampler4", 5, 7}, {"Wampler5", 5, 5}};
    g_auto(Arena) arena = {0};
    const char *shared = g_getenv("FITLADDER_SHARED"),
               *folder = arena_printf(&arena, "%s/data/nist", shared ? shared : "../shared");
    json_object *certified = json_object_from_file(arena_printf(&arena, "%s/certified.json", folder));
    if (!certified)
        cr_skip_test("NIST's problems are not in %s; set FITLADDER_SHARED", folder);
    for (size_t i = 0; i < G_N_ELEMENTS(PROBLEMS); i++) {
        Dataset data = read_nist(folder, PROBLEMS[i].name, &arena);
        FitTask task = ladder_task(&poly_family, &data, data.rows, &PROBLEMS[i].degree, 1, &arena);
        Coefficients found =
            coefficients_of(&poly_family, fit_settled(&poly_family, &task, &arena), 0, &data, &arena);
        json_object *expected =
            json_object_object_get(json_object_object_get(certified, PROBLEMS[i].name), "coefficients");
        cr_assert_eq(found.count, json_object_array_length(expected));
        double worst = 0;
        for (size_t term = 0; term < found.count; term++) {
            double ratio =
                found.values[term] / json_object_get_double(json_object_array_get_idx(expected, term));
            worst = fmax(worst, largest_difference(&ratio, &(double){1}, 1));
        }
        cr_expect_gt(-log10(worst), PROBLEMS[i].digits, "%s: %.1f digits", PROBLEMS[i].name, -log10(worst));
    }
    json_object_put(certified);
}
