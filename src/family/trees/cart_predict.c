/* A block of rows goes down a tree a level at a time. That passes every depth on the way, and lets the memory
 * accesses of different rows overlap. */
#include <math.h>
#include <string.h>

#include "family/trees/cart.h"

typedef struct {
    Rows rows;
    uint32_t node[PREDICT_BLOCK];   /* by place in `rows` */
    uint32_t moving[PREDICT_BLOCK]; /* places that may not have reached a leaf */
    size_t moving_count;
} Descent;

static bool is_listed(const LevelList *levels, double value) {
    const uint32_t *level = levels->level;
    for (size_t left = levels->count; left > 1; left -= left / 2)
        level += (level[left / 2 - 1] < value) * (left / 2);
    return *level == value;
}

static bool goes_right(const Node *node, const Feature *feature, size_t row) {
    double value = feature->values[row];
    if (feature->levels)
        return is_listed(node->levels, value) != node->missing_right;
    return (value > node->threshold) | ((value != value) & node->missing_right);
}

static void descend(const Node *nodes, const Feature *features, Descent *descent) {
    size_t count = 0;
    for (size_t i = 0; i < descent->moving_count; i++) {
        uint32_t place = descent->moving[i];
        const Node *node = &nodes[descent->node[place]];
        uint32_t child = node->left + goes_right(node, &features[node->feature], descent->rows.index[place]);
        descent->node[place] = child;
        descent->moving[count] = place;
        count += nodes[child].left != 0;
    }
    descent->moving_count = count;
}

/* A running mean is exact for one tree, and for trees that agree. */
static void average_means(const Node *nodes, const Descent *descent, size_t trees_so_far, double *out) {
    double step = 1 / (double)trees_so_far;
    for (size_t i = 0; i < descent->rows.count; i++)
        out[i] += step * (nodes[descent->node[i]].mean - out[i]);
}

static void add_shares(const Node *nodes, const Descent *descent, double *out) {
    for (size_t i = 0; i < descent->rows.count; i++) {
        const Shares *shares = nodes[descent->node[i]].shares;
        for (size_t k = 0; k < shares->count; k++)
            out[shares->of[k].label * descent->rows.count + i] += shares->of[k].share;
    }
}

static void add_tree(const Cart *model, size_t tree, const Dataset *data, Descent *descent, double *out) {
    const Node *nodes = model->trees[tree];
    size_t rows = descent->rows.count;
    for (uint32_t i = 0; i < rows; i++) {
        descent->node[i] = 0;
        descent->moving[i] = i;
    }
    descent->moving_count = nodes[0].left ? rows : 0;
    for (size_t depth = 1; depth == 1 || descent->moving_count > 0; depth++) {
        descend(nodes, data->features, descent);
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

bool cart_predict(const void *fitted, const Dataset *data, Rows rows, double *out,
                  fl_error *error G_GNUC_UNUSED) {
    const Cart *model = fitted;
    size_t rung_size = model->outputs * rows.count;
    memset(out, 0, model->rung_count * rung_size * sizeof *out);
    Descent descent;
    descent.rows = rows;
    for (size_t tree = 0; tree < model->tree_count; tree++)
        add_tree(model, tree, data, &descent, out);
    if (model->outputs == 1)
        scale_exactly(out, model->rung_count * rows.count, model->exponent, out);
    else
        for (size_t rung = 0; rung < model->rung_count; rung++)
            for (size_t i = 0; i < rung_size; i++)
                out[rung * rung_size + i] /= (double)model->rungs[rung].trees;
    return true;
}
