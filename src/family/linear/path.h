/* Solutions for a ladder of penalties. A penalty applies to each value times its column's unit; the first
 * column is the intercept, and has none. */
#ifndef FAMILY_LINEAR_PATH_H
#define FAMILY_LINEAR_PATH_H

#include "family/linear/problem.h"

typedef struct {
    Problem *problem;
    const double *units;
    double *lasso, *ridge; /* one of each a rung, strongest first */
    LinearModel *model;    /* to be filled */
    Unsettled *unsettled;
} Path;

/* Gives each rung the penalty lambda * (mix * lasso + (1 - mix) * ridge), where lambda is its first option.
 * Returns the model, or NULL. */
const LinearModel *path_fit(Problem *problem, const double *units, double mix, Unsettled *unsettled,
                            Arena *arena);

/* The standard deviations of a plain basis, in the problem's scratch memory. */
double *path_plain_units(Problem *problem);

/* For the solvers. Each is false only on failure. */
bool path_ridge_numbers(const Path *path);
bool path_lasso_numbers(const Path *path);
bool path_wide_ridge_classes(const Path *path);
bool path_wide_lasso(const Path *path);
bool path_classes(const Path *path, Batches batches, const double *units, double *values);

/* Whether a solver may hold this many columns at once. If not, marks the rungs from `first` on as unsettled.
 */
bool path_has_room(const Path *path, size_t columns, size_t first);

/* The normal equations of the columns after the first, centred and divided by their units. */
void path_standard_sums(const Path *path, Matrix gram, double *cross);

/* Turns the model's values from those of such columns into those of the basis. */
void path_restore(const Path *path, const double *centres);

#endif
