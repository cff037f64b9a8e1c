/* Newton boosting (Friedman 2001) of squared error or log loss, with LightGBM's conventions. */
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "base/vector.h"
#include "family/trees/boost_grow.h"

/* A leaf needs this much curvature, or its step would divide by almost nothing. LightGBM's value. */
static const double LEAST_CURVATURE = 1e-3;
/* A Newton step on a rare class can overshoot by hundreds, and never recover. No tree moves log odds by more
 * than this, which the first round at rate 0.1 reaches only for a class of under one row in fifty. */
static const double LONGEST_LOG_ODDS_STEP = 5;
static const double ABSENT_CLASS_SHARE = 1e-15;

typedef struct {
    const FitTask *task;
    const double *options;
    size_t rows, outputs;
    double *targets, *weights;
    double *scores, *probabilities; /* [output][row] */
    double *spare;
    float *gradients, *curvatures;
    uint32_t *columns; /* in the order of the last draw */
    BoostGrower grower;
} Booster;

static double starting_score(const Booster *booster, size_t output) {
    const Dataset *data = booster->task->data;
    /* Summing around one of the values keeps a constant target exact. */
    double origin = data->classes ? 0 : booster->targets[0], sum = 0;
    for (size_t i = 0; i < booster->rows; i++) {
        double ideal =
            data->classes ? dataset_ideal(data, booster->task->rows.index[i], output) : booster->targets[i];
        sum += booster->weights[i] * (ideal - origin);
    }
    double mean = origin + sum / (double)booster->rows;
    if (!data->classes)
        return mean;
    return log(MAX(mean, ABSENT_CLASS_SHARE)) -
           (data->classes == 2 ? log(MAX(1 - mean, ABSENT_CLASS_SHARE)) : 0);
}

typedef struct {
    double gradient, curvature;
} Magnitudes;

/* Fills the derivatives of the loss, and adds up their magnitudes. */
VECTORISED static Magnitudes find_derivatives(const Booster *booster, size_t output) {
    size_t rows = booster->rows, classes = booster->task->data->classes;
    const double *fitted = (classes ? booster->probabilities : booster->scores) + output * rows;
    const double *targets = booster->targets, *weights = booster->weights;
    float *gradients = booster->gradients, *curvatures = booster->curvatures;
    /* One of K scores is redundant, so Friedman shortens the step by (K - 1) / K. */
    double stretch = classes > 2 ? (double)classes / (double)(classes - 1) : 1;
    double label = classes > 2 ? (double)output : 1, gradient_sum = 0, curvature_sum = 0;
    bool regression = classes == 0;
#pragma omp simd reduction(+ : gradient_sum, curvature_sum)
    for (size_t i = 0; i < rows; i++) {
        double target = targets[i], ideal = regression ? target : target == label ? 1 : 0;
        double gradient = weights[i] * (fitted[i] - ideal);
        double curvature = weights[i] * (regression ? 1 : stretch * fitted[i] * (1 - fitted[i]));
        gradients[i] = (float)gradient;
        curvatures[i] = (float)curvature;
        gradient_sum += fabs(gradient);
        curvature_sum += curvature;
    }
    return (Magnitudes){gradient_sum, curvature_sum};
}

/* The power of two that brings `sum` just under 2^30, which leaves room for rounding every row. */
static double fixed_point_scale(double sum) {
    int exponent = 0;
    frexp(MAX(sum, 1e-25), &exponent);
    return ldexp(1, 30 - exponent);
}

VECTORISED static void round_derivatives(const Booster *booster, Magnitudes scale) {
    const float *gradients = booster->gradients, *curvatures = booster->curvatures;
    float gradient_scale = (float)scale.gradient, curvature_scale = (float)scale.curvature;
    Sums *sums = booster->grower.sums;
    for (size_t i = 0, rows = booster->rows; i < rows; i++)
        sums[i] = sums_pack((int32_t)(gradients[i] * gradient_scale + copysignf(0.5F, gradients[i])),
                            (int32_t)(curvatures[i] * curvature_scale + 0.5F));
}

static void draw_columns(Booster *booster, size_t column_count, size_t tree) {
    const BoostTable *table = booster->grower.table;
    bool all = booster->options[BOOST_COLUMNS] >= 1;
    memset(booster->grower.lanes, all ? UINT8_MAX : 0, table->group_count);
    if (all)
        return;
    Random random = random_stream(booster->task->key, tree);
    random_shuffle(&random, booster->columns, column_count);
    size_t drawn = (size_t)MAX(1, round(booster->options[BOOST_COLUMNS] * (double)column_count));
    for (size_t i = 0; i < MIN(drawn, column_count); i++) {
        const ColumnGroup *group = group_of(table, booster->columns[i]);
        booster->grower.lanes[group - table->groups] |=
            (uint8_t)(1U << (booster->columns[i] - group->first_column));
    }
}

static double leaf_value(const Booster *booster, Sums total, Magnitudes scale) {
    double curvature = sums_curvature(total) / scale.curvature + booster->options[BOOST_L2];
    double step = -booster->options[BOOST_RATE] * sums_gradient(total) / scale.gradient / curvature;
    return booster->task->data->classes ? CLAMP(step, -LONGEST_LOG_ODDS_STEP, LONGEST_LOG_ODDS_STEP) : step;
}

