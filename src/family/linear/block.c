#include "family/linear/block.h"

#include <math.h>
#include <string.h>

#include "base/vector.h"

/* Neither bound is a power of two, whose columns would compete for the same cache sets. */
enum { BLOCK_CELLS = 24000, LEAST_ROWS = 264, MOST_ROWS = 696 };

static void expand_plain(const Basis *basis, const Dataset *data, Rows rows, Matrix dense) {
    for (size_t number = 0; number < basis->design.numbers; number++)
        design_encode_number(&basis->design.columns[number], data, rows, matrix_column(dense, 1 + number));
}

Basis basis_plain(Design design) {
    return (Basis){.design = design, .dense = 1 + design.numbers, .expand = expand_plain};
}

size_t block_capacity(size_t dense) {
    return CLAMP(BLOCK_CELLS / dense / 16 * 16 + 8, (size_t)LEAST_ROWS, (size_t)MOST_ROWS);
}

Block block_new(const Basis *basis, size_t capacity, Arena *arena) {
    size_t groups = basis->design.group_count;
    return (Block){.dense = matrix_new(arena, capacity, basis->dense),
                   .indicators = basis_width(basis) - basis->dense,
                   .groups = groups,
                   .active = ARENA_NEW(arena, uint32_t, capacity * groups),
                   .active_count = ARENA_NEW(arena, uint32_t, capacity)};
}

void block_fill(Block *block, const Basis *basis, const Dataset *data, Rows rows) {
    block->dense.rows = rows.count;
    for (size_t row = 0; row < rows.count; row++)
        block->dense.values[row] = 1;
    basis->expand(basis, data, rows, block->dense);
    memset(block->active_count, 0, rows.count * sizeof *block->active_count);
    for (size_t index = 0; index < block->groups; index++) {
        DesignGroup group = basis->design.groups[index];
        const double *cells = data->features[group.feature].values;
        for (size_t row = 0; row < rows.count; row++) {
            size_t position = design_position(&group, cells[rows.index[row]]);
            block->active[row * block->groups + block->active_count[row]] =
                (uint32_t)(group.first - basis->design.numbers + position);
            block->active_count[row] += position < group.count;
        }
    }
}

void block_scores(const Block *block, Matrix values, Matrix scores) {
    matrix_multiply(block->dense, matrix_part(values, 0, 0, block->dense.columns, values.columns), scores);
    for (size_t output = 0; block->groups && output < values.columns; output++) {
        const double *effects = matrix_column(values, output) + block->dense.columns;
        for (size_t row = 0; row < block->dense.rows; row++) {
            const uint32_t *active = block->active + row * block->groups;
            double sum = 0;
            for (size_t i = 0; i < block->active_count[row]; i++)
                sum += effects[active[i]];
            matrix_column(scores, output)[row] += sum;
        }
    }
}

void block_add_cross(const Block *block, Matrix residuals, Matrix sums) {
    matrix_add_cross(block->dense, residuals, matrix_part(sums, 0, 0, block->dense.columns, sums.columns));
    for (size_t output = 0; block->groups && output < sums.columns; output++) {
        double *indicator_sums = matrix_column(sums, output) + block->dense.columns;
        for (size_t row = 0; row < block->dense.rows; row++) {
            const uint32_t *active = block->active + row * block->groups;
            double residual = matrix_column(residuals, output)[row];
            for (size_t i = 0; i < block->active_count[row]; i++)
                indicator_sums[active[i]] += residual;
        }
    }
}

VECTORISED void weigh_rows(Matrix matrix, const double *weights, Matrix out) {
    double roots[MOST_ROWS];
    for (size_t start = 0; start < matrix.rows; start += MOST_ROWS) {
        size_t count = MIN((size_t)MOST_ROWS, matrix.rows - start);
        for (size_t row = 0; row < count; row++)
            roots[row] = sqrt(weights[start + row]);
        for (size_t column = 0; column < matrix.columns; column++)
            for (size_t row = 0; row < count; row++)
                matrix_column(out, column)[start + row] =
                    roots[row] * matrix_column(matrix, column)[start + row];
    }
}

void block_add_dense_gram(const Block *block, const double *weights, double *spare, Matrix gram) {
    Matrix weighted = block->dense;
    if (weights) {
        weighted.values = spare;
        weigh_rows(block->dense, weights, weighted);
    }
    matrix_add_gram(weighted, gram);
}

VECTORISED void block_add_sparse_gram(const Block *block, const double *weights, double *spare, Matrix gram) {
    size_t dense = block->dense.columns;
    for (size_t row = 0; block->groups && row < block->dense.rows; row++) {
        const uint32_t *active = block->active + row * block->groups;
        size_t count = block->active_count[row];
        double weight = weights[row];
        for (size_t column = 0; count && column < dense; column++)
            spare[column] = weight * matrix_column(block->dense, column)[row];
        for (size_t i = 0; i < count; i++) {
            double *sums = matrix_column(gram, dense + active[i]);
#pragma omp simd
            for (size_t column = 0; column < dense; column++)
                sums[column] += spare[column];
            for (size_t earlier = 0; earlier <= i; earlier++)
                sums[dense + active[earlier]] += weight;
        }
    }
}

void block_write_out(const Block *block, const uint32_t *places, Matrix out) {
    size_t dense = block->dense.columns, bytes = block->dense.rows * sizeof(double);
    for (size_t column = 0; column < block_width(block); column++) {
        double *values = matrix_column(out, places ? places[column] : column);
        if (column < dense)
            memcpy(values, matrix_column(block->dense, column), bytes);
        else
            memset(values, 0, bytes);
    }
    for (size_t row = 0; block->groups && row < block->dense.rows; row++)
        for (size_t i = 0; i < block->active_count[row]; i++) {
            size_t column = dense + block->active[row * block->groups + i];
            matrix_column(out, places ? places[column] : column)[row] = 1;
        }
}
