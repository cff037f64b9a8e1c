/* What the files of the `bayes` family share. They work on the standardised terms and target of a Problem. */
#ifndef FAMILY_LINEAR_BAYES_H
#define FAMILY_LINEAR_BAYES_H

#include "family/linear/noise.h"
#include "family/linear/terms.h"
#include "family/posterior.h"

/* Its options. One that is not given is infinite, or 0 for a mean. */
enum { DEGREE, PRIOR_SD, PRIOR_MEAN, INTERCEPT_SD, INTERCEPT_MEAN, NOISE, NOISE_ROWS };

/* Jacobi's singular values cost a few seconds at this size. */
enum { MOST_BAYES_TERMS = 1000 };

typedef struct {
    LinearModel line; /* the posterior mean. It is first, so that the linear methods take this model */
    Matrix root;      /* an upper triangle: times its own transpose, the scale matrix of the values */
    Noise noise;
    double level_deviation; /* the prior's, for the effect of a level that no row has shown */
} BayesModel;

/* A fit, with what the model does not keep. A belief about the values v is an upper triangle [U u; 0 r],
 * which says that U v - u is independent noise. Rows and beliefs combine by stacking and QR. */
typedef struct {
    Problem problem; /* to be zeroed first, and cleared in any case */
    Matrix prior;    /* such a belief, with noise of size 1 */
    BayesModel *model;
} BayesFit;

/* For the task's one rung. False only on failure. */
bool bayes_solve(BayesFit *fit, const FitTask *task, Arena *arena, Unsettled *unsettled, fl_error *error);

/* Sets the fit's prior, given the belief that the rows alone make. */
bool bayes_prior(BayesFit *fit, Matrix rows);

/* The matrix that turns values into coefficients in the table's units, but for the target's centre. */
bool bayes_conversion(const LinearModel *line, const Dataset *data, Arena *arena, Matrix *conversion,
                      fl_error *error);

/* Adds the steps of a straight line, in the order of the task's rows. Other models have none. */
bool bayes_steps(const BayesFit *fit, Arena *arena, Posterior *posterior);

/* The family's method. */
bool bayes_margins(const void *model, const Dataset *data, Rows rows, double *out, fl_error *error);

#endif
