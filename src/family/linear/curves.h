/* The basis of an additive model. Each number has its straight line and a few bends: natural cubic splines
 * that are orthonormal over the fitting rows, smoothest first (Demmler and Reinsch 1975). The dense columns
 * are the intercept, the lines, and then each number's bends. */
#ifndef FAMILY_LINEAR_CURVES_H
#define FAMILY_LINEAR_CURVES_H

#include "family/linear/problem.h"

enum { MOST_BENDS = 40, SPARE_KNOTS = 6, MOST_KNOTS = MOST_BENDS + SPARE_KNOTS };

/* In the distance from a piece's left knot, or for the first piece from its right one. */
typedef struct {
    double constant, linear, square, cube;
} Cubic;

typedef struct {
    size_t knot_count, bend_count; /* both 0 for a number that stays straight */
    double *knots;                 /* standardised, ascending */
    Cubic *pieces;                 /* [bend][knot_count + 1]; the first and the last are straight */
    double *roughness;             /* by bend; not saved */
} Curve;

/* Fills out[bend][row] for standardised values. */
void curve_evaluate(const Curve *curve, const double *values, Matrix out);

/* Makes curves of at most this many bends, in `arena`, the problem's basis. Its recipe is one Curve a number.
 */
bool curves_learn(Problem *problem, size_t bends, Arena *arena);

Basis curves_basis(Design design, const Curve *curves);

/* Methods of the family. */
void curves_save(const void *model, GVariantDict *record);
const void *curves_load(GVariant *record, const Dataset *data, Arena *arena);

#endif
