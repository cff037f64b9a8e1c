#include "linear/support.h"

#include <criterion/criterion.h>
#include <math.h>

FitTask ladder_task(const Family *family, const Dataset *data, size_t rows, const double *values,
                    size_t count, Arena *arena) {
    Rung *rungs = ARENA_NEW(arena, Rung, count);
    for (size_t rung = 0; rung < count; rung++)
        rungs[rung] = sample_rung(family, values[rung]);
    return sample_task(data, sample_rows(0, rows, arena), rungs, count, arena);
}

const void *fit_settled(const Family *family, const FitTask *task, Arena *arena) {
    fl_error error = {0};
    Unsettled *unsettled = ARENA_ZEROED(arena, Unsettled, task->rung_count);
    const void *model = family->fit(task, arena, unsettled, &error);
    cr_assert_not_null(model, "%s", error.message);
    cr_assert_str_empty(unsettled[task->rung_count - 1].reason);
    return model;
}

double *predict_all(const Family *family, const void *model, size_t rungs, const Dataset *data,
                    Arena *arena) {
    fl_error error;
    double *out = ARENA_NEW(arena, double, (rungs * dataset_outputs(data) * data->rows));
    cr_assert(family->predict(model, data, sample_rows(0, data->rows, arena), out, &error));
    return out;
}

Coefficients coefficients_of(const Family *family, const void *model, size_t rung, const Dataset *data,
                             Arena *arena) {
    fl_error error;
    Coefficients coefficients;
    cr_assert(family->coefficients(model, rung, data, arena, &coefficients, &error));
    return coefficients;
}

double largest_difference(const double *left, const double *right, size_t count) {
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = isnan(left[i] - right[i]) ? INFINITY : fmax(largest, fabs(left[i] - right[i]));
    return largest;
}
