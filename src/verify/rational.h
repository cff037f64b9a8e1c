/* Linear models in exact rational arithmetic (GMP). They share no code with the families that they check. */
#ifndef VERIFY_RATIONAL_H
#define VERIFY_RATIONAL_H

#include <gmp.h>

#include "base/rows.h"
#include "encode/dataset.h"

enum { MOST_EXACT_TERMS = 21 };

/* Weighted sums of products of the terms, with the target as one more term after them. The first term is 1.
 */
typedef struct {
    const Dataset *data;
    size_t count;
    uint8_t powers[MOST_EXACT_TERMS][MOST_EXACT_TERMS]; /* [term][feature] */
    mpq_t sums[MOST_EXACT_TERMS + 1][MOST_EXACT_TERMS + 1];
    mpq_t weights[MOST_EXACT_TERMS]; /* the model: a coefficient a term */
} Rational;

/* All the terms up to `degree`, summed over `rows`, with the model at 0. NULL if there are too many. */
Rational *rational_new(const Dataset *data, size_t degree, Rows rows);
void rational_free(Rational *rational);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rational, rational_free)

/* Least squares, with ridge's penalty on standardised terms. It uses up the sums. False unless the rows
 * settle every term. */
bool rational_solve(Rational *rational, double lambda);

/* The weighted sum of the model's squared, or absolute, errors on those rows. */
double rational_loss(const Rational *rational, Rows rows, bool absolute);

/* One step of plain gradient descent on the mean squared error of a model of degree 1. Without an `intercept`
 * the first weight stays. If `standardised`, it is the step that is plain for standardised columns. */
void rational_descend(Rational *rational, double rate, bool intercept, bool standardised);

#endif
