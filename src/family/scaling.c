#include "family/scaling.h"

#include <float.h>
#include <math.h>

#include "base/vector.h"

int target_exponent(const FitTask *task) {
    double largest = 0;
    for (size_t i = 0; i < task->rows.count && !task->data->classes; i++)
        largest = MAX(largest, fabs(task->data->target[task->rows.index[i]]));
    int exponent = 0;
    frexp(largest, &exponent);
    return exponent;
}

double *scaled_targets(const FitTask *task, int exponent, Arena *arena) {
    double *targets = ARENA_NEW(arena, double, task->rows.count);
    if (!targets)
        return NULL;
    for (size_t i = 0; i < task->rows.count; i++)
        targets[i] = task->data->target[task->rows.index[i]];
    scale_exactly(targets, task->rows.count, -exponent, targets);
    return targets;
}

VECTORISED void scale_exactly(const double *values, size_t count, int exponent, double *out) {
    double half = ldexp(1, exponent / 2), rest = ldexp(1, exponent - exponent / 2); /* 2^1024 is no double */
    for (size_t i = 0; i < count; i++)
        out[i] = CLAMP(values[i] * half * rest, -DBL_MAX, DBL_MAX);
}

double *unit_weights(const FitTask *task, Arena *arena) {
    size_t count = task->rows.count;
    double *weights = ARENA_NEW(arena, double, count), largest = 0, sum = 0;
    if (!weights)
        return NULL;
    for (size_t i = 0; i < count; i++)
        largest = MAX(largest, task_weight(task, i));
    for (size_t i = 0; i < count; i++) {
        weights[i] =
            MAX(task_weight(task, i) / largest, 1e-100); /* so that products of weights stay above 0 */
        sum += weights[i];
    }
    for (size_t i = 0; i < count; i++)
        weights[i] *= (double)count / sum;
    return weights;
}
