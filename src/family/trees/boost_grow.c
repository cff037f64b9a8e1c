#include "family/trees/boost_grow.h"

#include <math.h>
#include <string.h>

BoostGrower boost_grower(const BoostTable *table, size_t most_leaves, size_t least_rows, Arena *arena) {
    most_leaves = MIN(most_leaves, table->rows);
    return (BoostGrower){.sums = ARENA_NEW(arena, Sums, table->rows),
                         .lanes = ARENA_NEW(arena, uint8_t, table->group_count),
                         .leaves = ARENA_NEW(arena, BoostLeaf, most_leaves),
                         .moves = ARENA_NEW(arena, Move, most_leaves * BYTE_VALUES / 2),
                         .table = table,
                         .most_leaves = most_leaves,
                         .least_rows = least_rows,
                         .rows = ARENA_NEW(arena, uint32_t, table->rows),
                         .spare_rows = ARENA_NEW(arena, uint32_t, table->rows),
                         .gathered = ARENA_NEW(arena, Sums, table->rows / 2),
                         .histograms = ARENA_NEW(arena, BinSums, most_leaves * table->total_bins)};
}

static int32_t whole_curvature(double curvature) {
    return (int32_t)CLAMP(ceil(curvature), 1, 0x1p30);
}

/* Histograms hold no counts. As in LightGBM, a side is taken to have the share of the leaf's rows that it has
 * of the curvature, which is exact for regression without weights. */
static SplitRule split_rule(const BoostGrower *grower, const BoostLeaf *leaf) {
    double row = sums_curvature(leaf->total) / (double)MAX(leaf->count, 1);
    double rows = (double)grower->least_rows;
    return (SplitRule){.total = leaf->total,
                       .least = whole_curvature(MAX((rows - 0.5) * row, grower->least_curvature)),
                       .least_level = whole_curvature((MIN(rows, LEAST_LEVEL_ROWS) - 0.5) * row),
                       .smoothing = (float)(LEAST_LEVEL_ROWS * row),
                       .l2 = (float)grower->l2};
}

static bool may_split(const BoostGrower *grower, const BoostLeaf *leaf) {
    return grower->leaf_count < grower->most_leaves && leaf->count >= 2 * grower->least_rows &&
           sums_curvature(leaf->total) >= 2 * grower->least_curvature;
}

/* Counts the rows of `small`. Its sibling, if any, holds their parent's histogram and gets the difference.
 * Each group is searched at once, while it is still in the nearest cache. */
static void find_splits(const BoostGrower *grower, BoostLeaf *small, const Sums *sums, BoostLeaf *sibling) {
    bool search_small = may_split(grower, small), search_sibling = sibling && may_split(grower, sibling);
    if (!search_small && !search_sibling)
        return;
    SplitRule small_rule = split_rule(grower, small),
              sibling_rule = split_rule(grower, sibling ? sibling : small);
    for (size_t index = 0; index < grower->table->group_count; index++) {
        const ColumnGroup *group = &grower->table->groups[index];
        unsigned lanes = grower->lanes[index];
        if (!lanes)
            continue;
        BinSums *bins = small->histogram + group->offset;
        histogram_fill(group, small->rows, sums, small->count, bins);
        if (search_small)
            histogram_search(group, bins, lanes, &small_rule, &small->split);
        if (search_sibling) {
            histogram_subtract(group, bins, sibling->histogram + group->offset);
            histogram_search(group, sibling->histogram + group->offset, lanes, &sibling_rule,
                             &sibling->split);
        }
    }
}

/* One move for each run of bins that go right. A run that ends the group's bins wraps round to take bin 0. */
static void add_moves(BoostGrower *grower, Move move, const uint8_t *right, size_t bins) {
    bool zero_waits = right[0];
    for (size_t low = 1, end = 1; low < bins; low = end) {
        while (end < bins && right[end] == right[low])
            end++;
        if (!right[low])
            continue;
        bool wraps = zero_waits && end == bins;
        zero_waits &= !wraps;
        move.low = (uint8_t)low;
        move.span = (uint8_t)((wraps ? BYTE_VALUES : end - 1) - low);
        grower->moves[grower->move_count++] = move;
    }
    move.low = move.span = 0;
    if (zero_waits)
        grower->moves[grower->move_count++] = move;
}

static void split_leaf(BoostGrower *grower, size_t index) {
    size_t added = grower->leaf_count++;
    BoostLeaf *left = &grower->leaves[index], *right = &grower->leaves[added];
    BinSplit split = left->split;
    const ColumnGroup *group = group_of(grower->table, split.column);
    SplitRule rule = split_rule(grower, left);
    uint8_t sides[BYTE_VALUES];
    Sums moved = histogram_sides(group, left->histogram + group->offset, &rule, split, sides);
    add_moves(grower, (Move){split.column, (uint8_t)index, (uint8_t)added, 0, 0}, sides, group->bins);

    size_t kept = partition_rows(left->rows, left->count, grower->table->bytes[split.column], sides,
                                 grower->spare_rows);
    *right = (BoostLeaf){left->rows + kept, left->count - kept, moved, left->histogram, {.gain = 0}};
    *left = (BoostLeaf){left->rows, kept, left->total - moved, left->histogram, {.gain = 0}};

    BoostLeaf *small = left->count < right->count ? left : right;
    small->histogram = grower->histograms + added * grower->table->total_bins;
    Sums *gathered = grower->gathered;
    for (size_t i = 0, count = small->count; i < count; i++)
        gathered[i] = grower->sums[small->rows[i]];
    find_splits(grower, small, gathered, small == left ? right : left);
}

void boost_grow(BoostGrower *grower) {
    BoostLeaf *leaves = grower->leaves;
    Sums total = 0;
    for (size_t row = 0; row < grower->table->rows; row++) {
        grower->rows[row] = (uint32_t)row;
        total += grower->sums[row];
    }
    leaves[0] = (BoostLeaf){grower->rows, grower->table->rows, total, grower->histograms, {.gain = 0}};
    grower->leaf_count = 1;
    grower->move_count = 0;
    find_splits(grower, leaves, grower->sums, NULL);
    while (grower->leaf_count < grower->most_leaves) {
        size_t best = 0;
        for (size_t leaf = 1; leaf < grower->leaf_count; leaf++)
            best = leaves[leaf].split.gain > leaves[best].split.gain ? leaf : best;
        if (leaves[best].split.gain == 0)
            break;
        split_leaf(grower, best);
    }
}
