#include "family/linear/model.h"

#include <float.h>
#include <math.h>

#include "base/record.h"
#include "base/vector.h"
#include "family/linear/link.h"

/* No fit comes near it, and with terms under 1e150 it keeps every score finite. */
static const double LARGEST_VALUE = 1e100;

/* A level that the fit never saw takes the average effect of those it saw. */
static void add_neutral_effects(const LinearModel *model, const DesignGroup *group, const double *cells,
                                Rows rows, Matrix scores) {
    const Basis *basis = &model->basis;
    size_t first = basis->dense + group->first - basis->design.numbers, width = basis_width(basis);
    for (size_t row = 0; row < rows.count; row++) {
        if (design_position(group, cells[rows.index[row]]) < group->count)
            continue;
        for (size_t output = 0; output < scores.columns; output++)
            for (size_t column = first; column < first + group->count; column++)
                matrix_column(scores, output)[row] +=
                    basis_indicator(basis, column)->centre * model->values[output * width + column];
    }
}

VECTORISED static void restore_units(Matrix scores, double centre, double unit) {
    for (size_t rung = 0; rung < scores.columns; rung++)
        for (size_t row = 0; row < scores.rows; row++) {
            double value = centre + unit * matrix_column(scores, rung)[row];
            value = value < DBL_MAX ? value : DBL_MAX;
            matrix_column(scores, rung)[row] = value > -DBL_MAX ? value : -DBL_MAX;
        }
}

static void predict_block(const LinearModel *model, const Dataset *data, Rows rows, Block *block,
                          double *spare, Matrix scores) {
    const Design *design = &model->basis.design;
    block_fill(block, &model->basis, data, rows);
    block_scores(block, matrix_of(model->values, block_width(block), scores.columns), scores);
    for (size_t index = 0; index < design->group_count; index++) {
        const Feature *feature = &data->features[design->groups[index].feature];
        if (feature->levels)
            add_neutral_effects(model, &design->groups[index], feature->values, rows, scores);
    }
    if (!data->classes)
        restore_units(scores, model->centre, model->unit);
    for (size_t rung = 0; data->classes && rung < model->rung_count; rung++)
        link_probabilities(matrix_part(scores, 0, rung * model->outputs, rows.count, model->outputs), spare);
}

bool linear_predict(const void *fitted, const Dataset *data, Rows rows, double *out, fl_error *error) {
    const LinearModel *model = fitted;
    g_auto(Arena) scratch = {0};
    size_t capacity = MIN(block_capacity(model->basis.dense), rows.count);
    Block block = block_new(&model->basis, capacity, &scratch);
    double *spare = ARENA_NEW(&scratch, double, 2 * capacity);
    if (scratch.failed)
        return fail_memory(error);
    Matrix scores = matrix_of(out, rows.count, model->rung_count * model->outputs);
    for (size_t start = 0; start < rows.count; start += capacity) {
        Rows some = {rows.index + start, MIN(capacity, rows.count - start)};
        predict_block(model, data, some, &block, spare,
                      matrix_part(scores, start, 0, some.count, scores.columns));
    }
    return true;
}

bool linear_coefficients(const void *fitted, size_t rung, const Dataset *data, Arena *arena,
                         Coefficients *out, fl_error *error) {
    const LinearModel *model = fitted;
    const Design *design = &model->basis.design;
    size_t count = 1 + design->width;
    *out = (Coefficients){
        ARENA_NEW(arena, const char *, count),
        arena_copy(arena, model_rung(model, rung).values, model->outputs * count, sizeof(double)), count};
    if (arena->failed)
        return fail_memory(error);
    out->terms[0] = "(intercept)";
    for (size_t column = 0; column < design->width; column++)
        out->terms[1 + column] = design_column_name(design, column, data, arena);
    for (double *values = out->values; values < out->values + model->outputs * count; values += count) {
        for (size_t number = 0; number < design->numbers; number++) {
            values[1 + number] *= design->columns[number].scale;
            values[0] -= values[1 + number] * design->columns[number].centre;
        }
        vector_scale(values, model->unit, count);
        values[0] += model->centre;
    }
    return !arena->failed || fail_memory(error);
}

void linear_save(const void *fitted, GVariantDict *record) {
    const LinearModel *model = fitted;
    design_save(&model->basis.design, record);
    record_put(record, "values", RECORD_DOUBLES, model->values, model->outputs * basis_width(&model->basis));
    record_put(record, "target", RECORD_DOUBLES, (double[]){model->centre, model->unit}, 2);
}

double *record_get_bounded(GVariant *record, const char *name, size_t count, double bound, Arena *arena) {
    double *values = record_get(record, name, RECORD_DOUBLES, count, arena);
    for (size_t i = 0; values && i < count; i++)
        if (!(fabs(values[i]) <= bound))
            return NULL;
    return values;
}

const LinearModel *linear_load_values(GVariant *record, Basis basis, const Dataset *data, Arena *arena) {
    size_t outputs = dataset_outputs(data);
    double *values =
        record_get_bounded(record, "values", outputs * basis_width(&basis), LARGEST_VALUE, arena);
    const double *target = record_get_bounded(record, "target", 2, DBL_MAX, arena);
    if (!values || !target)
        return NULL;
    LinearModel model = {basis, 1, outputs, values, target[0], target[1]};
    return arena_copy(arena, &model, 1, sizeof model);
}

const void *linear_load(GVariant *record, const Dataset *data, Arena *arena) {
    Design design;
    return design_load(record, data, arena, &design)
               ? linear_load_values(record, basis_plain(design), data, arena)
               : NULL;
}
