/* The families `tree` and `forest` (Breiman 2001): their options, ladders and costs, and what each grows. */
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "family/registry.h"
#include "family/trees/cart_grow.h"

/* `tree` takes the first two. */
static const ModelOption OPTIONS[] = {
    [CART_DEPTH] = {"depth", "the most splits from root to leaf, or none", INFINITY, 1, DEEPEST, true, +1,
                    true},
    [CART_LEAF] = {"leaf", "the fewest rows in a leaf", 1, 1, 1e9, true, -1, false},
    [FOREST_TREES] = {"trees", "how many trees are averaged", 100, 1, 10000, true, 0, true},
    [FOREST_COLUMNS] = {"columns", "the share of the columns that a split tries; 0 lets their number decide",
                        0, 0, 1, false, +1, false},
};

static const BinRule EVERY_VALUE = {UINT32_MAX, 1, UINT32_MAX, 1, false};
/* Averaging blurs thresholds anyway, and bytes need no sorting. A level of one row teaches nothing. */
static const BinRule FOREST_BINS = {BYTE_VALUES - 1, 1, UINT32_MAX, 2, false};

static Cart *start_model(const FitTask *task, bool forest, Arena *arena, fl_error *error) {
    size_t tree_count = 1;
    for (size_t rung = 0; forest && rung < task->rung_count; rung++)
        tree_count = MAX(tree_count, (size_t)task->rungs[rung].value[FOREST_TREES]);
    Cart *model = cart_new(task->data, tree_count, task->rung_count, arena);
    if (!model) {
        fail_memory(error);
        return NULL;
    }
    model->exponent = target_exponent(task);
    for (size_t rung = 0; rung < task->rung_count; rung++) {
        const double *option = task->rungs[rung].value;
        model->rungs[rung] =
            (CartRung){(size_t)MIN(option[CART_DEPTH], DEEPEST), forest ? (size_t)option[FOREST_TREES] : 1};
    }
    return model;
}

static const void *tree_fit(const FitTask *task, Arena *arena, Unsettled *unsettled G_GNUC_UNUSED,
                            fl_error *error) {
    g_auto(Arena) scratch = {0};
    CartGrower grower;
    Cart *model = start_model(task, false, arena, error);
    if (!model || !cart_grower_start(&grower, task, EVERY_VALUE, model, arena, &scratch, error))
        return NULL;
    model->trees[0] = cart_grow(&grower, 0, error); /* a fixed key: the same rows always give the same tree */
    return model->trees[0] ? model : NULL;
}

/* Breiman's square root for classes and third for regression, though a third of very few is too few. */
static size_t columns_a_split(const Dataset *data, double share, size_t columns) {
    double count = (double)columns, usual = MAX(sqrt(count), data->classes ? 0 : count / 3);
    return (size_t)MAX(1, share > 0 ? round(share * count) : ceil(usual));
}

/* A row weighs its own weight as many times as it is drawn. */
static void draw_bootstrap(Random *random, const double *weights, size_t count, double *drawn) {
    memset(drawn, 0, count * sizeof *drawn);
    for (size_t i = 0; i < count; i++) {
        uint32_t row = random_below(random, (uint32_t)count);
        drawn[row] += weights[row];
    }
}

static const void *forest_fit(const FitTask *task, Arena *arena, Unsettled *unsettled G_GNUC_UNUSED,
                              fl_error *error) {
    g_auto(Arena) scratch = {0};
    CartGrower grower;
    Cart *model = start_model(task, true, arena, error);
    const double *weights = unit_weights(task, &scratch); /* the grower reports a failure of `scratch` */
    if (!model || !cart_grower_start(&grower, task, FOREST_BINS, model, arena, &scratch, error))
        return NULL;
    grower.columns_a_split =
        columns_a_split(task->data, task->rungs[0].value[FOREST_COLUMNS], grower.column_count);
    for (size_t column = 0; column < grower.column_count; column++)
        grower.charges_levels |= grower.columns[column].category;
    for (size_t tree = 0; tree < model->tree_count; tree++) {
        Random random = random_stream(task->key, tree);
        draw_bootstrap(&random, weights, task->rows.count, grower.weights);
        if (!(model->trees[tree] = cart_grow(&grower, random_bits(&random), error)))
            return NULL;
    }
    return model;
}

