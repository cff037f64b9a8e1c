/* The vector kernels against libm and plain loops. */
#include <criterion/criterion.h>
#include <float.h>
#include <math.h>

#include "base/arena.h"
#include "base/exponential.h"
#include "base/matrix.h"
#include "base/random.h"

Test(kernels, exp_and_log_agree_with_libm) {
    enum { COUNT = 5003 };
    static double inputs[COUNT], powers[COUNT], logs[COUNT];
    Random random = random_stream(1, 1);
    for (size_t i = 1; i < COUNT; i++)
        powers[i] = inputs[i] = (2 * random_uniform(&random) - 1) * (i % 3 ? (i % 3 == 1 ? 700 : 1) : 1e-6);
    vector_exp(powers, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        logs[i] = powers[i];
    vector_log(logs, COUNT);
    int wrong = 0;
    for (size_t i = 0; i < COUNT; i++) {
        wrong += !(fabs(powers[i] - exp(inputs[i])) <= 2 * DBL_EPSILON * powers[i]);
        wrong += !(fabs(logs[i] - log(powers[i])) <= 2 * DBL_EPSILON * fabs(logs[i]));
    }
    cr_assert_eq(wrong, 0);
}

static Matrix random_matrix(size_t rows, size_t columns, Random *random, Arena *arena) {
    Matrix matrix = {ARENA_NEW(arena, double, (rows + 3) * columns), rows, columns, rows + 3};
    for (size_t i = 0; i < matrix.stride * columns; i++)
        matrix.values[i] = (double)random_below(random, 9) - 4; /* whole numbers make every sum exact */
    return matrix;
}

static void check_products(size_t rows, size_t inner, size_t outer, Arena *arena) {
    Random random = random_stream(rows, inner);
    Matrix left = random_matrix(rows, inner, &random, arena),
           right = random_matrix(inner, outer, &random, arena);
    Matrix product = random_matrix(rows, outer, &random, arena);
    Matrix cross = matrix_zeroed(arena, inner, outer);
    Matrix gram = matrix_zeroed(arena, inner, inner);
    matrix_multiply(left, right, product);
    matrix_add_cross(left, product, cross);
    matrix_add_gram(left, gram);
    matrix_mirror(gram);
    int wrong = 0;
    for (size_t column = 0; column < outer; column++) {
        for (size_t row = 0; row < rows; row++) {
            double sum = 0;
            for (size_t i = 0; i < inner; i++)
                sum += matrix_column(left, i)[row] * matrix_column(right, column)[i];
            wrong += matrix_column(product, column)[row] != sum;
        }
        for (size_t i = 0; i < inner; i++) {
            double sum = vector_dot(matrix_column(left, i), matrix_column(product, column), rows);
            wrong += matrix_column(cross, column)[i] != sum;
            wrong += vector_dot(matrix_column(gram, i), matrix_column(right, column), inner) != sum;
        }
    }
    cr_assert_eq(wrong, 0, "%zu x %zu x %zu", rows, inner, outer);
}

Test(kernels, products_agree_with_plain_loops_at_every_edge) {
    static const size_t SIZES[] = {1, 2, 3, 5, 16, 19, 131};
    g_auto(Arena) arena = {0};
    for (size_t rows = 0; rows < G_N_ELEMENTS(SIZES); rows++)
        for (size_t inner = 0; inner < G_N_ELEMENTS(SIZES); inner++)
            for (size_t outer = 0; outer < G_N_ELEMENTS(SIZES); outer++)
                check_products(SIZES[rows], SIZES[inner], SIZES[outer], &arena);
}
