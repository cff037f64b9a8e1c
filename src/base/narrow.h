/* Matrix products for the operands that BLAS is slow on. It copies both before it multiplies, which for a few
 * columns costs as much as the arithmetic. These work on them where they lie. */
#ifndef BASE_NARROW_H
#define BASE_NARROW_H

#include "base/matrix.h"

/* sum += left' right; with `upper`, at least its upper triangle. */
void narrow_add_cross(Matrix left, Matrix right, bool upper, Matrix sum);

enum { NARROW_LEAST_ROWS = 16 };

/* out = left right, for at least NARROW_LEAST_ROWS rows. */
void narrow_multiply(Matrix left, Matrix right, Matrix out);

#endif
