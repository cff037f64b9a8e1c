/* A Bayesian line, polynomial or linear model: a posterior over the coefficients of `poly`'s terms. */
#include <float.h>
#include <math.h>

#include "base/record.h"
#include "family/linear/bayes.h"
#include "family/linear/cost.h"
#include "family/registry.h"

#define DEVIATION_OPTION(name, help, flexibility)                                                            \
    { name, help, INFINITY, 1e-60, 1e60, false, flexibility, false }
#define MEAN_OPTION(name, help)                                                                              \
    { name, help, 0, -1e60, 1e60, false, 0, false }

static const ModelOption OPTIONS[] = {
    [DEGREE] = {"degree", "the highest total power of a term", NAN, 0, MOST_DEGREE, true, +1, false},
    [PRIOR_SD] = DEVIATION_OPTION("prior_sd",
                                  "how far a coefficient may be from its prior mean, in the table's "
                                  "units; by default wide, whatever the units",
                                  +1),
    [PRIOR_MEAN] = MEAN_OPTION("prior_mean", "of every coefficient but the intercept"),
    [INTERCEPT_SD] = DEVIATION_OPTION("intercept_sd", "the intercept's own prior_sd", +1),
    [INTERCEPT_MEAN] = MEAN_OPTION("intercept_mean", "the intercept's prior mean"),
    [NOISE] = DEVIATION_OPTION("noise", "the standard deviation of the noise; by default estimated", -1),
    [NOISE_ROWS] = {"noise_rows", "makes `noise` a guess that counts as this many rows", INFINITY, 0.001, 1e6,
                    false, 0, false},
};

static const char *bayes_objection(const Rung *rung, const Dataset *data, bool log_target) {
    const double *options = rung->value;
    if (data->classes)
        return "bayes is for a numeric target, and this one has classes; use ridge, or pass --task "
               "regression "
               "if they are amounts";
    if (log_target)
        return "bayes does not take target=log, as its prior and noise are in the target's units; put the "
               "logarithm in the table";
    if (isinf(options[PRIOR_SD]) &&
        (options[PRIOR_MEAN] != 0 || options[INTERCEPT_MEAN] != 0 || isfinite(options[INTERCEPT_SD])))
        return "prior_mean, intercept_mean and intercept_sd are parts of a prior of your own; give prior_sd "
               "too";
    if (isinf(options[NOISE]) && isfinite(options[NOISE_ROWS]))
        return "noise_rows says how firmly `noise` is believed; give noise too";
    return NULL;
}

static size_t bayes_ladder(const FitSize *size, const Rung *base, double *values) {
    return poly_family.ladder(size, base, values);
}

static size_t bayes_extend(const FitSize *size, const Rung *edge, bool more_flexible, double *values) {
    return poly_family.extend(size, edge, more_flexible, values);
}

/* QR of the rows with their indicators written out, the search for the noise, and Jacobi's sweeps. */
static double bayes_cost(const FitSize *size, const Rung *rungs, size_t rung_count) {
    Shape shape = plain_shape(size);
    shape = with_dense(shape, terms_count(0, (size_t)shape.dense - 1, (size_t)rungs->value[DEGREE]));
    if (shape.width > MOST_BAYES_TERMS)
        return handling_cost(size, plain_shape(size), rung_count);
    return handling_cost(size, shape, rung_count) +
           4 * hessian_cost((Shape){shape.rows, shape.width, 0, shape.width, 1}) +
           shape.width * (1e4 + 3 * shape.width * shape.width);
}

static const void *bayes_fit(const FitTask *task, Arena *arena, Unsettled *unsettled, fl_error *error) {
    BayesFit fit = {0};
    bool solved = bayes_solve(&fit, task, arena, unsettled, error);
    problem_clear(&fit.problem);
    return solved ? fit.model : NULL;
}

