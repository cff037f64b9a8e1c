#include "family/trees/cart_grow.h"

#include <math.h>

#include "base/random.h"
#include "base/sort.h"

enum { POOL_BYTES = 8192, ROWS_WORTH_A_TURN = 4096 };

/* A node that is waiting to be grown, and its stretch of grower->rows. */
typedef struct {
    size_t node, first, count, depth;
    uint64_t key;
} Bud;

static void *pool_take(CartGrower *grower, size_t bytes) {
    bytes += -bytes % sizeof(double);
    if (bytes > grower->pool_left) {
        grower->pool_left = MAX(bytes, (size_t)POOL_BYTES);
        grower->pool = ARENA_NEW(grower->arena, char, grower->pool_left);
    }
    if (!grower->pool)
        return NULL;
    grower->pool_left -= bytes;
    return grower->pool + grower->pool_left;
}

typedef struct {
    double mean, variance;
} Summary;

/* Completes the node's moments from the targets that stand in them for the excesses. Working from the first
 * target keeps the mean of equal ones exact, and their variance 0. */
static Summary centre_targets(CartSearch *search) {
    Moments *moments = search->moments;
    double origin = moments[0].excess, weight = 0, sum = 0, squares = 0;
    for (size_t i = 0; i < search->count; i++) {
        weight += moments[i].weight;
        sum += moments[i].weight * (moments[i].excess - origin);
    }
    double shift = sum / weight;
    for (size_t i = 0; i < search->count; i++) {
        double distance = moments[i].excess - origin - shift;
        moments[i].excess = moments[i].weight * distance;
        squares += moments[i].excess * distance;
    }
    search->weight = weight;
    return (Summary){origin + shift, squares / weight};
}

/* Numbers the classes in the order that the node's rows show them, and returns how many there are. */
static size_t label_classes(CartGrower *grower) {
    CartSearch *search = &grower->search;
    uint32_t count = 0;
    for (size_t i = 0; i < search->count; i++) {
        uint32_t class = (uint32_t)search->moments[i].excess, label = grower->label_of_class[class];
        if (label >= count || grower->class_of_label[label] != class) { /* left over from another node */
            label = grower->label_of_class[class] = count++;
            grower->class_of_label[label] = class;
            search->class_weights[label] = 0;
        }
        search->labels[i] = label;
        search->moments[i].excess = label;
        search->class_weights[label] += search->moments[i].weight;
    }
    return count;
}

static const Shares *class_shares(CartGrower *grower, size_t classes) {
    Shares *shares = pool_take(grower, sizeof *shares + classes * sizeof shares->of[0]);
    if (!shares)
        return NULL;
    shares->count = classes;
    for (size_t label = 0; label < classes; label++) {
        shares->of[label].label = grower->class_of_label[label];
        shares->of[label].share = grower->search.class_weights[label] / grower->search.weight;
    }
    return shares;
}

/* Each level explains one row's worth of pure noise, and cutting normal draws in two keeps 2/pi of that.
 * With several classes, only the commonest is searched for, so its share is the noise that counts. */
static double chance_score_of_a_level(const CartSearch *search) {
    double squares = 0, weight = search->weight, commonest = 0;
    for (size_t i = 0; i < search->count; i++) {
        double term = search->classes > 1 ? search->moments[i].weight : search->moments[i].excess;
        squares += term * term;
    }
    if (search->classes == 1)
        return M_2_PI * squares / (weight * weight);
    for (size_t label = 0; label < search->classes; label++)
        commonest = MAX(commonest, search->class_weights[label] / weight);
    return 2 * M_2_PI * commonest * (1 - commonest) * squares / weight;
}

