#include "base/matrix.h"

#include <cblas.h>
#include <lapacke.h>

#include "base/narrow.h"

/* Past this many columns BLAS wins: it uses each copy often enough, and its copies suit the caches. */
enum { NARROW = 128 };

/* A single column is left to dgemv. */
static bool is_narrow(Matrix matrix) {
    return matrix.columns > 1 && matrix.columns <= NARROW;
}

/* BLAS refuses a stride of 0, even for an empty matrix. */
static int stride_of(Matrix matrix) {
    return matrix.stride ? (int)matrix.stride : 1;
}

double vector_dot(const double *left, const double *right, size_t count) {
    return cblas_ddot((int)count, left, 1, right, 1);
}

void vector_add(double *sum, double factor, const double *values, size_t count) {
    cblas_daxpy((int)count, factor, values, 1, sum, 1);
}

void vector_scale(double *values, double factor, size_t count) {
    cblas_dscal((int)count, factor, values, 1);
}

/* out = left right + kept * out, with `left` transposed if asked. */
static void product(CBLAS_TRANSPOSE transpose, Matrix left, Matrix right, double kept, Matrix out) {
    if (right.columns == 1 && right.rows > 0)
        cblas_dgemv(CblasColMajor, transpose, (int)left.rows, (int)left.columns, 1, left.values,
                    stride_of(left), right.values, 1, kept, out.values, 1);
    else
        cblas_dgemm(CblasColMajor, transpose, CblasNoTrans, (int)out.rows, (int)out.columns, (int)right.rows,
                    1, left.values, stride_of(left), right.values, stride_of(right), kept, out.values,
                    stride_of(out));
}

void matrix_multiply(Matrix left, Matrix right, Matrix out) {
    if (is_narrow(right) && left.columns <= 2 * NARROW && left.rows >= NARROW_LEAST_ROWS)
        narrow_multiply(left, right, out);
    else
        product(CblasNoTrans, left, right, 0, out);
}

void matrix_add_cross(Matrix left, Matrix right, Matrix sum) {
    if (is_narrow(right))
        narrow_add_cross(left, right, false, sum);
    else
        product(CblasTrans, left, right, 1, sum);
}

void matrix_add_gram(Matrix matrix, Matrix sum) {
    if (is_narrow(matrix))
        narrow_add_cross(matrix, matrix, true, sum);
    else
        cblas_dsyrk(CblasColMajor, CblasUpper, CblasTrans, (int)matrix.columns, (int)matrix.rows, 1,
                    matrix.values, stride_of(matrix), 1, sum.values, stride_of(sum));
}

void matrix_kernel(Matrix matrix, Matrix out) {
    cblas_dsyrk(CblasColMajor, CblasUpper, CblasNoTrans, (int)matrix.rows, (int)matrix.columns, 1,
                matrix.values, stride_of(matrix), 0, out.values, stride_of(out));
}

void matrix_mirror(Matrix square) {
    for (size_t column = 0; column < square.columns; column++)
        for (size_t row = 0; row < column; row++)
            matrix_column(square, row)[column] = matrix_column(square, column)[row];
}

bool matrix_cholesky(Matrix square) {
    return !LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', (int)square.columns, square.values, stride_of(square));
}

void triangle_solve(Matrix triangle, double *values) {
    cblas_dtrsv(CblasColMajor, CblasUpper, CblasNoTrans, CblasNonUnit, (int)triangle.columns, triangle.values,
                stride_of(triangle), values, 1);
}

void triangle_solve_transposed(Matrix triangle, double *values) {
    cblas_dtrsv(CblasColMajor, CblasUpper, CblasTrans, CblasNonUnit, (int)triangle.columns, triangle.values,
                stride_of(triangle), values, 1);
}