/* The rows cannot tell the levels' common part from the intercept, so each is stated against the first. */
static void refer_to_first_levels(const Basis *basis, const Dataset *data, double *coefficients) {
    for (size_t index = 0; index < basis->design.group_count; index++) {
        const DesignGroup *group = &basis->design.groups[index];
        if (!data->features[group->feature].levels)
            continue;
        double *effects = coefficients + basis->dense + group->first - basis->design.numbers;
        coefficients[0] += effects[0];
        for (size_t level = group->count; level-- > 0;)
            effects[level] -= effects[0];
    }
}

static bool bayes_coefficients(const void *model, size_t rung, const Dataset *data, Arena *arena,
                               Coefficients *out, fl_error *error) {
    if (!terms_coefficients(model, rung, data, arena, out, error))
        return false;
    refer_to_first_levels(&((const BayesModel *)model)->line.basis, data, out->values);
    return true;
}

static bool describe(BayesFit *fit, Arena *arena, Posterior *out) {
    Problem *problem = &fit->problem;
    const BayesModel *model = fit->model;
    const Dataset *data = problem->task->data;
    const double *options = problem->task->rungs->value;
    *out = (Posterior){.root = matrix_new(arena, model->root.rows, model->root.columns),
                       .freedom = model->noise.freedom,
                       .reach = student_reach(model->noise.freedom),
                       .noise = model->line.unit * model->noise.deviation,
                       .noise_source = isinf(options[NOISE])        ? "estimated"
                                       : isinf(options[NOISE_ROWS]) ? "given"
                                                                    : "updated",
                       .default_prior = isinf(options[PRIOR_SD]),
                       .log_evidence = model->noise.log_evidence};
    Matrix conversion;
    if (!bayes_coefficients(model, 0, data, arena, &out->mean, problem->error) ||
        !bayes_conversion(&model->line, data, &problem->scratch, &conversion, problem->error))
        return false;
    matrix_multiply(conversion, model->root, out->root);
    for (size_t column = 0; column < out->root.columns; column++)
        refer_to_first_levels(&model->line.basis, data, matrix_column(out->root, column));
    return bayes_steps(fit, arena, out);
}

static bool bayes_posterior(const FitTask *task, Arena *arena, Posterior *out, fl_error *error) {
    BayesFit fit = {0};
    Unsettled unsettled = {0};
    *out = (Posterior){0};
    bool described = bayes_solve(&fit, task, arena, &unsettled, error) &&
                     (*unsettled.reason || describe(&fit, arena, out));
    problem_clear(&fit.problem);
    return described;
}

static void bayes_save(const void *fitted, GVariantDict *record) {
    const BayesModel *model = fitted;
    terms_save(model, record);
    record_put(record, "root", RECORD_DOUBLES, model->root.values, model->root.rows * model->root.columns);
    record_put(
        record, "noise", RECORD_DOUBLES,
        (double[]){model->noise.deviation, fmin(model->noise.freedom, DBL_MAX), model->level_deviation}, 3);
}

static const void *bayes_load(GVariant *record, const Dataset *data, Arena *arena) {
    const LinearModel *line = terms_load(record, data, arena);
    if (!line || data->classes)
        return NULL;
    size_t width = basis_width(&line->basis);
    const double *root = record_get_bounded(record, "root", width * width, DBL_MAX, arena);
    const double *noise = record_get_bounded(record, "noise", 3, DBL_MAX, arena);
    if (!root || !noise || noise[1] < 1)
        return NULL;
    BayesModel model = {
        *line, matrix_of(root, width, width), {.deviation = noise[0], .freedom = noise[1]}, noise[2]};
    return arena_copy(arena, &model, 1, sizeof model);
}

const Family bayes_family = {
    .name = "bayes",
    .help = "a Bayesian line or polynomial, with intervals; `update` teaches it more rows",
    .options = OPTIONS,
    .option_count = G_N_ELEMENTS(OPTIONS),
    .on_request = true,
    .objection = bayes_objection,
    .ladder = bayes_ladder,
    .extend = bayes_extend,
    .cost = bayes_cost,
    .fit = bayes_fit,
    .predict = linear_predict,
    .coefficients = bayes_coefficients,
    .posterior = bayes_posterior,
    .margins = bayes_margins,
    .save = bayes_save,
    .load = bayes_load,
};