/* Tries columns in a random order, which also settles ties as scikit-learn does. Nothing beats `perfect`. */
static bool find_cut(CartGrower *grower, uint64_t key, double perfect, Cut *best, fl_error *error) {
    uint32_t *order = grower->column_order;
    size_t tried = 0;
    for (; tried < grower->column_count && best->bar < perfect; tried++) {
        if (tried >= grower->columns_a_split && best->column)
            break;
        size_t pick = tried + ((key_mix(key, tried + 2) >> 32) * (grower->column_count - tried) >> 32);
        uint32_t column = order[pick];
        order[pick] = order[tried];
        order[tried] = column;
        grower->swaps[tried] = (uint32_t)pick;
        if (!cart_search(&grower->search, &grower->columns[column], best, error))
            return false;
    }
    /* Putting the order back keeps a node's draws free of the nodes before it. */
    for (size_t i = 0; i < tried; i++) {
        order[grower->swaps[i]] = grower->swaps[i];
        order[i] = (uint32_t)i;
    }
    return true;
}

/* Marks the side of each row, and returns the side of missing cells: the heavier, if the node has none. */
static bool mark_rows(CartGrower *grower, const Cut *cut) {
    CartSearch *search = &grower->search;
    cart_gather_bins(search, cut->column);
    const uint32_t *bins = search->bins, *rows = search->rows;
    const uint8_t *level_goes_right = cut->column->category ? grower->bin_goes_right : NULL;
    uint8_t *restrict goes_right = grower->row_goes_right;
    /* Taking 1 from every bin wraps missing cells round to the top. */
    uint32_t shift = cut->missing_right, last_left = cut->below - shift;
    double right_weight = 0;
    bool any_missing = false;
    for (size_t i = 0; i < search->count; i++) {
        uint8_t right = level_goes_right ? level_goes_right[bins[i]] : bins[i] - shift > last_left;
        goes_right[rows[i]] = right;
        right_weight += right * search->moments[i].weight;
        any_missing |= bins[i] == 0;
    }
    if (!any_missing)
        return 2 * right_weight > search->weight;
    return level_goes_right ? level_goes_right[0] : cut->missing_right;
}

static bool split_by_category(CartGrower *grower, const Cut *cut, Node *node, fl_error *error) {
    CartSearch *search = &grower->search;
    size_t count = 0, listed = 0;
    if (!cart_lots(search, cut->column, &count, error))
        return false;
    const Lot *lots = search->lots;
    for (size_t i = 0; i < count; i++)
        grower->bin_goes_right[lots[i].bin] = i > cut->last_left;
    bool missing_right = mark_rows(grower, cut);
    for (size_t i = 0; i < count; i++)
        if ((i > cut->last_left) != missing_right && (i == 0 || lots[i].bin != lots[i - 1].bin)) {
            search->keys[listed] = lots[i].bin;
            search->run_starts[listed++] = (uint32_t)cut->column->bins.lowest[lots[i].bin];
        }
    node->missing_right = missing_right;
    return sort_by_key(search->keys, search->run_starts, listed, error) &&
           (node_set_levels(node, search->run_starts, listed, grower->arena) || fail_memory(error));
}

/* Divides each sorted column between the children, with every row under its new place. */
static void partition_sorted(CartGrower *grower, Bud bud, size_t kept) {
    uint32_t *places = grower->spare_rows;
    const uint32_t *sides = grower->search.bins;
    for (uint32_t i = 0, moved = 0; i < bud.count; moved += sides[i++])
        places[i] = (sides[i] ? moved : i - moved) << 1 | sides[i];
    Entry *spare = grower->search.entries;
    for (size_t column = 0; column < grower->column_count; column++) {
        if (!grower->columns[column].sorted)
            continue;
        Entry *sorted = grower->columns[column].sorted + bud.first;
        for (size_t i = 0, moved = 0; i < bud.count; i++) {
            uint32_t place = places[sorted[i].place];
            sorted[i - moved] = spare[moved] = (Entry){place >> 1, sorted[i].bin};
            moved += place & 1;
        }
        memcpy(sorted + kept, spare, (bud.count - kept) * sizeof *spare);
    }
}

