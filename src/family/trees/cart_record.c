/* Trees on a tape, each in preorder. A node is a tag, then a leaf's prediction or a split's threshold or
 * levels. The tag is 0 for a leaf, and otherwise 1 + 2 x feature + whether missing cells go right. */
#include <math.h>
#include <string.h>

#include "family/trees/cart.h"
#include "family/trees/tape.h"

Cart *cart_new(const Dataset *data, size_t tree_count, size_t rung_count, Arena *arena) {

    Cart model = {.trees = ARENA_NEW(arena, const Node *, tree_count),
                  .tree_count = tree_count,
                  .outputs = dataset_outputs(data),

                  .rungs = ARENA_NEW(arena, CartRung, rung_count),
                  .rung_count = rung_count};
    return arena->failed ? NULL : arena_copy(arena, &model, 1, sizeof model);
}

bool node_set_levels(Node *node, const uint32_t *levels, size_t count, Arena *arena) {
    if (levels[count - 1] < MASK_LEVELS) {
        node->kind = SPLIT_MASK;
        node->mask = 0;
        for (size_t i = 0; i < count; i++)
            node->mask |= UINT64_C(1) << levels[i];
        return true;
    }
    LevelList *list = arena_allocate(arena, count + 1, sizeof *levels, false);
    if (!list)
        return false;
    list->count = (uint32_t)count;
    memcpy(list->level, levels, count * sizeof *levels);
    node->kind = SPLIT_LIST;
    node->levels = list;
    return true;
}

static void save_split(const Node *node, TapeWriter *tape) {
    tape_put(tape, 1 + 2 * (size_t)node->feature + node->missing_right);
    if (node->kind == SPLIT_THRESHOLD) {
        tape_put_real(tape, node->threshold);
    } else if (node->kind == SPLIT_MASK) {
        tape_put(tape, (size_t)__builtin_popcountll(node->mask));
        for (uint64_t bits = node->mask; bits; bits &= bits - 1)
            tape_put(tape, (size_t)__builtin_ctzll(bits));
    } else {
        tape_put(tape, node->levels->count);
        for (size_t i = 0; i < node->levels->count; i++)
            tape_put(tape, node->levels->level[i]);
    }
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
    save_split(node, tape);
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
    uint32_t *levels;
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

static void load_levels(Loader *loader, Node *node) {
    uint32_t count = tape_get_count(&loader->tape), *levels = loader->levels;
    for (size_t i = 0; i < count; i++) {
        levels[i] = tape_get(&loader->tape, UINT32_MAX);
        loader->tape.damaged |= i > 0 && levels[i] <= levels[i - 1];
    }
    loader->tape.damaged =
        loader->tape.damaged || count == 0 || !node_set_levels(node, levels, count, loader->arena);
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
    node->feature = (tag - 1) / 2 & FEATURE_MASK;
    node->missing_right = (tag - 1) & 1;
    if (data->features[node->feature].levels)
        load_levels(loader, node);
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
    loader.levels = ARENA_NEW(&scratch, uint32_t, loader.tape.left);
    Cart *model = cart_new(data, tree_count, 1, arena);
    if (!model || scratch.failed || outputs != model->outputs || tree_count == 0)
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
