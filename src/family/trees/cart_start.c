/* Sets a grower up: the columns as bins, and room to work. */
#include <math.h>
#include <string.h>

#include "family/trees/cart_grow.h"

/* `codes` is room for a number a row. */
static bool add_column(CartGrower *grower, size_t feature, BinRule rule, uint32_t *codes, Arena *scratch,
                       fl_error *error) {
    const FitTask *task = grower->task;
    size_t rows = task->rows.count;
    CartColumn column = {.feature = feature, .category = task->data->features[feature].levels != NULL};
    if (!bin_feature(task->data, task->shared, feature, task->rows, rule, codes, &column.bins, scratch,
                     error))
        return false;
    if (column.bins.rows[codes[0]] == rows)
        return true;
    if (column.bins.count > BYTE_VALUES) {
        column.wide = arena_copy(scratch, codes, rows, sizeof *codes);
        column.sorted = ARENA_NEW(scratch, Entry, rows);
        grower->any_sorted = true;
    } else {
        uint8_t *narrow = ARENA_NEW(scratch, uint8_t, rows);
        for (size_t i = 0; narrow && i < rows; i++)
            narrow[i] = (uint8_t)codes[i];
        column.narrow = narrow;
    }
    grower->column_order[grower->column_count] = (uint32_t)grower->column_count;
    grower->columns[grower->column_count++] = column;
    return scratch->failed ? fail_memory(error) : worker_continue(task->worker, error);
}

bool cart_grower_start(CartGrower *grower, const FitTask *task, BinRule rule, const Cart *model, Arena *arena,
                       Arena *scratch, fl_error *error) {
    size_t rows = task->rows.count, features = task->data->feature_count, most_bins = 1;
    *grower = (CartGrower){.weights = unit_weights(task, scratch),
                           .columns_a_split = features,
                           .task = task,
                           .model = model,
                           .arena = arena,
                           .columns = ARENA_NEW(scratch, CartColumn, features),
                           .targets = scaled_targets(task, model->exponent, scratch),
                           .nodes = ARENA_NEW(scratch, Node, 2 * rows),
                           .rows = ARENA_NEW(scratch, uint32_t, rows),
                           .spare_rows = ARENA_NEW(scratch, uint32_t, rows),
                           .column_order = ARENA_NEW(scratch, uint32_t, features),
                           .swaps = ARENA_NEW(scratch, uint32_t, features),
                           .label_of_class = ARENA_ZEROED(scratch, uint32_t, model->outputs),
                           .class_of_label = ARENA_ZEROED(scratch, uint32_t, model->outputs),
                           .row_goes_right = ARENA_NEW(scratch, uint8_t, rows)};
    if (scratch->failed)
        return fail_memory(error);
    for (size_t rung = 0; rung < model->rung_count; rung++) {
        grower->deepest = MAX(grower->deepest, model->rungs[rung].depth);
        grower->is_rung_depth[model->rungs[rung].depth] = true;
    }
    for (size_t feature = 0; feature < features; feature++)
        if (!add_column(grower, feature, rule, grower->spare_rows, scratch, error))
            return false;
    for (size_t column = 0; column < grower->column_count; column++)
        most_bins = MAX(most_bins, grower->columns[column].bins.count);
    grower->bin_goes_right = ARENA_NEW(scratch, uint8_t, most_bins);
    grower->search =
        cart_search_new(rows, most_bins, model->outputs, (size_t)task->rungs[0].value[CART_LEAF], scratch);
    return !scratch->failed || fail_memory(error);
}
