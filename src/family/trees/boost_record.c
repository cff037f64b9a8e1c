/* A boosted model on a tape: exponent, starting scores, columns with their cuts, then the trees. */
#include <math.h>

#include "family/trees/boost.h"
#include "family/trees/tape.h"

static const double LARGEST_SCORE = 1e100; /* far beyond any fit, and safe to add up */

static void save_tree(const BoostTree *tree, TapeWriter *tape) {
    tape_put(tape, tree->leaf_count);
    for (size_t leaf = 0; leaf < tree->leaf_count; leaf++)
        tape_put_real(tape, tree->values[leaf]);
    tape_put(tape, tree->move_count);
    for (const Move *move = tree->moves; move && move < tree->moves + tree->move_count; move++) {
        const size_t fields[] = {move->column, move->from, move->to, move->low, move->span};
        for (size_t field = 0; field < G_N_ELEMENTS(fields); field++)
            tape_put(tape, fields[field]);
    }
}

void boost_save(const void *fitted, GVariantDict *record) {
    const Boost *model = fitted;
    TapeWriter tape = tape_writer();
    tape_put_exponent(&tape, model->exponent);
    tape_put(&tape, model->outputs);
    for (size_t output = 0; output < model->outputs; output++)
        tape_put_real(&tape, model->start[output]);
    tape_put(&tape, model->column_count);
    for (const ByteColumn *column = model->columns; column < model->columns + model->column_count; column++) {
        tape_put(&tape, column->feature);
        tape_put(&tape, column->cut_count - 1);
        for (size_t cut = 0; cut < column->cut_count; cut++)
            tape_put_real(&tape, column->cuts[cut]);
    }
    tape_put(&tape, model->rung_rounds[0] * model->outputs);
    for (size_t tree = 0; tree < model->rung_rounds[0] * model->outputs; tree++)
        save_tree(&model->trees[tree], &tape);
    tape_finish(&tape, record);
}

static double *load_reals(TapeReader *tape, size_t count, double magnitude, Arena *arena) {
    double *reals = ARENA_NEW(arena, double, count);
    for (size_t i = 0; reals && i < count; i++)
        reals[i] = tape_get_real(tape, -magnitude, magnitude);
    return reals;
}

static BoostTree load_tree(TapeReader *tape, size_t column_count, Arena *arena) {
    BoostTree tree = {.leaf_count = tape_get(tape, BYTE_VALUES + 1)};
    tree.values = load_reals(tape, tree.leaf_count, LARGEST_SCORE, arena);
    tree.move_count = tape_get_count(tape);
    Move *moves = ARENA_NEW(arena, Move, tree.move_count);
    for (size_t i = 0; moves && i < tree.move_count; i++) {
        moves[i].column = tape_get(tape, column_count);
        moves[i].from = (uint8_t)tape_get(tape, tree.leaf_count);
        moves[i].to = (uint8_t)tape_get(tape, tree.leaf_count);
        moves[i].low = (uint8_t)tape_get(tape, BYTE_VALUES);
        moves[i].span = (uint8_t)tape_get(tape, BYTE_VALUES);
    }
    tree.moves = moves;
    return tree;
}

const void *boost_load(GVariant *record, const Dataset *data, Arena *arena) {
    g_auto(Arena) scratch = {0};
    TapeReader tape = tape_reader(record, &scratch);
    Boost model = {.exponent = tape_get_exponent(&tape, data->classes > 0),
                   .outputs = dataset_outputs(data),
                   .rung_count = 1};
    if (tape_get_count(&tape) != model.outputs)
        return NULL;
    model.start = load_reals(&tape, model.outputs, LARGEST_SCORE, arena);
    model.column_count = tape_get_count(&tape);
    model.columns = ARENA_NEW(arena, ByteColumn, model.column_count);
    for (size_t i = 0; model.columns && i < model.column_count && !tape.damaged; i++) {
        model.columns[i].feature = tape_get(&tape, data->feature_count);
        model.columns[i].cut_count = tape_get(&tape, BYTE_VALUES - 1) + 1;
        model.columns[i].cuts = load_reals(&tape, model.columns[i].cut_count, INFINITY, arena);
    }
    size_t tree_count = tape_get_count(&tape);
    model.trees = ARENA_NEW(arena, BoostTree, tree_count);
    for (size_t i = 0; model.trees && i < tree_count && !tape.damaged; i++)
        model.trees[i] = load_tree(&tape, model.column_count, arena);
    model.rounds = tree_count / model.outputs;
    model.rung_rounds = arena_copy(arena, &model.rounds, 1, sizeof model.rounds);
    return tape_was_whole(&tape) && !arena->failed ? arena_copy(arena, &model, 1, sizeof model) : NULL;
}
