#include "family/linear/path.h"

#include <math.h>

#include "base/text.h"
#include "family/linear/logistic.h"

/* Far past where every value is zero to rounding, and small enough that products with it stay finite. */
static const double STRONGEST = 1e100;

double *path_plain_units(Problem *problem) {
    double *units = ARENA_NEW(&problem->scratch, double, problem_width(problem));
    for (size_t column = 0; units && column < problem_width(problem); column++)
        units[column] =
            column < problem->basis.dense ? 1 : 1 / basis_indicator(&problem->basis, column)->scale;
    return units;
}

bool path_has_room(const Path *path, size_t columns, size_t first) {
    size_t most = problem_widest(path->problem);
    for (size_t rung = first; columns > most && rung < path->model->rung_count; rung++)
        g_snprintf(path->unsettled[rung].reason, sizeof path->unsettled->reason,
                   "it would work on %s columns at once, and the limit for this target is %s",
                   count_text(columns).text, count_text(most).text);
    return columns <= most;
}

void path_standard_sums(const Path *path, Matrix gram, double *cross) {
    const Problem *problem = path->problem;
    const double *centres = problem->gram.values, *units = path->units;
    for (size_t column = 1; column < problem_width(problem); column++) {
        const double *sums = matrix_column(problem->gram, column);
        double *standard = matrix_column(gram, column - 1);
        for (size_t row = 1; row < problem_width(problem); row++)
            standard[row - 1] = (sums[row] - centres[row] * centres[column]) / (units[row] * units[column]);
        cross[column - 1] = (problem->cross[column] - centres[column] * problem->cross[0]) / units[column];
    }
}

void path_restore(const Path *path, const double *centres) {
    size_t width = problem_width(path->problem);
    for (size_t fit = 0; fit < path->model->rung_count * path->model->outputs; fit++) {
        double *values = path->model->values + fit * width;
        for (size_t column = 1; column < width; column++)
            values[column] /= path->units[column];
        values[0] -= vector_dot(values + 1, centres + 1, width - 1);
    }
}

bool path_classes(const Path *path, Batches batches, const double *units, double *values) {
    Logistic logistic = logistic_new(path->problem, batches, &path->problem->scratch);
    if (!problem_continue(path->problem))
        return false;
    for (size_t rung = 0; rung < path->model->rung_count; rung++) {
        logistic_penalise(&logistic, path->lasso[rung], path->ridge[rung], units);
        if (!logistic_solve(&logistic, values + rung * path->model->outputs * logistic.likelihood.width))
            return false;
    }
    return true;
}

static bool solve(const Path *path) {
    Problem *problem = path->problem;
    bool wide = problem_is_wide(problem), has_lasso = path->lasso[0] > 0;
    if (wide && has_lasso)
        return path_wide_lasso(path);
    if (!path_has_room(path, MIN(problem_width(problem), problem->task->rows.count), 0))
        return true;
    if (!problem->task->data->classes)
        return problem_width(problem) == 1 ||
               (has_lasso ? path_lasso_numbers(path) : path_ridge_numbers(path));
    if (wide)
        return path_wide_ridge_classes(path);
    return problem_batches(problem) && path_classes(path, problem->batches, path->units, path->model->values);
}

const LinearModel *path_fit(Problem *problem, const double *units, double mix, Unsettled *unsettled,
                            Arena *arena) {
    const FitTask *task = problem->task;
    Path path = {.problem = problem,
                 .units = units,
                 .lasso = ARENA_NEW(&problem->scratch, double, task->rung_count),
                 .ridge = ARENA_NEW(&problem->scratch, double, task->rung_count),
                 .model = problem_model(problem, arena),
                 .unsettled = unsettled};
    if (!path.model || !problem_continue(problem))
        return NULL;
    /* Standardising the target divides the lasso by its deviation, and leaves the ridge as it is. */
    double scale = task->data->classes ? 1 : spread_scale(problem->target);
    for (size_t rung = 0; rung < task->rung_count; rung++) {
        double lambda = task->rungs[rung].value[0];
        path.lasso[rung] = fmin(lambda * mix * scale, STRONGEST);
        path.ridge[rung] = fmin(lambda * (1 - mix), STRONGEST);
    }
    return solve(&path) ? path.model : NULL;
}
