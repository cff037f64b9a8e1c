/* A fitted ladder of any linear family. */
#ifndef FAMILY_LINEAR_MODEL_H
#define FAMILY_LINEAR_MODEL_H

#include "family/family.h"
#include "family/linear/block.h"

typedef struct {
    Basis basis;
    size_t rung_count, outputs;
    double *values;      /* [rung][output][column of the basis] */
    double centre, unit; /* a regression predicts centre + unit * score */
} LinearModel;

static inline Matrix model_rung(const LinearModel *model, size_t rung) {
    size_t width = basis_width(&model->basis);
    return matrix_of(model->values + rung * model->outputs * width, width, model->outputs);
}

bool linear_predict(const void *model, const Dataset *data, Rows rows, double *out, fl_error *error);

/* For a plain basis. */
bool linear_coefficients(const void *model, size_t rung, const Dataset *data, Arena *arena, Coefficients *out,
                         fl_error *error);
const void *linear_load(GVariant *record, const Dataset *data, Arena *arena);

/* All but the basis's recipe. */
void linear_save(const void *model, GVariantDict *record);
const LinearModel *linear_load_values(GVariant *record, Basis basis, const Dataset *data, Arena *arena);

/* As record_get, but NULL unless all are within `bound` of zero. */
double *record_get_bounded(GVariant *record, const char *name, size_t count, double bound, Arena *arena);

#endif
