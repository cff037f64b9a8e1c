/* Gradient boosting of histogram trees: its options, its ladder and its cost. */
#include "family/trees/boost.h"

#include <math.h>

#include "family/registry.h"

static const ModelOption OPTIONS[] = {
    [BOOST_ROUNDS] = {"rounds", "trees added one after another", NAN, 1, 100000, true, +1, true},
    [BOOST_LEAVES] = {"leaves", "the most leaves in a tree", 31, 2, BYTE_VALUES, true, +1, false},
    [BOOST_RATE] = {"rate", "the share of each tree's correction that is kept", 0.1, 1e-6, 1, false, +1,
                    false},
    [BOOST_LEAF] = {"leaf", "the fewest rows in a leaf", 20, 1, 1e9, true, -1, false},
    [BOOST_L2] = {"l2", "the penalty on squared leaf values", 0, 0, 1e9, false, -1, false},
    [BOOST_COLUMNS] = {"columns", "the share of the columns that a tree sees", 1, 1e-6, 1, false, +1, false},
};

/* Rounds times rate says how far a fit has gone. Past the last, more rounds are seldom worth their time. */
static const double DEFAULT_REACH = 10, FURTHEST_REACH = 300;

/* Round numbers, about 1.4 times apart, above `after` and up to about `until`. */
static size_t round_counts(double after, double until, double *values) {
    static const double STEPS[] = {1, 1.5, 2, 3, 5, 7};
    size_t count = 0;
    for (size_t decade = 1; decade <= (size_t)OPTIONS[BOOST_ROUNDS].most; decade *= 10)
        for (size_t step = 0; step < G_N_ELEMENTS(STEPS); step++) {
            double rounds = STEPS[step] * (double)decade;
            if (rounds == floor(rounds) && rounds > after &&
                rounds <= MIN(1.15 * until, OPTIONS[BOOST_ROUNDS].most))
                values[count++] = rounds;
        }
    return count;
}

static size_t boost_ladder(const FitSize *size G_GNUC_UNUSED, const Rung *base, double *values) {
    double last = MIN(DEFAULT_REACH / base->value[BOOST_RATE], 3000);
    return round_counts(last / 101, last, values);
}

static size_t boost_extend(const FitSize *size G_GNUC_UNUSED, const Rung *edge, bool more_flexible,
                           double *values) {
    double rounds = edge->value[BOOST_ROUNDS];
    if (!more_flexible)
        return round_counts(0, (rounds - 0.5) / 1.15, values);
    return round_counts(rounds, MIN(3 * rounds, FURTHEST_REACH / edge->value[BOOST_RATE]), values);
}

/* The constants are nanoseconds, fitted to timings of small, tall, wide and many-class tables. */
static double boost_cost(const FitSize *size, const Rung *rungs, size_t rung_count) {
    const double *option = rungs[rung_count - 1].value;
    const Dataset *data = size->data;
    double rows = (double)size->fit_rows, scored = (double)size->scored_rows, search = 0;
    double columns = 0, outputs = (double)dataset_outputs(data);
    for (size_t feature = 0; feature < data->feature_count; feature++) {
        Glance glance = glance_at(size, feature);
        if (glance.uncommon * rows < option[BOOST_LEAF])
            continue;
        double bins = MIN(glance.bins, rows / 3 + 1);
        search += data->features[feature].levels ? 30 + 6 * bins : 3 + 0.65 * bins;
        columns++;
    }
    double leaves = CLAMP(0.75 * rows / option[BOOST_LEAF], 1, option[BOOST_LEAVES]), depth = log2(leaves);
    double row =
        (data->classes ? 8 : 4) + 1.5 * depth + 0.4 * columns * option[BOOST_COLUMNS] * (1 + 0.35 * depth);
    double tree = rows * row + (leaves - 1) * (1.5 * search + 800) + scored * (0.6 + 0.04 * leaves);
    return (500 + 8 * rows) * (double)data->feature_count + 8 * scored * columns +
           option[BOOST_ROUNDS] * outputs * tree;
}

const Family boost_family = {
    .name = "boost",
    .help = "many small trees, each correcting those before it",
    .options = OPTIONS,
    .option_count = G_N_ELEMENTS(OPTIONS),
    .ladder = boost_ladder,
    .extend = boost_extend,
    .cost = boost_cost,
    .share = share_ranks,
    .fit = boost_fit,
    .predict = boost_predict,
    .save = boost_save,
    .load = boost_load,
};
