/* Penalised logistic and multinomial regression, for one penalty after another.
 *
 * Each output has its own block of the Hessian, kept for as long as more passes over the rows cost less than
 * a new one. L-BFGS makes up for its age and for what links the classes. Under a lasso, a proximal Newton
 * step on those blocks chooses which values are zero. */
#ifndef FAMILY_LINEAR_LOGISTIC_H
#define FAMILY_LINEAR_LOGISTIC_H

#include "family/linear/likelihood.h"
#include "family/linear/quadratic.h"
#include "family/linear/secant.h"

typedef struct {
    double *values, *gradient; /* [output][column]; the gradient is of the loss alone */
    Measure measure;
} Point;

typedef struct {
    const Problem *problem;
    Likelihood likelihood;
    Penalty penalty; /* [output][column], alike for all outputs */
    Point point;     /* where the next solve starts; the caller may move it before the first */
    Point trial;
    bool *movable;                         /* by output */
    Quadratic *blocks;                     /* by output */
    double block_curvature, wasted_passes; /* when the blocks were made, and since */
    Secants secants;
    bool has_lasso, *moving;
    double *proximal, *proposal, *spare;
    double tolerance; /* of the objective's distance from its minimum, as a share of it */
} Logistic;

/* Starts from the class shares, with no penalty. Check `arena->failed`. */
Logistic logistic_new(const Problem *problem, Batches batches, Arena *arena);

/* Sets the penalty lasso * |u v| + ridge * (u v)^2 / 2 on each value v but the intercept, where u is the
 * column's unit, or 1 if `units` is NULL. An infinite unit holds a value at zero. */
void logistic_penalise(Logistic *logistic, double lasso, double ridge, const double *units);

/* Writes the minimum to `values`. False only if cancelled. */
bool logistic_solve(Logistic *logistic, double *values);

/* Brings the blocks up to date with `point`. */
bool logistic_refresh(Logistic *logistic);

#endif