/* Returns how many rows go left. */
static size_t partition_node(CartGrower *grower, Bud bud) {
    static const uint8_t AS_MARKED[] = {0, 1};
    uint32_t *rows = grower->rows + bud.first;
    for (size_t i = 0; grower->any_sorted && i < bud.count; i++)
        grower->search.bins[i] = grower->row_goes_right[rows[i]];
    size_t kept = partition_rows(rows, bud.count, grower->row_goes_right, AS_MARKED, grower->spare_rows);
    if (grower->any_sorted && bud.depth + 1 < grower->deepest &&
        MAX(kept, bud.count - kept) > grower->search.few_sorted_rows)
        partition_sorted(grower, bud, kept);
    return kept;
}

/* Gives the node its prediction, and finds its cut, if it is to have one. */
static bool study_node(CartGrower *grower, Bud bud, Node *node, Cut *cut, fl_error *error) {
    CartSearch *search = &grower->search;
    search->rows = grower->rows + bud.first;
    search->first = bud.first;
    search->count = bud.count;
    for (size_t i = 0; i < bud.count; i++)
        search->moments[i] = (Moments){grower->weights[search->rows[i]], grower->targets[search->rows[i]]};
    size_t classes = grower->model->outputs > 1 ? label_classes(grower) : 0;
    search->classes = classes > 2 ? classes : 1;
    Summary summary = centre_targets(search);
    bool may_split =
        summary.variance > 0 && bud.depth < grower->deepest && bud.count >= 2 * search->least_rows;
    if (may_split && grower->charges_levels)
        search->level_charge = chance_score_of_a_level(search);
    if (may_split && !find_cut(grower, bud.key, classes > 2 ? INFINITY : summary.variance, cut, error))
        return false;
    *node = (Node){.mean = summary.mean};
    if (classes)
        node->shares =
            !cut->column || grower->is_rung_depth[bud.depth] ? class_shares(grower, classes) : NULL;
    return !grower->arena->failed || fail_memory(error);
}

static bool grow_node(CartGrower *grower, Bud bud, fl_error *error) {
    Node *node = &grower->nodes[bud.node];
    if (bud.count == 1 && grower->model->outputs == 1) { /* half of all nodes in a full tree */
        *node = (Node){.mean = grower->targets[grower->rows[bud.first]]};
        return true;
    }
    Cut cut = {.bar = -INFINITY};
    if (bud.count >= ROWS_WORTH_A_TURN && !worker_continue(grower->task->worker, error))
        return false;
    if (!study_node(grower, bud, node, &cut, error))
        return false;
    if (!cut.column)
        return true;
    if (!cut.column->category) {
        node->threshold = cut.below ? bins_threshold(&cut.column->bins, cut.below, cut.above) : -INFINITY;
        node->missing_right = mark_rows(grower, &cut);
    } else if (!split_by_category(grower, &cut, node, error)) {
        return false;
    }
    node->feature = cut.column->feature & FEATURE_MASK;
    node->left = (uint32_t)grower->node_count;
    grower->node_count += 2;
    size_t kept = partition_node(grower, bud);
    Bud left = {node->left, bud.first, kept, bud.depth + 1, key_mix(bud.key, 0)};
    Bud right = {node->left + 1, bud.first + kept, bud.count - kept, bud.depth + 1, key_mix(bud.key, 1)};
    return grow_node(grower, left, error) && grow_node(grower, right, error);
}

const Node *cart_grow(CartGrower *grower, uint64_t key, fl_error *error) {
    CartSearch *search = &grower->search;
    size_t count = 0;
    for (uint32_t row = 0; row < grower->task->rows.count; row++) {
        grower->rows[count] = row;
        count += grower->weights[row] > 0;
    }
    search->rows = grower->rows;
    search->count = count;
    for (size_t column = 0; column < grower->column_count; column++) {
        grower->columns[column].constant_until = 0;
        if (grower->columns[column].sorted)
            cart_sort_rows(search, &grower->columns[column], grower->columns[column].sorted);
    }
    grower->node_count = 1;
    if (!worker_continue(grower->task->worker, error) ||
        !grow_node(grower, (Bud){.count = count, .key = key}, error))
        return NULL;
    const Node *nodes = arena_copy(grower->arena, grower->nodes, grower->node_count, sizeof *nodes);
    if (!nodes)
        fail_memory(error);
    return nodes;
}
