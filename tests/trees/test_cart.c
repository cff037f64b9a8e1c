/* Ties between cuts are common in small nodes, so the twin does not grow a tree of its own. It audits each
 * node of the fitted one against every possible cut. */
#include <criterion/criterion.h>
#include <math.h>

#include "base/random.h"
#include "base/sort.h"
#include "family/registry.h"
#include "family/trees/cart.h"
#include "support/sample.h"

enum { MOST_ROWS = 400, MOST_OUTPUTS = 6 };

typedef struct {
    const Dataset *data;
    const Cart *model;
    const Node *nodes;
    const double *weights; /* by row */
    size_t leaf;
    double *predicted; /* [output][row]: each leaf adds its mean */
} Audit;

typedef struct {
    uint32_t row[MOST_ROWS];
    size_t count;
} Subset;

/* `levels` has a bit for each level that goes right. */
typedef struct {
    const Feature *feature;
    double threshold;
    unsigned levels;
    bool missing_right;
} Question;

static void divide(const Subset *rows, Question question, Subset sides[2]) {
    sides[0].count = sides[1].count = 0;
    for (size_t i = 0; i < rows->count; i++) {
        double value = question.feature->values[rows->row[i]];
        Subset *side = &sides[isnan(value)               ? question.missing_right
                              : question.feature->levels ? question.levels >> (unsigned)value & 1
                                                         : value > question.threshold];
        side->row[side->count++] = rows->row[i];
    }
}

/* Over indicators of the classes, this is Gini's index times the weight. */
static double squared_error(const Audit *audit, const Subset *rows, double *means) {
    double error = 0;
    for (size_t output = 0; output < dataset_outputs(audit->data); output++) {
        double weight = 0, sum = 0, squares = 0;
        for (size_t i = 0; i < rows->count; i++) {
            double ideal = dataset_ideal(audit->data, rows->row[i], output),
                   row_weight = audit->weights[rows->row[i]];
            weight += row_weight;
            sum += row_weight * ideal;
            squares += row_weight * ideal * ideal;
        }
        means[output] = sum / weight;
        error += squares - sum * sum / weight;
    }
    return error;
}

static double error_after(const Audit *audit, const Subset *rows, Question question) {
    Subset sides[2];
    double means[MOST_OUTPUTS];
    divide(rows, question, sides);
    if (MIN(sides[0].count, sides[1].count) < audit->leaf)
        return INFINITY;
    return squared_error(audit, &sides[0], means) + squared_error(audit, &sides[1], means);
}

static double least_error(const Audit *audit, const Subset *rows) {
    double least = INFINITY;
    for (size_t index = 0; index < audit->data->feature_count; index++) {
        const Feature *feature = &audit->data->features[index];
        for (unsigned i = 0; i < (feature->levels ? 1U << feature->level_count : rows->count); i++)
            for (int missing_right = 0; missing_right < 2; missing_right++) {
                Question question = {feature, feature->levels ? 0 : feature->values[rows->row[i]], i,
                                     missing_right};
                least = fmin(least, error_after(audit, rows, question));
            }
    }
    return least;
}

static Question question_of(const Audit *audit, const Node *node) {
    Question question = {&audit->data->features[node->feature], node->threshold, (unsigned)node->mask,
                         node->missing_right};
    question.levels ^= node->missing_right ? ~0U : 0;
    return question;
}

static void assert_midway(Question question, const Subset sides[2]) {
    double below = -INFINITY, above = INFINITY;
    for (size_t i = 0; i < sides[0].count; i++)
        below = fmax(below, question.feature->values[sides[0].row[i]]);
    for (size_t i = 0; i < sides[1].count; i++)
        above = fmin(above, question.feature->values[sides[1].row[i]]);
    cr_assert(question.feature->levels || question.threshold == (below + above) / 2);
}

static void audit_node(const Audit *audit, const Node *node, const Subset *rows) {
    double means[MOST_OUTPUTS], error = squared_error(audit, rows, means), least = least_error(audit, rows);
    if (!node->left) {
        cr_assert(error < 1e-9 || least == INFINITY);
        for (size_t output = 0; output < dataset_outputs(audit->data); output++)
            for (size_t i = 0; i < rows->count; i++)
                audit->predicted[output * audit->data->rows + rows->row[i]] += means[output];
        return;
    }
    Question question = question_of(audit, node);
    cr_assert(error > 1e-12 && fabs(error_after(audit, rows, question) - least) < 1e-8);
    Subset sides[2] = {0};
    divide(rows, question, sides);
    assert_midway(question, sides);
    audit_node(audit, &audit->nodes[node->left], &sides[0]);
    audit_node(audit, &audit->nodes[node->left + 1], &sides[1]);
}

/* Audits the first tree, and its predictions for the rows that have weight. */
static void audit_fit(const Family *family, const FitTask *task, const double *weights, Arena *arena) {
    const Dataset *data = task->data;
    fl_error error;
    const Cart *model = family->fit(task, arena, &(Unsettled){{0}}, &error);
    size_t values = dataset_outputs(data) * data->rows;
    Audit audit = {data,
                   model,
                   model->trees[0],
                   weights,
                   (size_t)task->rungs->value[CART_LEAF],
                   ARENA_ZEROED(arena, double, values)};
    Subset rows = {0};
    for (uint32_t row = 0; row < data->rows; row++)
        if (weights[row] > 0)
            rows.row[rows.count++] = row;
    audit_node(&audit, audit.nodes, &rows);
    const double *out = sample_predictions(family, task, task->rows, arena);
    for (size_t i = 0; i < values; i++)
        cr_assert(weights[i % data->rows] == 0 || fabs(out[i] - audit.predicted[i]) < 1e-12);
}