/* Leaves `tree` empty when there is no split. Test arena->failed afterwards. */
static void add_tree(Booster *booster, size_t output, BoostTree *tree, Arena *arena) {
    BoostGrower *grower = &booster->grower;
    Magnitudes sum = find_derivatives(booster, output);
    Magnitudes scale = {fixed_point_scale(sum.gradient), fixed_point_scale(sum.curvature)};
    round_derivatives(booster, scale);
    grower->least_curvature = LEAST_CURVATURE * scale.curvature;
    grower->l2 = MIN(booster->options[BOOST_L2] * scale.curvature, 1e18); /* its square fits a float */
    boost_grow(grower);
    *tree = (BoostTree){0};
    double *values = grower->leaf_count > 1 ? ARENA_NEW(arena, double, grower->leaf_count) : NULL;
    if (!values)
        return;
    double *scores = booster->scores + output * booster->rows;
    for (size_t index = 0; index < grower->leaf_count; index++) {
        const BoostLeaf *leaf = &grower->leaves[index];
        double value = values[index] = leaf_value(booster, leaf->total, scale);
        for (size_t i = 0; i < leaf->count; i++)
            scores[leaf->rows[i]] += value;
    }
    *tree = (BoostTree){arena_copy(arena, grower->moves, grower->move_count, sizeof(Move)), values,
                        (uint32_t)grower->move_count, (uint32_t)grower->leaf_count};
}

static bool run_rounds(Booster *booster, size_t rounds, Boost *model, Arena *arena, fl_error *error) {
    for (bool changing = true; changing && model->rounds < rounds; model->rounds++) {
        if (booster->task->data->classes)
            boost_probabilities(booster->scores, booster->outputs, booster->rows, booster->probabilities,
                                booster->spare);
        changing = booster->options[BOOST_COLUMNS] < 1;
        for (size_t output = 0; output < booster->outputs; output++) {
            size_t tree = model->rounds * booster->outputs + output;
            draw_columns(booster, model->column_count, tree);
            add_tree(booster, output, &model->trees[tree], arena);
            changing |= model->trees[tree].leaf_count > 0;
            if (arena->failed)
                return fail_memory(error);
            if (!worker_continue(booster->task->worker, error))
                return false;
        }
    }
    return true;
}

static bool start_booster(Booster *booster, const FitTask *task, const BoostTable *table, Boost *model,
                          Arena *scratch, fl_error *error) {
    size_t rows = task->rows.count, outputs = dataset_outputs(task->data);
    const double *options = task->rungs[0].value;
    *booster = (Booster){
        .task = task,
        .options = options,
        .rows = rows,
        .outputs = outputs,
        .targets = scaled_targets(task, model->exponent, scratch),
        .weights = unit_weights(task, scratch),
        .scores = ARENA_NEW(scratch, double, outputs *rows),
        .probabilities = ARENA_NEW(scratch, double, task->data->classes ? outputs *rows : 0),
        .spare = ARENA_NEW(scratch, double, 2 * rows),
        .gradients = ARENA_NEW(scratch, float, rows),
        .curvatures = ARENA_NEW(scratch, float, rows),
        .columns = ARENA_NEW(scratch, uint32_t, model->column_count),
        .grower = boost_grower(table, (size_t)options[BOOST_LEAVES], (size_t)options[BOOST_LEAF], scratch)};
    if (scratch->failed)
        return fail_memory(error);
    for (uint32_t column = 0; column < model->column_count; column++)
        booster->columns[column] = column;

    for (size_t output = 0; output < outputs; output++) {
        model->start[output] = starting_score(booster, output);
        for (size_t i = 0; i < rows; i++)
            booster->scores[output * rows + i] = model->start[output];
    }
    return true;
}

const void *boost_fit(const FitTask *task, Arena *arena, Unsettled *unsettled G_GNUC_UNUSED,
                      fl_error *error) {
    size_t outputs = dataset_outputs(task->data);
    size_t rounds = (size_t)task->rungs[task->rung_count - 1].value[BOOST_ROUNDS];
    Boost *model = ARENA_NEW(arena, Boost, 1);
    Boost empty = {.outputs = outputs,
                   .start = ARENA_NEW(arena, double, outputs),
                   .exponent = target_exponent(task),
                   .trees = ARENA_NEW(arena, BoostTree, rounds * outputs),
                   .rung_rounds = ARENA_NEW(arena, size_t, task->rung_count),
                   .rung_count = task->rung_count};
    if (arena->failed) {
        fail_memory(error);
        return NULL;
    }
    *model = empty;
    g_auto(Arena) scratch = {0};
    BoostTable table;
    Booster booster;
    if (!boost_table_build(task, model, arena, &table, &scratch, error) ||
        !start_booster(&booster, task, &table, model, &scratch, error) ||
        !run_rounds(&booster, rounds, model, arena, error))
        return NULL;
    for (size_t rung = 0; rung < task->rung_count; rung++)
        model->rung_rounds[rung] = MIN((size_t)task->rungs[rung].value[BOOST_ROUNDS], model->rounds);
    return model;
}
