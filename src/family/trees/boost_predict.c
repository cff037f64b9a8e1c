/* Rows go through a boosted tree together, as bytes: a split is a few vector instructions for 32 rows. */
#include <math.h>
#include <string.h>

#include "base/vector.h"
#include "family/linear/link.h"
#include "family/trees/boost.h"

enum { ROW_STRIDE = 64 }; /* blocks are padded to whole vectors */

/* The steps of the binary search are the outer loop, so that the searches of many rows overlap. */
static void bin_rows(const ByteColumn *column, const Feature *feature, Rows rows, uint8_t *restrict bytes) {
    double values[PREDICT_BLOCK];
    const double *cuts = column->cuts;
    for (size_t i = 0; i < rows.count; i++)
        values[i] = feature->values[rows.index[i]];
    for (size_t left = column->cut_count; left > 1; left -= left / 2)
        for (size_t i = 0; i < rows.count; i++)
            bytes[i] += (uint8_t)((cuts[bytes[i] + left / 2 - 1] < values[i]) * (left / 2));
    for (size_t i = 0; i < rows.count; i++) {
        bool known = feature->levels ? values[i] == cuts[bytes[i]] : !isnan(values[i]);
        bytes[i] = (uint8_t)((bytes[i] + 1) * known);
    }
}

VECTORISED static void find_leaves(const BoostTree *tree, const uint8_t *bytes, size_t stride,
                                   uint8_t *restrict leaves) {
    memset(leaves, 0, stride);
    for (size_t index = 0; index < tree->move_count; index++) {
        Move move = tree->moves[index];
        const uint8_t *bins = bytes + move.column * stride;
        uint8_t change = move.from ^ move.to;
        for (size_t first = 0; first < stride; first += ROW_STRIDE)
#pragma omp simd
            for (size_t i = first; i < first + ROW_STRIDE; i++) {
                uint8_t chosen = (uint8_t)(bins[i] - move.low) <= move.span ? change : 0;
                leaves[i] ^= leaves[i] == move.from ? chosen : 0;
            }
    }
}

static void add_tree(const BoostTree *tree, const uint8_t *bytes, size_t stride, size_t rows,
                     double *restrict scores) {
    if (tree->leaf_count == 0)
        return;
    uint8_t leaves[PREDICT_BLOCK];
    find_leaves(tree, bytes, stride, leaves);
    for (size_t i = 0; i < rows; i++)
        scores[i] += tree->values[leaves[i]];
}

void boost_probabilities(const double *scores, size_t outputs, size_t rows, double *probabilities,
                         double *spare) {
    memcpy(probabilities, scores, outputs * rows * sizeof *scores);
    link_probabilities(matrix_of(probabilities, rows, outputs), spare);
}

bool boost_predict(const void *fitted, const Dataset *data, Rows rows, double *out, fl_error *error) {
    const Boost *model = fitted;
    size_t outputs = dataset_outputs(data), stride = (rows.count + ROW_STRIDE - 1) / ROW_STRIDE * ROW_STRIDE;
    g_auto(Arena) arena = {0};
    uint8_t *bytes = ARENA_ZEROED(&arena, uint8_t, model->column_count * stride);
    double *scores = ARENA_NEW(&arena, double, outputs *rows.count);
    double *spare = ARENA_NEW(&arena, double, 2 * rows.count);
    if (arena.failed)
        return fail_memory(error);
    for (size_t index = 0; index < model->column_count; index++) {
        const ByteColumn *column = &model->columns[index];
        bin_rows(column, &data->features[column->feature], rows, bytes + index * stride);
    }
    for (size_t output = 0; output < outputs; output++)
        for (size_t i = 0; i < rows.count; i++)
            scores[output * rows.count + i] = model->start[output];
    for (size_t rung = 0, tree = 0; rung < model->rung_count; rung++, out += outputs * rows.count) {
        for (; tree < model->rung_rounds[rung] * outputs; tree++)
            add_tree(&model->trees[tree], bytes, stride, rows.count, scores + tree % outputs * rows.count);
        if (data->classes)
            boost_probabilities(scores, outputs, rows.count, out, spare);
        else
            scale_exactly(scores, rows.count, model->exponent, out);
    }
    return true;
}
