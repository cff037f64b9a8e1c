/* The twin boosts in double precision, without bins or histograms, by trying every cut on the rows. */
#include <criterion/criterion.h>
#include <math.h>

#include "base/random.h"
#include "family/registry.h"
#include "family/trees/boost.h"
#include "support/sample.h"

enum { ROWS = 360, VALUES = 7, MOST_OUTPUTS = 3 };

typedef struct {
    const Dataset *data;
    const double *option;
    double gradient[ROWS], curvature[ROWS];
    size_t leaf[ROWS];
} Twin;

typedef struct {
    double gradient, curvature, rows;
} Total;

/* `right` has a bit for each value, and then one for missing cells. */
typedef struct {
    double gain;
    size_t leaf, feature;
    unsigned right;
} Choice;

static unsigned value_of(const Twin *twin, size_t feature, size_t row) {
    double value = twin->data->features[feature].values[row];
    return isnan(value) ? VALUES : (unsigned)value;
}

static Total total_of(const Twin *twin, size_t leaf, size_t feature, unsigned values) {
    Total total = {0};
    for (size_t row = 0; row < ROWS; row++)
        if (twin->leaf[row] == leaf && values >> value_of(twin, feature, row) & 1)
            total = (Total){total.gradient + twin->gradient[row], total.curvature + twin->curvature[row],
                            total.rows + 1};
    return total;
}

static double worth(const Twin *twin, Total total) {
    return total.gradient * total.gradient / (total.curvature + twin->option[BOOST_L2]);
}

static void try_choice(const Twin *twin, Total whole, Choice choice, Choice *best) {
    Total right = total_of(twin, choice.leaf, choice.feature, choice.right);
    Total left = {whole.gradient - right.gradient, whole.curvature - right.curvature, 0};
    double least = (twin->option[BOOST_LEAF] - 0.5) * whole.curvature / whole.rows;
    choice.gain = worth(twin, left) + worth(twin, right) - worth(twin, whole);
    if (MIN(left.curvature, right.curvature) >= least && choice.gain > best->gain)
        *best = choice;
}

static void try_feature(const Twin *twin, size_t leaf, size_t feature, Choice *best) {
    Total whole = total_of(twin, leaf, feature, ~0U);
    double key[VALUES + 1], row = whole.curvature / whole.rows; /* NaN for a value that has no place */
    for (unsigned value = 0; value <= VALUES; value++) {
        Total own = total_of(twin, leaf, feature, 1U << value);
        if (twin->data->features[feature].levels)
            key[value] = own.curvature >= 9.5 * row ? own.gradient / (own.curvature + 10 * row) : NAN;
        else
            key[value] = value < VALUES ? (double)value : NAN;
    }
    for (unsigned first = 0; first <= VALUES && whole.rows >= 2 * twin->option[BOOST_LEAF]; first++) {
        unsigned right = 0, placeless = 0;
        for (unsigned value = 0; value <= VALUES; value++) {
            right |= (unsigned)(key[value] >= key[first]) << value;
            placeless |= (unsigned)(isnan(key[value]) != 0) << value;
        }
        try_choice(twin, whole, (Choice){0, leaf, feature, right}, best);
        try_choice(twin, whole, (Choice){0, leaf, feature, right | placeless}, best);
    }
}

static void add_tree(Twin *twin, double *scores) {
    memset(twin->leaf, 0, sizeof twin->leaf);
    for (size_t leaves = 1; leaves < (size_t)twin->option[BOOST_LEAVES]; leaves++) {
        Choice best = {0};
        for (size_t leaf = 0; leaf < leaves; leaf++)
            for (size_t feature = 0; feature < twin->data->feature_count; feature++)
                try_feature(twin, leaf, feature, &best);
        for (size_t row = 0; row < ROWS; row++)
            if (twin->leaf[row] == best.leaf && best.right >> value_of(twin, best.feature, row) & 1)
                twin->leaf[row] = leaves;
    }
    for (size_t row = 0; row < ROWS; row++) {
        Total total = total_of(twin, twin->leaf[row], 0, ~0U);
        scores[row] -= twin->option[BOOST_RATE] * total.gradient / (total.curvature + twin->option[BOOST_L2]);
    }
}

static void apply_link(size_t classes, double scores[][ROWS], double fitted[][ROWS]) {
    for (size_t row = 0; row < ROWS; row++) {
        double sum = classes == 2;
        for (size_t output = 0; output < (classes > 2 ? classes : 1); output++)
            sum += exp(scores[output][row]);
        for (size_t output = 0; output < (classes > 2 ? classes : 1); output++)
            fitted[output][row] = classes ? exp(scores[output][row]) / sum : scores[output][row];
    }
}

static void twin_fit(const Dataset *data, const double *option, double fitted[][ROWS]) {
    double scores[MOST_OUTPUTS][ROWS], weight = 0, classes = (double)data->classes;
    Twin twin = {.data = data, .option = option};
    for (size_t row = 0; row < ROWS; row++)
        weight += data->weights[row] / ROWS;
    for (size_t output = 0; output < dataset_outputs(data); output++) {
        double mean = 0;
        for (size_t row = 0; row < ROWS; row++)
            mean += data->weights[row] / weight * dataset_ideal(data, row, output) / ROWS;
        for (size_t row = 0; row < ROWS; row++)
            scores[output][row] = classes == 0 ? mean : log(classes == 2 ? mean / (1 - mean) : mean);
    }
    apply_link(data->classes, scores, fitted);
    for (size_t round = 0; round < (size_t)option[BOOST_ROUNDS]; round++) {
        for (size_t output = 0; output < dataset_outputs(data); output++) {
            for (size_t row = 0; row < ROWS; row++) {
                double p = fitted[output][row], own = data->weights[row] / weight;
                twin.gradient[row] = own * (p - dataset_ideal(data, row, output));
                twin.curvature[row] =
                    own * (classes == 0 ? 1 : p * (1 - p) * (classes > 2 ? classes / (classes - 1) : 1));
            }
            add_tree(&twin, scores[output]);
        }
        apply_link(data->classes, scores, fitted);
    }
}

