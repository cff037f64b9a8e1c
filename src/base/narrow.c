#include "base/fused.h"

#include "base/narrow.h"

#include <glib.h>

#include "base/vector.h"

/* A tile of 12 sums, with its operands, fills the 16 registers of AVX2. */
enum { LANES = 4, LONG_SIDE = 4, SHORT_SIDE = 3, TILE_ROWS = LANES * LONG_SIDE };

G_STATIC_ASSERT((int)TILE_ROWS == NARROW_LEAST_ROWS);

typedef double Lanes __attribute__((vector_size(LANES * sizeof(double)), aligned(sizeof(double)), may_alias));

/* A tile that overhangs the matrix works on the last column again. */
static inline double *column_or_last(Matrix matrix, size_t column) {
    return matrix_column(matrix, MIN(column, matrix.columns - 1));
}

G_ALWAYS_INLINE static inline void add_cross_tile(Matrix left, Matrix right, size_t row, size_t column,
                                                  Matrix sum) {
    Lanes sums[SHORT_SIDE][LONG_SIDE] = {0};
    size_t whole = left.rows / LANES * LANES;
    for (size_t at = 0; at < whole; at += LANES)
        for (size_t i = 0; i < LONG_SIDE; i++)
            for (size_t j = 0; j < SHORT_SIDE; j++)
                sums[j][i] += *(const Lanes *)(column_or_last(left, row + i) + at) *
                              *(const Lanes *)(column_or_last(right, column + j) + at);
    double totals[SHORT_SIDE][LONG_SIDE];
    for (size_t j = 0; j < SHORT_SIDE; j++)
        for (size_t i = 0; i < LONG_SIDE; i++)
            totals[j][i] = (sums[j][i][0] + sums[j][i][2]) + (sums[j][i][1] + sums[j][i][3]);
    for (size_t j = 0; j < MIN((size_t)SHORT_SIDE, right.columns - column); j++)
        for (size_t i = 0; i < MIN((size_t)LONG_SIDE, left.columns - row); i++) {
            for (size_t at = whole; at < left.rows; at++)
                totals[j][i] += matrix_column(left, row + i)[at] * matrix_column(right, column + j)[at];
            matrix_column(sum, column + j)[row + i] += totals[j][i];
        }
}

VECTORISED void narrow_add_cross(Matrix left, Matrix right, bool upper, Matrix sum) {
    for (size_t row = 0; row < left.columns; row += LONG_SIDE)
        for (size_t column = upper ? row : 0; column < right.columns; column += SHORT_SIDE)
            add_cross_tile(left, right, row, column, sum);
}

G_ALWAYS_INLINE static inline void multiply_tile(Matrix left, Matrix right, size_t row, size_t column,
                                                 Matrix out) {
    Lanes sums[SHORT_SIDE][LONG_SIDE] = {0};
    for (size_t at = 0; at < left.columns; at++)
        for (size_t i = 0; i < LONG_SIDE; i++)
            for (size_t j = 0; j < SHORT_SIDE; j++)
                sums[j][i] += *(const Lanes *)(matrix_column(left, at) + row + i * LANES) *
                              column_or_last(right, column + j)[at];
    for (size_t j = 0; j < SHORT_SIDE; j++)
        for (size_t i = 0; i < LONG_SIDE; i++)
            *(Lanes *)(column_or_last(out, column + j) + row + i * LANES) = sums[j][i];
}

/* The last tile of rows starts early rather than overhang. */
VECTORISED void narrow_multiply(Matrix left, Matrix right, Matrix out) {
    for (size_t row = 0; row < left.rows; row += TILE_ROWS)
        for (size_t column = 0; column < right.columns; column += SHORT_SIDE)
            multiply_tile(left, right, MIN(row, left.rows - TILE_ROWS), column, out);
}
