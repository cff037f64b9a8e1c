/* A few rows of the matrix that a model is linear in. Its columns are the intercept, the other dense terms,
 * and then the design's indicators as plain 0 or 1, of which a row lists only those that are 1. */
#ifndef FAMILY_LINEAR_BLOCK_H
#define FAMILY_LINEAR_BLOCK_H

#include "base/matrix.h"
#include "encode/design.h"

/* The dense terms, which are what tells the linear families apart. */
typedef struct Basis {
    Design design;
    size_t dense; /* with the intercept */
    /* Fills the columns after the first, which holds ones. */
    void (*expand)(const struct Basis *basis, const Dataset *data, Rows rows, Matrix dense);
    const void *recipe; /* for `expand` */
} Basis;

/* The design's numbers as they are. */
Basis basis_plain(Design design);

static inline size_t basis_width(const Basis *basis) {
    return basis->dense + basis->design.width - basis->design.numbers;
}

/* The design's description of a column past the dense ones. */
static inline const DesignColumn *basis_indicator(const Basis *basis, size_t column) {
    return &basis->design.columns[basis->design.numbers + column - basis->dense];
}

typedef struct {
    Matrix dense; /* a view may leave out the last columns */
    size_t indicators, groups;
    uint32_t *active; /* [row][groups]: ascending, counted from the first indicator */
    uint32_t *active_count;
} Block;

static inline size_t block_width(const Block *block) {
    return block->dense.columns + block->indicators;
}

/* How many rows of this many dense columns stay in the second-level cache. */
size_t block_capacity(size_t dense);

/* Room for `capacity` rows. Check `arena->failed`. */
Block block_new(const Basis *basis, size_t capacity, Arena *arena);
void block_fill(Block *block, const Basis *basis, const Dataset *data, Rows rows);

/* scores = block values, with one column of each an output. */
void block_scores(const Block *block, Matrix values, Matrix scores);
/* sums += block' residuals, likewise. */
void block_add_cross(const Block *block, Matrix residuals, Matrix sums);

/* The upper triangle of gram += block' diag(weights) block, in two parts. `spare` is as large as the dense
 * columns. For the first part `weights` may be NULL. */
void block_add_dense_gram(const Block *block, const double *weights, double *spare, Matrix gram);
void block_add_sparse_gram(const Block *block, const double *weights, double *spare, Matrix gram);

/* Writes column j in full to column places[j] of `out`, or to column j if `places` is NULL. */
void block_write_out(const Block *block, const uint32_t *places, Matrix out);

/* out = diag(sqrt(weights)) matrix, in place if wanted. */
void weigh_rows(Matrix matrix, const double *weights, Matrix out);

#endif
