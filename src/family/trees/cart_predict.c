/* A block of rows goes down a tree a level at a time. That passes every depth on the way, and lets the memory
 * accesses of different rows overlap. */
#include <math.h>
#include <string.h>

#include "family/trees/cart.h"

typedef struct {
    size_t rows;
    double *values;               /* [feature][row]: gathered once, as scattered rows would crowd the cache */
    uint32_t node[PREDICT_BLOCK]; /* by row */
    uint32_t moving[PREDICT_BLOCK]; /* rows that have not reached a leaf */
    size_t moving_count;
} Descent;

static bool is_listed(const LevelList *levels, double value) {
    const uint32_t *level = levels->level;
    for (size_t left = levels->count; left > 1; left -= left / 2) {
        size_t half = left / 2;
        level += level[half - 1] < value ? half : 0;
    }
    return *level == value;
}

/* Adding 2^52 leaves a small whole number in the low bits. Unlike a cast, that is defined for any value. */
static uint64_t mask_place(double value) {
    union {
        double real;
        uint64_t bits;
    } sum = {value + 0x1p52}, origin = {0x1p52};
    return MIN(sum.bits - origin.bits, (uint64_t)MASK_LEVELS);
}

/* Both common kinds of split are worked out, as a branch between them could not be predicted. */
static bool goes_right(const Node *node, double value) {
    if (G_UNLIKELY(node->kind == SPLIT_LIST))
        return is_listed(node->levels, value) != node->missing_right;
    bool named = node->mask >> mask_place(value) & 1, masked = node->kind == SPLIT_MASK;
    bool above = (value > node->threshold) | ((value != value) & node->missing_right);
    return (masked & (named ^ node->missing_right)) | (!masked & above);
}

/* In one loop, each row would wait for the node of the row before it to come from memory. */
static void descend(const Node *nodes, Descent *descent) {
    size_t moving = descent->moving_count, rows = descent->rows, count = 0;
    for (size_t i = 0; i < moving; i++) {
        uint32_t row = descent->moving[i];
        const Node *node = &nodes[descent->node[row]];
        descent->node[row] = node->left + goes_right(node, descent->values[node->feature * rows + row]);
    }
    bool goes_on[PREDICT_BLOCK];
    for (size_t i = 0; i < moving; i++)
        goes_on[i] = nodes[descent->node[descent->moving[i]]].left != 0;
    for (size_t i = 0; i < moving; i++) {
        descent->moving[count] = descent->moving[i];
        count += goes_on[i];
    }
    descent->moving_count = count;
}

/* A running mean is exact for one tree, and for trees that agree. */
static void average_means(const Node *nodes, const Descent *descent, size_t trees_so_far, double *out) {
    double step = 1 / (double)trees_so_far;
    for (size_t i = 0; i < descent->rows; i++)
        out[i] += step * (nodes[descent->node[i]].mean - out[i]);
}

static void add_shares(const Node *nodes, const Descent *descent, double *out) {
    for (size_t i = 0; i < descent->rows; i++) {
        const Shares *shares = nodes[descent->node[i]].shares;
        for (size_t k = 0; k < shares->count; k++)
            out[shares->of[k].label * descent->rows + i] += shares->of[k].share;
    }
}

static void add_tree(const Cart *model, size_t tree, Descent *descent, double *out) {
    const Node *nodes = model->trees[tree];
    size_t rows = descent->rows;
    for (uint32_t i = 0; i < rows; i++) {
        descent->node[i] = 0;
        descent->moving[i] = i;
    }
    descent->moving_count = nodes[0].left ? rows : 0;
    for (size_t depth = 1; depth == 1 || descent->moving_count > 0; depth++) {
        descend(nodes, descent);
        for (size_t index = 0; index < model->rung_count; index++) {
            CartRung rung = model->rungs[index];
            if (tree >= rung.trees || rung.depth < depth || (rung.depth > depth && descent->moving_count > 0))
                continue;
            if (model->outputs > 1)
                add_shares(nodes, descent, out + index * model->outputs * rows);
            else
                average_means(nodes, descent, tree + 1, out + index * rows);
        }
    }
}

bool cart_predict(const void *fitted, const Dataset *data, Rows rows, double *out, fl_error *error) {
    const Cart *model = fitted;
    size_t rung_size = model->outputs * rows.count;
    memset(out, 0, model->rung_count * rung_size * sizeof *out);
    Descent descent;
    g_auto(Arena) arena = {0};
    descent.rows = rows.count;
    if (!(descent.values = ARENA_NEW(&arena, double, data->feature_count *rows.count)))
        return fail_memory(error);
    for (size_t feature = 0; feature < data->feature_count; feature++)
        for (size_t i = 0; i < rows.count; i++)
            descent.values[feature * rows.count + i] = data->features[feature].values[rows.index[i]];
    for (size_t tree = 0; tree < model->tree_count; tree++)
        add_tree(model, tree, &descent, out);
    if (model->outputs == 1)
        scale_exactly(out, model->rung_count * rows.count, model->exponent, out);
    else
        for (size_t rung = 0; rung < model->rung_count; rung++)
            for (size_t i = 0; i < rung_size; i++)
                out[rung * rung_size + i] /= (double)model->rungs[rung].trees;
    return true;
}
