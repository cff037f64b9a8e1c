#include "family/linear/quadratic.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum { MOST_ROUNDS = 1000 }; /* rounds number a few; this only ends a cycle caused by rounding */

/* Raises the diagonal just above its rounding error, so that collinear columns have a factor too. It shortens
 * steps a little, and leaves the minimum where it is. */
static const double DAMPING = 1e-12, LEAST_PIVOT = 1e-18;

Quadratic quadratic_new(size_t capacity, Penalty penalty, Arena *arena) {
    return (Quadratic){.curvature = matrix_new(arena, capacity, capacity),
                       .penalty = penalty,
                       .factor = {ARENA_NEW(arena, double, (capacity * capacity)), 0, 0, capacity},
                       .support = ARENA_NEW(arena, uint32_t, capacity),
                       .supported = ARENA_ZEROED(arena, bool, capacity),
                       .spare = ARENA_NEW(arena, double, 3 * capacity)};
}

void quadratic_forget(Quadratic *quadratic) {
    memset(quadratic->supported, 0, quadratic->factor.stride * sizeof(bool));
    quadratic->factor.columns = 0;
}

static double diagonal(const Quadratic *quadratic, size_t index) {
    return matrix_column(quadratic->curvature, index)[index] + quadratic->penalty.ridge[index];
}

static bool belongs(const Quadratic *quadratic, const double *values, size_t index) {
    return values[index] != 0 ||
           (quadratic->penalty.lasso[index] == 0 && isfinite(quadratic->penalty.ridge[index]));
}

/* Adds a value to the support, and returns its column of the factor, not yet factorised. */
static double *append(Quadratic *quadratic, size_t index) {
    size_t last = quadratic->factor.columns++;
    double *column = matrix_column(quadratic->factor, last);
    const double *curvature = matrix_column(quadratic->curvature, index);
    for (size_t i = 0; i < last; i++)
        column[i] = curvature[quadratic->support[i]];
    column[last] = diagonal(quadratic, index) * (1 + DAMPING) + LEAST_PIVOT;
    quadratic->support[last] = (uint32_t)index;
    quadratic->supported[index] = true;
    return column;
}

static void insert(Quadratic *quadratic, size_t index) {
    Matrix before = quadratic->factor;
    double *column = append(quadratic, index), *pivot = column + before.columns;
    triangle_solve_transposed(before, column);
    *pivot = sqrt(fmax(*pivot - vector_dot(column, column, before.columns), DAMPING * *pivot));
}

/* Shifting the later columns left puts one entry under each diagonal, and Givens rotations remove it. */
static void drop(Quadratic *quadratic, size_t position) {
    quadratic->supported[quadratic->support[position]] = false;
    Matrix factor = quadratic->factor;
    size_t count = --quadratic->factor.columns;
    for (size_t at = position; at < count; at++) {
        quadratic->support[at] = quadratic->support[at + 1];
        memcpy(matrix_column(factor, at), matrix_column(factor, at + 1), (at + 2) * sizeof(double));
    }
    for (size_t at = position; at < count; at++) {
        double *corner = matrix_column(factor, at) + at;
        double length = sqrt(corner[0] * corner[0] + corner[1] * corner[1]);
        cblas_drot((int)(count - at), corner, (int)factor.stride, corner + 1, (int)factor.stride,
                   corner[0] / length, corner[1] / length);
    }
}

void quadratic_support(Quadratic *quadratic, const double *values) {
    size_t size = quadratic->curvature.columns;
    if (quadratic->factor.columns == 0) {
        for (size_t index = 0; index < size; index++)
            if (belongs(quadratic, values, index))
                append(quadratic, index);
        if (matrix_cholesky(quadratic->factor))
            return;
        quadratic_forget(quadratic);
    }
    for (size_t position = quadratic->factor.columns; position-- > 0;)
        if (!belongs(quadratic, values, quadratic->support[position]))
            drop(quadratic, position);
    for (size_t index = 0; index < size; index++)
        if (!quadratic->supported[index] && belongs(quadratic, values, index))
            insert(quadratic, index);
}

