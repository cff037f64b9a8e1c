/* How strongly to penalise each group of columns, judged from the fitting rows by their marginal likelihood.
 * It uses the fixed-point update of MacKay (1992), which for splines is that of Fellner and Schall. */
#ifndef FAMILY_LINEAR_EVIDENCE_H
#define FAMILY_LINEAR_EVIDENCE_H

#include "family/linear/cost.h"
#include "family/linear/problem.h"

/* Columns after the intercept, in runs whose penalties keep their ratios. */
typedef struct {
    size_t *ends; /* past the last column of each run */
    size_t count;
    double *shapes; /* by column: its penalty over that of a column with a variance of 1 */
} Runs;

/* Sets the units, by column, under which a ridge of 1 is the likeliest. `observations` is the number of
 * independent rows that the weights stand for. */
bool evidence_units(Problem *problem, const Runs *runs, double observations, double *units);

double evidence_cost(Shape shape, bool classes);

#endif