Test(boost, matches_its_twin) {
    for (size_t trial = 0; trial < 6; trial++) {
        g_auto(Arena) arena = {0};
        Dataset data = sample_dataset((SampleShape){.seed = trial,
                                                    .rows = ROWS,
                                                    .categories = trial < 3 ? 11 : 4,
                                                    .levels = VALUES,
                                                    .classes = trial % 3 ? trial % 3 + 1 : 0,
                                                    .missing = 0.1,
                                                    .weighted = true},
                                      &arena);
        for (size_t feature = 0; feature < data.feature_count; feature++) /* levels serve as whole numbers */
            if (feature != 1 && feature != 3)
                ((Feature *)data.features)[feature].levels = NULL;
        for (size_t row = 0; row < ROWS; row++) /* so that no two cuts tie */
            ((double *)data.weights)[row] += sin((double)row) / 2;
        Rung rung = {{3, 6, 0.3, 12, trial < 3 ? 0 : 4, 1}};
        FitTask task = sample_task(&data, sample_rows(0, ROWS, &arena), &rung, 1, &arena);
        const double *out = sample_predictions(&boost_family, &task, task.rows, &arena);
        double expected[MOST_OUTPUTS][ROWS], difference = 0;
        twin_fit(&data, rung.value, expected);
        for (size_t i = 0; i < dataset_outputs(&data) * ROWS; i++)
            difference += fabs(out[i] - expected[i / ROWS][i % ROWS]) / ROWS;
        cr_assert_lt(difference, 1e-6, "trial %zu differs by %g", trial, difference);
    }
}

/* Over the first 2,000 rows, or all of them if fewer. */
static double worst_training_error(const Dataset *data, Rung rung, Arena *arena) {
    FitTask task = sample_task(data, sample_rows(0, data->rows, arena), &rung, 1, arena);
    Rows scored = {task.rows.index, MIN(data->rows, 2000)};
    const double *out = sample_predictions(&boost_family, &task, scored, arena);
    double worst = 0;
    for (size_t row = 0; row < scored.count; row++)
        worst = fmax(worst, fabs(out[row] - data->target[row]));
    return worst;
}

Test(boost, learns_more_levels_than_a_byte_holds) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = 7200, .categories = 1, .levels = 600}, &arena);
    for (size_t row = 0; row < data.rows; row++) {
        ((double *)data.features[0].values)[row] = (double)(row % 600);
        ((double *)data.target)[row] = (double)(key_mix(1, row % 600) % 2);
    }
    cr_assert_lt(worst_training_error(&data, (Rung){{20, 8, 0.5, 10, 0, 1}}, &arena), 1e-3);
}

Test(boost, uses_every_bin_and_sends_missing_cells_either_way) {
    for (int missing_target = 0; missing_target < 2; missing_target++) {
        g_auto(Arena) arena = {0};
        Dataset data = sample_dataset((SampleShape){.rows = 1024, .numbers = 1}, &arena);
        for (size_t row = 0; row < data.rows; row++) {
            ((double *)data.features[0].values)[row] = row % 256 ? (double)(row % 256) : NAN;
            ((double *)data.target)[row] = row % 256 ? row % 256 == 255 : missing_target;
        }
        cr_assert_lt(worst_training_error(&data, (Rung){{1, 2, 1, 3, 0, 1}}, &arena), 1e-5);
    }
}

/* Fixed-point gradients must be rescaled as they shrink. */
Test(boost, keeps_gaining_on_separable_classes) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = 2000, .categories = 2, .classes = 2}, &arena);
    for (size_t row = 0; row < data.rows; row++)
        ((double *)data.target)[row] = data.features[0].values[row] > data.features[1].values[row];
    cr_assert_lt(worst_training_error(&data, sample_rung(&boost_family, 100), &arena), 4e-5);
}

Test(boost, a_share_of_the_columns_limits_each_tree) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = 300, .numbers = 9, .categories = 1}, &arena);
    Rung rung = {{30, 31, 0.1, 5, 0, 0.2}};
    FitTask task = sample_task(&data, sample_rows(0, data.rows, &arena), &rung, 1, &arena);
    fl_error error;
    const Boost *model = boost_family.fit(&task, &arena, &(Unsettled){{0}}, &error);
    unsigned ever_used = 0;
    for (const BoostTree *tree = model->trees; tree < model->trees + 30; tree++) {
        unsigned used = 0;
        for (size_t move = 0; move < tree->move_count; move++)
            used |= 1U << tree->moves[move].column;
        cr_assert_leq(__builtin_popcount(used), 2);
        ever_used |= used;
    }
    cr_assert_eq(__builtin_popcount(ever_used), 10);
}

Test(boost, can_cut_at_zero_whatever_the_bins) {
    g_auto(Arena) arena = {0};
    const double values[] = {-9, -8, -7, -6, 1, 2, 3, 4, -0.01, 0.01}, target[] = {0, 0, 0, 0, 1, 1, 1, 1};
    Dataset data = {10, &(Feature){.values = values}, 1, target, NULL, 0};
    Rung rung = {{1, 2, 1, 3, 0, 1}};
    FitTask task = sample_task(&data, sample_rows(0, 8, &arena), &rung, 1, &arena);
    const double *out = sample_predictions(&boost_family, &task, sample_rows(8, 2, &arena), &arena);
    cr_assert(out[0] == 0 && out[1] == 1);
}
