#include <criterion/criterion.h>
#include <math.h>

#include "base/random.h"
#include "family/linear/curves.h"
#include "linear/support.h"

enum { FITTED = 400, ROWS = 1000 };

static double additive_rule(const Dataset *data, size_t row) {
    return sin(2 * cells_of(data, 0)[row]) + 0.5 * cells_of(data, 1)[row];
}

/* The mean squared distance from the rule, or from its probability, on rows that were not fitted. */
static double excess_error(size_t numbers, size_t classes, double smooth) {
    g_auto(Arena) arena = {0};
    Dataset data =
        sample_dataset((SampleShape){.rows = ROWS, .numbers = numbers, .classes = classes}, &arena);
    Random random = random_stream(3, 0);
    double truth[ROWS], sum = 0;
    for (size_t row = 0; row < ROWS; row++) {
        cells_of(&data, 0)[row] = 4 * random_uniform(&random) - 2;
        truth[row] = classes ? 1 / (1 + exp(-2 * additive_rule(&data, row))) : additive_rule(&data, row);
        ((double *)data.target)[row] =
            classes ? random_uniform(&random) < truth[row] : truth[row] + random_normal(&random);
    }
    FitTask task = ladder_task(&spline_family, &data, FITTED, &smooth, 1, &arena);
    const double *predictions =
        predict_all(&spline_family, fit_settled(&spline_family, &task, &arena), 1, &data, &arena);
    for (size_t row = FITTED; row < ROWS; row++)
        sum += pow(predictions[row] - truth[row], 2);
    return sum / (ROWS - FITTED);
}

/* A fit with d degrees of freedom pays d / rows of the noise's variance. The rule needs about 8, and giving
 * each of 12 columns what the curved one needs would cost over 60. */
Test(spline, spends_little_on_straight_and_useless_columns) {
    cr_assert_lt(excess_error(12, 0, 1), 20.0 / FITTED);
    cr_assert_lt(excess_error(12, 2, 1), 0.15 * 25 / FITTED);
}

Test(spline, the_ladder_runs_from_underfit_to_overfit) {
    double middle = excess_error(12, 0, 1);
    cr_assert_gt(excess_error(12, 0, 500), 3 * middle);
    cr_assert_gt(excess_error(12, 0, 1e-4), 2 * middle);
}

Test(spline, is_straight_beyond_the_fitted_range_and_joins_up) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = 103, .numbers = 1}, &arena);
    double edge = -INFINITY;
    for (size_t row = 0; row < 100; row++)
        edge = fmax(edge, cells_of(&data, 0)[row]);
    cells_of(&data, 0)[100] = edge - 1e-4;
    cells_of(&data, 0)[101] = edge + 1;
    cells_of(&data, 0)[102] = edge + 50;
    FitTask task = ladder_task(&spline_family, &data, 100, (double[]){1}, 1, &arena);
    const double *at = sample_predictions(&spline_family, &task, sample_rows(100, 3, &arena), &arena);
    cr_assert_lt(fabs((at[1] - at[0]) / (1 + 1e-4) - (at[2] - at[1]) / 49), 1e-9);
}

/* With every distinct value a knot and no penalty, the fit at each value is the mean of its rows. */
Test(spline, without_a_penalty_passes_through_the_means) {
    const double x[] = {0, 0, 1, 1, 3, 3, 10, 10, 1e4, 1e4}, y[] = {1, 3, -4, -2, 9, 7, 0, 1, 5, 5};
    Dataset data = {10, &(Feature){"x", x, NULL, 0}, 1, y, NULL, 0};
    g_auto(Arena) arena = {0};
    FitTask task = ladder_task(&spline_family, &data, 10, (double[]){0}, 1, &arena);
    const double means[] = {2, 2, -3, -3, 8, 8, 0.5, 0.5, 5, 5};
    cr_assert_lt(largest_difference(sample_predictions(&spline_family, &task, task.rows, &arena), means, 10),
                 1e-6);
}

/* On evenly spread values the bends are the modes of a free beam, whose roughnesses are the fourth powers of
 * the roots of cos(r) cosh(r) = 1. */
Test(spline, bends_are_those_of_a_free_beam) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = 1981, .numbers = 1}, &arena);
    for (size_t row = 0; row < data.rows; row++)
        cells_of(&data, 0)[row] = (double)row;
    FitTask task = ladder_task(&spline_family, &data, data.rows, (double[]){1}, 1, &arena);
    const Curve *curve = ((const LinearModel *)fit_settled(&spline_family, &task, &arena))->basis.recipe;
    const double roots[] = {4.7300, 7.8532, 10.9956};
    for (size_t bend = 0; bend < G_N_ELEMENTS(roots); bend++)
        cr_assert_lt(fabs(pow(curve->roughness[bend], 0.25) / roots[bend] - 1), 2e-3);
}