static void divide_packed(const Quadratic *quadratic, double *packed) {
    triangle_solve_transposed(quadratic->factor, packed);
    triangle_solve(quadratic->factor, packed);
}

void quadratic_divide(const Quadratic *quadratic, double *vector) {
    for (size_t i = 0; i < quadratic->factor.columns; i++)
        quadratic->spare[i] = vector[quadratic->support[i]];
    divide_packed(quadratic, quadratic->spare);
    memset(vector, 0, quadratic->curvature.columns * sizeof *vector);
    for (size_t i = 0; i < quadratic->factor.columns; i++)
        vector[quadratic->support[i]] = quadratic->spare[i];
}

/* One Newton step with the signs held, cut short where a value would cross zero, which then leaves the
 * support. `pull` is the whole downhill gradient, by value. True if the step was taken in full. */
static bool step_within_signs(Quadratic *quadratic, double *values, double *pull) {
    size_t count = quadratic->factor.columns, blocker = count;
    const uint32_t *support = quadratic->support;
    double *step = quadratic->spare, length = 1;
    for (size_t i = 0; i < count; i++)
        step[i] = pull[support[i]];
    divide_packed(quadratic, step);
    for (size_t i = 0; i < count; i++) {
        double value = values[support[i]];
        if (quadratic->penalty.lasso[support[i]] > 0 && value * (value + length * step[i]) <= 0) {
            length = value == 0 ? 0 : -value / step[i];
            blocker = i;
        }
    }
    for (size_t i = 0; i < count; i++) {
        values[support[i]] += length * step[i];
        pull[support[i]] *= 1 - length;
    }
    if (blocker == count)
        return true;
    values[support[blocker]] = 0;
    drop(quadratic, blocker);
    return false;
}

static void settle_support(Quadratic *quadratic, double *values, double *slope) {
    size_t size = quadratic->curvature.columns;
    double *pull = quadratic->spare + size, *before = memcpy(pull + size, values, size * sizeof *values);
    quadratic_support(quadratic, values);
    for (size_t i = 0; i < quadratic->factor.columns; i++) {
        size_t index = quadratic->support[i];
        pull[index] = -slope[index] - quadratic->penalty.ridge[index] * values[index] -
                      copysign(quadratic->penalty.lasso[index], values[index]);
    }
    while (!step_within_signs(quadratic, values, pull))
        continue;
    for (size_t index = 0; index < size; index++)
        if (values[index] != before[index])
            vector_add(slope, values[index] - before[index], matrix_column(quadratic->curvature, index),
                       size);
}

/* One sweep of coordinate descent over the values at zero. True if any moved. */
static bool admit_violators(const Quadratic *quadratic, double *values, double *slope) {
    size_t size = quadratic->curvature.columns;
    bool moved = false;
    for (size_t index = 0; index < size; index++) {
        double excess = fabs(slope[index]) - quadratic->penalty.lasso[index];
        if (quadratic->supported[index] || excess <= 0)
            continue;
        double curvature = diagonal(quadratic, index) + LEAST_PIVOT;
        if (excess <= LEAST_EXCESS * sqrt(curvature))
            continue;
        values[index] = copysign(excess / curvature, -slope[index]);
        vector_add(slope, values[index], matrix_column(quadratic->curvature, index), size);
        moved = true;
    }
    return moved;
}

bool quadratic_minimise(Quadratic *quadratic, double *values, double *slope, Worker *worker,
                        fl_error *error) {
    settle_support(quadratic, values, slope);
    for (size_t round = 0; round < MOST_ROUNDS && admit_violators(quadratic, values, slope); round++) {
        if (!worker_continue(worker, error))
            return false;
        settle_support(quadratic, values, slope);
    }
    return true;
}