Test(tree, every_cut_is_the_best_possible) {
    static const struct {
        SampleShape shape;
        double leaf;
    } CASES[] = {{{.seed = 1, .rows = 340, .numbers = 3, .categories = 2, .missing = 0.1}, 1},
                 {{.seed = 2, .rows = 300, .numbers = 3, .categories = 1, .levels = 6, .classes = 2}, 1},
                 {{.seed = 3, .rows = 330, .numbers = 3, .classes = 6, .missing = 0.1}, 1},
                 {{.seed = 4, .rows = 200, .numbers = 3, .classes = 4}, 3},
                 {{.seed = 5, .rows = 300, .numbers = 3, .missing = 0.1}, 7}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_auto(Arena) arena = {0};
        SampleShape shape = CASES[i].shape;
        shape.weighted = true;
        Dataset data = sample_dataset(shape, &arena);
        for (size_t row = 0; row < data.rows; row++) /* a column of few values takes another route */
            ((double *)data.features[1].values)[row] = round(data.features[1].values[row]);
        Rung rung = {{DEEPEST, CASES[i].leaf}};
        FitTask task = sample_task(&data, sample_rows(0, data.rows, &arena), &rung, 1, &arena);
        audit_fit(&tree_family, &task, data.weights, &arena);
    }
}

Test(forest, a_tree_is_the_best_for_its_bootstrap) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset(
        (SampleShape){.seed = 6, .rows = 250, .numbers = 3, .missing = 0.1, .weighted = true}, &arena);
    Rung rung = {{[CART_DEPTH] = DEEPEST, [CART_LEAF] = 2, [FOREST_TREES] = 1, [FOREST_COLUMNS] = 1}};
    FitTask task = sample_task(&data, sample_rows(0, data.rows, &arena), &rung, 1, &arena);
    task.key = 77;
    double weights[250] = {0};
    Random random = random_stream(task.key, 0);
    for (size_t draw = 0; draw < 250; draw++) {
        uint32_t row = random_below(&random, 250);
        weights[row] += data.weights[row];
    }
    audit_fit(&forest_family, &task, weights, &arena);
}

/* Fits on the first half of the rows, and returns the squared error on the second. */
static double held_out_error(const Family *family, const Dataset *data, Rung rung, Arena *arena) {
    size_t half = data->rows / 2;
    FitTask task = sample_task(data, sample_rows(0, half, arena), &rung, 1, arena);
    const double *out = sample_predictions(family, &task, sample_rows(half, half, arena), arena);
    double error = 0;
    for (size_t i = 0; i < half; i++)
        error += pow(out[i] - data->target[half + i], 2) / (double)half;
    return error;
}

Test(forest, beats_a_tree_and_is_not_misled_by_many_meaningless_levels) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.seed = 7, .rows = 1600, .numbers = 4}, &arena);
    Rung rung = {{DEEPEST, 1, 25}};
    double plain = held_out_error(&forest_family, &data, rung, &arena);
    cr_assert_lt(plain, 0.65 * held_out_error(&tree_family, &data, rung, &arena));
    Feature features[5];
    memcpy(features, data.features, 4 * sizeof *features);
    features[4] =
        sample_dataset((SampleShape){.seed = 8, .rows = 1600, .categories = 1, .levels = 300}, &arena)
            .features[0];
    data.features = features;
    data.feature_count++;
    cr_assert_lt(held_out_error(&forest_family, &data, rung, &arena), 1.1 * plain);
}

Test(forest, one_fit_serves_every_number_of_trees) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.seed = 9, .rows = 80, .numbers = 4, .classes = 3}, &arena);
    const Rung rungs[] = {{{2, 1, 3}}, {{2, 1, 7}}, {{5, 1, 3}}};
    FitTask task = sample_task(&data, sample_rows(0, 80, &arena), rungs, 3, &arena);
    const double *together = sample_predictions(&forest_family, &task, task.rows, &arena);
    for (task.rung_count = 1; task.rungs < rungs + 3; task.rungs++, together += 240)
        cr_assert_arr_eq(together, sample_predictions(&forest_family, &task, task.rows, &arena),
                         240 * sizeof(double));
}

Test(tree, what_it_never_saw_follows_the_majority) {
    static const char *const LEVELS[] = {"a", "b", "c"};
    const double values[] = {0, 1, 1, 1, 2, NAN}, target[] = {5, 9, 9, 9};
    for (int category = 0; category < 2; category++) {
        g_auto(Arena) arena = {0};
        Feature feature = {"x", values, category ? LEVELS : NULL, 3};
        Dataset data = {6, &feature, 1, target, NULL, 0};
        Rung rung = sample_rung(&tree_family, 1);
        FitTask task = sample_task(&data, sample_rows(0, 4, &arena), &rung, 1, &arena);
        cr_assert_arr_eq(sample_predictions(&tree_family, &task, sample_rows(0, 6, &arena), &arena),
                         ((double[]){5, 9, 9, 9, 9, 9}), 6 * sizeof(double));
    }
}

Test(tree, tells_any_number_of_levels_apart) {
    for (size_t levels = MASK_LEVELS; levels < 2000; levels *= 5) {
        g_auto(Arena) arena = {0};
        Dataset data = sample_dataset(
            (SampleShape){.rows = 2000, .categories = 1, .levels = levels + 1, .missing = 0.01}, &arena);
        for (size_t row = 0; row < data.rows; row++)
            ((double *)data.target)[row] = (double)(key_mix(sort_key(data.features[0].values[row]), 0) % 4);
        Rung rung = sample_rung(&tree_family, 3);
        FitTask task = sample_task(&data, sample_rows(0, data.rows, &arena), &rung, 1, &arena);
        cr_assert_arr_eq(sample_predictions(&tree_family, &task, task.rows, &arena), data.target,
                         2000 * sizeof(double));
    }
}
