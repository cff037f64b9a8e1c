#include "family/linear/nested.h"

#include <lapacke.h>
#include <math.h>
#include <string.h>

/* A column is dropped when what is left of it is under this share of its size: R's tolerance for QR, and the
 * nearest to it that stands clear of a Gram matrix's rounding. Columns have a size of about 1 by
 * construction, so one that is much smaller is judged against 1. */
static const double QR_TOLERANCE = 1e-7, GRAM_TOLERANCE = 3e-7;

/* The Gram matrix squares this, and leaves at least eight digits. Worse columns go through QR. */
static const double WORST_CONDITION = 1e4;

static bool factorise_gram(const Problem *problem, Nested *nested) {
    Matrix *factor = &nested->factor;
    for (uint32_t position = 0; position < nested->count; position++) {
        if (!problem_continue(problem))
            return false;
        size_t rank = factor->columns, column = nested->order[position];
        const double *sums = matrix_column(problem->gram, column);
        double *added = matrix_column(*factor, rank);
        for (size_t i = 0; i < rank; i++)
            added[i] = sums[nested->order[nested->kept[i]]];
        triangle_solve_transposed(*factor, added);
        double left = sums[column] - vector_dot(added, added, rank);
        if (left <= GRAM_TOLERANCE * GRAM_TOLERANCE * fmax(sums[column], 1))
            continue;
        added[rank] = sqrt(left);
        nested->rotated[rank] = problem->cross[column];
        nested->kept[factor->columns++] = position;
    }
    triangle_solve_transposed(*factor, nested->rotated);
    return true;
}

/* Judged with every column scaled to length 1, as their lengths cost no accuracy. Overwrites `spare`. */
static bool is_well_conditioned(const Nested *nested, Matrix spare, lapack_int *indices) {
    size_t rank = nested->factor.columns;
    for (size_t column = 0; column < rank; column++) {
        double *scaled = memcpy(matrix_column(spare, column), matrix_column(nested->factor, column),
                                (column + 1) * sizeof(double));
        vector_scale(scaled, 1 / sqrt(vector_dot(scaled, scaled, column + 1)), column + 1);
    }
    double inverse = 0;
    LAPACKE_dtrcon_work(LAPACK_COL_MAJOR, '1', 'U', 'N', (int)rank, spare.values, (int)spare.stride, &inverse,
                        nested->spare, indices);
    /* The 1-norm overstates the condition number, typically by the root of the size for each of its two
     * norms. */
    return inverse * WORST_CONDITION * sqrt((double)rank) > 1;
}

/* After a column is dropped, later ones reach below the diagonal, and a reflection folds each back. */
static void drop_from_triangle(Matrix triangle, Nested *nested) {
    size_t rank = 0;
    for (uint32_t position = 0; position < nested->count; position++) {
        double *column = matrix_column(triangle, position), *tail = column + rank, scale = 0;
        size_t length = position + 1 - rank;
        if (vector_dot(tail, tail, length) <=
            QR_TOLERANCE * QR_TOLERANCE * fmax(vector_dot(column, column, position + 1), 1))
            continue;
        LAPACKE_dlarfg_work((int)length, tail, tail + 1, 1, &scale);
        memcpy(matrix_column(nested->factor, rank), column, (rank + 1) * sizeof *column);
        *tail = 1;
        LAPACKE_dlarfx_work(LAPACK_COL_MAJOR, 'L', (int)length, (int)(triangle.columns - position - 1), tail,
                            scale, tail + triangle.stride, (int)triangle.stride, nested->spare);
        nested->kept[rank++] = position;
    }
    nested->factor.columns = rank;
    memcpy(nested->rotated, matrix_column(triangle, triangle.columns - 1), rank * sizeof(double));
}

bool nested_factorise(Problem *problem, const uint32_t *order, size_t count, Nested *nested) {
    Arena *scratch = &problem->scratch;
    size_t width = problem_width(problem);
    *nested = (Nested){.order = order,
                       .count = count,
                       .kept = ARENA_NEW(scratch, uint32_t, count),
                       .factor = {ARENA_NEW(scratch, double, (count * count)), 0, 0, count},
                       .rotated = ARENA_NEW(scratch, double, count),
                       .spare = ARENA_NEW(scratch, double, 3 * width)};
    uint32_t *places = ARENA_NEW(scratch, uint32_t, width);
    lapack_int *indices = ARENA_NEW(scratch, lapack_int, count);
    if (!problem_sum(problem) || !factorise_gram(problem, nested))
        return false;
    /* For classes the factor only tells which columns to keep. */
    if (problem->task->data->classes || is_well_conditioned(nested, problem->gram, indices))
        return true;
    for (uint32_t position = 0; position < width; position++)
        places[order[position]] = position;
    Matrix triangle;
    if (!problem_triangle(problem, places, &triangle))
        return false;
    drop_from_triangle(triangle, nested);
    return true;
}

void nested_solve(const Nested *nested, size_t prefix, double *values) {
    Matrix factor = nested->factor;
    while (factor.columns && nested->kept[factor.columns - 1] >= prefix)
        factor.columns--;
    triangle_solve(factor, memcpy(nested->spare, nested->rotated, factor.columns * sizeof(double)));
    for (size_t i = 0; i < factor.columns; i++)
        values[nested->order[nested->kept[i]]] = nested->spare[i];
}
