/* Trees on a tape, each in preorder. A node is a tag, then a leaf's prediction or a split's threshold or
 * levels. The tag is 0 for a leaf, and otherwise 1 + 2 x feature + whether missing cells go right. */
#include <math.h>

#include "family/trees/cart.h"
#include "family/trees/tape.h"

Cart *cart_new(const Dataset *data, size_t tree_count, size_t rung_count, Arena *arena) {
    bool *is_category = ARENA_NEW(arena, bool, data->feature_count);
    Cart model = {.trees = ARENA_NEW(arena, const Node *, tree_count),
                  .tree_count = tree_count,
                  .outputs = dataset_outputs(data),
                  .is_category = is_category,
                  .rungs = ARENA_NEW(arena, CartRung, rung_count),
                  .rung_count = rung_count};
    if (arena->failed)
        return NULL;
    for (size_t feature = 0; feature < data->feature_count; feature++)
        is_category[feature] = data->features[feature].levels != NULL;
    return arena_copy(arena, &model, 1, sizeof model);
}

static void save_leaf(const Cart *model, const Node *node, TapeWriter *tape) {
    tape_put(tape, 0);
    if (model->outputs == 1) {
        tape_put_real(tape, node->mean);
        return;
    }
    tape_put(tape, node->shares->count - 1);
    for (size_t i = 0; i < node->shares->count; i++) {
        tape_put(tape, node->shares->of[i].label);
        tape_put_real(tape, node->shares->of[i].share);
    }
}

static void save_node(const Cart *model, const Node *nodes, const Node *node, TapeWriter *tape) {
    if (!node->left) {
        save_leaf(model, node, tape);
        return;
    }
    tape_put(tape, 1 + 2 * (size_t)node->feature + node->missing_right);
    if (model->is_category[node->feature]) {
        tape_put(tape, node->levels->count);
        for (size_t i = 0; i < node->levels->count; i++)
            tape_put(tape, node->levels->level[i]);
    } else {
        tape_put_real(tape, node->threshold);
    }
    save_node(model, nodes, &nodes[node->left], tape);
    save_node(model, nodes, &nodes[node->left + 1], tape);
}

void cart_save(const void *fitted, GVariantDict *record) {
    const Cart *model = fitted;
    TapeWriter tape = tape_writer();
    tape_put_exponent(&tape, model->exponent);
    tape_put(&tape, model->outputs);
    tape_put(&tape, model->tree_count);
    for (size_t tree = 0; tree < model->tree_count; tree++)
        save_node(model, model->trees[tree], model->trees[tree], &tape);
    tape_finish(&tape, record);
}

typedef struct {
    TapeReader tape;
    const Dataset *data;
    Arena *arena;
    Node *nodes;
    size_t node_count;
} Loader;

static const Shares *load_shares(Loader *loader) {
    size_t count = (size_t)tape_get(&loader->tape, loader->data->classes) + 1;
    Shares *shares = arena_allocate(loader->arena, 1, sizeof *shares + count * sizeof shares->of[0], false);
    if (!shares)
        return NULL;
    shares->count = count;
    for (size_t i = 0; i < count; i++) {
        shares->of[i].label = tape_get(&loader->tape, loader->data->classes);
        shares->of[i].share = tape_get_real(&loader->tape, 0, 1);
    }
    return shares;
}

static const LevelList *load_levels(Loader *loader) {
    uint32_t count = tape_get_count(&loader->tape);
    LevelList *levels = arena_allocate(loader->arena, (size_t)count + 1, sizeof(uint32_t), false);
    loader->tape.damaged |= count == 0;
    if (!levels)
        return NULL;
    levels->count = count;
    for (size_t i = 0; i < count; i++)
        levels->level[i] = tape_get(&loader->tape, UINT32_MAX);
    return levels;
}

static void load_node(Loader *loader, Node *node, size_t depth) {
    const Dataset *data = loader->data;
    uint32_t tag = tape_get(&loader->tape, depth < DEEPEST ? 1 + 2 * data->feature_count : 1);
    *node = (Node){0};
    if (tag == 0) {
        if (dataset_outputs(data) > 1)
            node->shares = load_shares(loader);
        else
            node->mean =
                data->classes ? tape_get_real(&loader->tape, 0, 1) : tape_get_real(&loader->tape, -2, 2);
        return;
    }
    node->feature = (tag - 1) / 2 & INT32_MAX;
    node->missing_right = (tag - 1) & 1;
    if (data->features[node->feature].levels)
        node->levels = load_levels(loader);
    else
        node->threshold = tape_get_real(&loader->tape, -INFINITY, INFINITY);
    node->left = (uint32_t)loader->node_count;
    loader->node_count += 2;
    load_node(loader, &loader->nodes[node->left], depth + 1);
    load_node(loader, &loader->nodes[node->left + 1], depth + 1);
}

const void *cart_load(GVariant *record, const Dataset *data, Arena *arena) {
    g_auto(Arena) scratch = {0};
    Loader loader = {.tape = tape_reader(record, &scratch), .data = data, .arena = arena};
    int exponent = tape_get_exponent(&loader.tape, data->classes > 0);
    size_t outputs = tape_get(&loader.tape, UINT32_MAX), tree_count = tape_get_count(&loader.tape);
    /* A split takes two bytes or more and adds two nodes, and the tape may end within one. */
    loader.nodes = ARENA_NEW(&scratch, Node, loader.tape.left + 3);
    Cart *model = cart_new(data, tree_count, 1, arena);
    if (!model || !loader.nodes || outputs != model->outputs || tree_count == 0)
        return NULL;
    model->exponent = exponent;
    model->rungs[0] = (CartRung){DEEPEST, tree_count};
    for (size_t tree = 0; tree < tree_count && !loader.tape.damaged; tree++) {
        loader.node_count = 1;
        load_node(&loader, loader.nodes, 0);
        model->trees[tree] = arena_copy(arena, loader.nodes, loader.node_count, sizeof(Node));
    }
    return tape_was_whole(&loader.tape) && !arena->failed ? model : NULL;
}
