/* Predictive intervals: the noise, what the coefficients leave open, and cells of a kind never seen. */
#include <cblas.h>
#include <math.h>

#include "family/linear/bayes.h"

/* Such a level is predicted at the average of the others, and may differ from it as the prior allows. */
static void allow_for_new_levels(const BayesModel *model, const DesignGroup *group, const double *cells,
                                 Rows rows, Matrix terms, double *deviations) {
    const Basis *basis = &model->line.basis;
    size_t first = basis->dense + group->first - basis->design.numbers;
    for (size_t row = 0; row < rows.count; row++) {
        if (design_position(group, cells[rows.index[row]]) < group->count)
            continue;
        deviations[row] = hypot(deviations[row], model->level_deviation);
        for (size_t column = first; column < first + group->count; column++)
            matrix_column(terms, column)[row] = basis_indicator(basis, column)->centre;
    }
}

/* A number that was never missing before is taken at its mean, which is about one deviation off. */
static void allow_for_new_gaps(const BayesModel *model, size_t number, const Dataset *data, Rows rows,
                               double *deviations) {
    const Design *design = &model->line.basis.design;
    size_t feature = design->columns[number].feature;
    for (size_t group = 0; group < design->group_count; group++)
        if (design->groups[group].feature == feature)
            return;
    for (size_t row = 0; row < rows.count; row++)
        if (isnan(data->features[feature].values[rows.index[row]]))
            deviations[row] = hypot(deviations[row], model->line.values[1 + number]);
}

bool bayes_margins(const void *fitted, const Dataset *data, Rows rows, double *out, fl_error *error) {
    const BayesModel *model = fitted;
    const Design *design = &model->line.basis.design;
    g_auto(Arena) scratch = {0};
    Block block = block_new(&model->line.basis, rows.count, &scratch);
    Matrix terms = matrix_new(&scratch, rows.count, model->root.rows);
    if (scratch.failed)
        return fail_memory(error);
    block_fill(&block, &model->line.basis, data, rows);
    block_write_out(&block, NULL, terms);
    for (size_t row = 0; row < rows.count; row++)
        out[row] = model->noise.deviation;
    for (size_t number = 0; number < design->numbers; number++)
        allow_for_new_gaps(model, number, data, rows, out);
    for (const DesignGroup *group = design->groups; group < design->groups + design->group_count; group++)
        if (data->features[group->feature].levels)
            allow_for_new_levels(model, group, data->features[group->feature].values, rows, terms, out);
    int count = (int)rows.count, width = (int)terms.columns;
    cblas_dtrmm(CblasColMajor, CblasRight, CblasUpper, CblasNoTrans, CblasNonUnit, count, width, 1,
                model->root.values, width, terms.values, count);
    double reach = model->line.unit * student_reach(model->noise.freedom);
    for (size_t row = 0; row < rows.count; row++)
        out[row] = reach * hypot(out[row], cblas_dnrm2(width, terms.values + row, count));
    return true;
}
