/* The prior of `bayes`: the user's, on the table's own coefficients, or one that ignores the units. */
#include <cblas.h>
#include <math.h>

#include "family/linear/bayes.h"

/* By default one term may move the target by this many of its deviations. That is wide enough to leave the
 * answer to the rows, and narrow enough that a needless term costs only a little evidence. */
static const double DEFAULT_WIDTH = 2.5;

/* A term of a smaller size is 0 in every row, but for rounding. */
static const double LEAST_SIZE = 1e-8;

bool bayes_conversion(const LinearModel *line, const Dataset *data, Arena *arena, Matrix *conversion,
                      fl_error *error) {
    size_t width = basis_width(&line->basis);
    Matrix identity = matrix_zeroed(arena, width, width);
    if (arena->failed)
        return fail_memory(error);
    for (size_t column = 0; column < width; column++)
        matrix_column(identity, column)[column] = 1;
    Coefficients converted;
    if (!terms_coefficients(&(LinearModel){line->basis, 1, width, identity.values, 0, line->unit}, 0, data,
                            arena, &converted, error))
        return false;
    *conversion = matrix_of(converted.values, width, width);
    return true;
}

/* The first column of `rows` is of ones, so the ratio of lengths is a term's root mean square. */
static void default_prior(BayesFit *fit, Matrix rows) {
    for (size_t term = 0; term + 1 < rows.columns; term++) {
        double size = cblas_dnrm2((int)term + 1, matrix_column(rows, term), 1) / fabs(rows.values[0]);
        bool scaled = term < fit->problem.basis.dense && size > LEAST_SIZE;
        matrix_column(fit->prior, term)[term] = (scaled ? size : 1) / DEFAULT_WIDTH;
    }
    fit->model->level_deviation = DEFAULT_WIDTH;
}

static bool given_prior(BayesFit *fit, const double *options) {
    Problem *problem = &fit->problem;
    const LinearModel *line = &fit->model->line;
    Matrix conversion;
    if (!bayes_conversion(line, problem->task->data, &problem->scratch, &conversion, problem->error))
        return false;
    for (size_t term = 0; term < conversion.rows; term++) {
        double deviation = options[term == 0 && isfinite(options[INTERCEPT_SD]) ? INTERCEPT_SD : PRIOR_SD];
        double mean = term == 0 ? options[INTERCEPT_MEAN] - line->centre : options[PRIOR_MEAN];
        for (size_t column = term; column < conversion.columns; column++)
            matrix_column(fit->prior, column)[term] = matrix_column(conversion, column)[term] / deviation;
        matrix_column(fit->prior, conversion.columns)[term] = mean / deviation;
    }
    fit->model->level_deviation = options[PRIOR_SD] / line->unit;
    return true;
}

bool bayes_prior(BayesFit *fit, Matrix rows) {
    const double *options = fit->problem.task->rungs->value;
    fit->prior = matrix_zeroed(&fit->problem.scratch, rows.rows, rows.columns);
    if (!problem_continue(&fit->problem))
        return false;
    if (isfinite(options[PRIOR_SD]))
        return given_prior(fit, options);
    default_prior(fit, rows);
    return true;
}
