/* The BLAS and LAPACK calls that recur, on column-major matrices and with the library's sizes. */
#ifndef BASE_MATRIX_H
#define BASE_MATRIX_H

#include <stdbool.h>
#include <stddef.h>

#include "base/arena.h"

/* Borrowed. Entry (row, column) is values[column * stride + row]. */
typedef struct {
    double *values;
    size_t rows, columns, stride;
} Matrix;

static inline Matrix matrix_of(const double *values, size_t rows, size_t columns) {
    return (Matrix){(double *)values, rows, columns, rows};
}

/* Check `arena->failed` after either. */
static inline Matrix matrix_new(Arena *arena, size_t rows, size_t columns) {
    return matrix_of(arena_allocate(arena, columns, rows * sizeof(double), false), rows, columns);
}

static inline Matrix matrix_zeroed(Arena *arena, size_t rows, size_t columns) {
    return matrix_of(arena_allocate(arena, columns, rows * sizeof(double), true), rows, columns);
}

static inline double *matrix_column(Matrix matrix, size_t column) {
    return matrix.values + column * matrix.stride;
}

static inline Matrix matrix_part(Matrix matrix, size_t row, size_t column, size_t rows, size_t columns) {
    return (Matrix){matrix_column(matrix, column) + row, rows, columns, matrix.stride};
}

double vector_dot(const double *left, const double *right, size_t count);
/* sum += factor * values */
void vector_add(double *sum, double factor, const double *values, size_t count);
void vector_scale(double *values, double factor, size_t count);

/* out = left right */
void matrix_multiply(Matrix left, Matrix right, Matrix out);
/* sum += left' right */
void matrix_add_cross(Matrix left, Matrix right, Matrix sum);
/* sum += matrix' matrix. Only the upper triangle of `sum` is meaningful, before and after. */
void matrix_add_gram(Matrix matrix, Matrix sum);
/* The upper triangle of matrix matrix'. */
void matrix_kernel(Matrix matrix, Matrix out);
/* Copies the upper triangle onto the lower. */
void matrix_mirror(Matrix square);

/* Replaces the upper triangle by U, where U'U is the matrix. False unless that is positive definite. */
bool matrix_cholesky(Matrix square);
/* Divides `values` by an upper triangle, or by its transpose. */
void triangle_solve(Matrix triangle, double *values);
void triangle_solve_transposed(Matrix triangle, double *values);

#endif