static double balanced_depth(double rows, const Rung *rung) {
    return log2(MAX(rows / rung->value[CART_LEAF], 2));
}

/* Trees lean, but few rows lie deeper than one and a half times a balanced tree. No limit comes last. */
static size_t depths_within_reach(const FitSize *size, const Rung *base, const double *depths, size_t count,
                                  double *values) {
    size_t kept = 0;
    for (; kept < count && depths[kept] <= 1.5 * balanced_depth((double)size->fit_rows, base); kept++)
        values[kept] = depths[kept];
    values[kept] = INFINITY;
    return kept + 1;
}

static size_t tree_ladder(const FitSize *size, const Rung *base, double *values) {
    static const double DEPTHS[] = {1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24};
    return depths_within_reach(size, base, DEPTHS, G_N_ELEMENTS(DEPTHS), values);
}

static size_t forest_ladder(const FitSize *size, const Rung *base, double *values) {
    static const double DEPTHS[] = {1, 2, 4, 6, 8, 12, 16};
    return depths_within_reach(size, base, DEPTHS, G_N_ELEMENTS(DEPTHS), values);
}

/* Nanoseconds to search one row in one column, on average. Few bins are quickly tallied, or soon constant. */
static double column_cost(const FitSize *size) {
    double sum = 0;
    for (size_t feature = 0; feature < size->data->feature_count; feature++)
        sum += glance_at(size, feature).bins > 32 ? 3.8 : 2.4;
    return sum / (double)MAX(size->data->feature_count, 1);
}

/* Nanoseconds for one tree on this many distinct rows, fitted to timings of tables of many shapes. Easy
 * classes come out sooner, as their nodes stop early. */
static double growing_cost(const FitSize *size, const Rung *rungs, size_t rung_count, double rows,
                           double columns) {
    double asked = 1, classes = (double)size->data->classes;
    for (size_t rung = 0; rung < rung_count; rung++)
        asked = MAX(asked, rungs[rung].value[CART_DEPTH]);
    double depth = MIN(asked, (classes > 0 ? 1 : 1.25) * balanced_depth(rows, rungs));
    double splits =
        MIN(exp2(depth), rows / rungs->value[CART_LEAF] * (classes > 0 ? 1 - pow(classes, -0.25) : 1));
    double step = rows > 5000 ? 8 : 5; /* a large tree leaves the cache */
    return rows * depth * (12 + columns * column_cost(size)) + splits * (150 + 25 * columns) +
           (double)size->scored_rows * (step * depth + (double)rung_count * (classes > 2 ? 6 : 1));
}

static double binning_cost(const FitSize *size) {
    return (double)size->data->feature_count *
           (500 + 10 * (double)size->fit_rows + 2 * (double)size->scored_rows);
}

static double tree_cost(const FitSize *size, const Rung *rungs, size_t rung_count) {
    return binning_cost(size) +
           growing_cost(size, rungs, rung_count, (double)size->fit_rows, (double)size->data->feature_count);
}

static double forest_cost(const FitSize *size, const Rung *rungs, size_t rung_count) {
    double trees = 1, drawn = (1 - exp(-1)) * (double)size->fit_rows;
    for (size_t rung = 0; rung < rung_count; rung++)
        trees = MAX(trees, rungs[rung].value[FOREST_TREES]);
    size_t columns = columns_a_split(size->data, rungs->value[FOREST_COLUMNS], size->data->feature_count);
    return binning_cost(size) + trees * growing_cost(size, rungs, rung_count, drawn, (double)columns);
}

const Family tree_family = {
    .name = "tree",
    .help = "one decision tree",
    .options = OPTIONS,
    .option_count = CART_LEAF + 1,
    .ladder = tree_ladder,
    .cost = tree_cost,
    .share = share_ranks,
    .fit = tree_fit,
    .predict = cart_predict,
    .save = cart_save,
    .load = cart_load,
};

const Family forest_family = {
    .name = "forest",
    .help = "the average of many trees, each on a resample of the rows",
    .options = OPTIONS,
    .option_count = G_N_ELEMENTS(OPTIONS),
    .ladder = forest_ladder,
    .cost = forest_cost,
    .share = share_ranks,
    .fit = forest_fit,
    .predict = cart_predict,
    .save = cart_save,
    .load = cart_load,
};
