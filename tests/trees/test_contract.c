/* What family.h promises, for trees, neighbours, forests and boosting alike. */
#include <criterion/criterion.h>
#include <float.h>
#include <math.h>

#include "base/random.h"
#include "base/record.h"
#include "family/registry.h"
#include "family/trees/cart.h"
#include "support/sample.h"

enum { RUNGS = 3 };

typedef struct {
    const Family *family;
    double rungs[RUNGS];
} Subject;

static const Subject SUBJECTS[] = {{&tree_family, {1, 3, INFINITY}},
                                   {&knn_family, {9, 4, 1}},
                                   {&forest_family, {1, 3, INFINITY}},
                                   {&boost_family, {1, 3, 8}}};

static const SampleShape SHAPES[] = {
    {.seed = 1, .rows = 420, .numbers = 3, .categories = 2, .levels = 7, .missing = 0.1, .weighted = true},
    {.seed = 2, .rows = 200, .numbers = 9, .categories = 1, .levels = 70, .classes = 2},
    {.seed = 3, .rows = 300, .numbers = 2, .categories = 1, .classes = 5, .missing = 0.05}};

static Rung *rungs_of(const Subject *subject, Arena *arena) {
    Rung *rungs = ARENA_NEW(arena, Rung, RUNGS);
    for (size_t rung = 0; rung < RUNGS; rung++) {
        rungs[rung] = sample_rung(subject->family, subject->rungs[rung]);
        if (subject->family == &forest_family)
            rungs[rung].value[FOREST_TREES] = 5;
    }
    return rungs;
}

typedef struct {
    const Family *family;
    Dataset data;
    FitTask task;  /* on all but the first 40 rows */
    Rows scored;   /* all but the first 10 */
    size_t values; /* that one rung predicts */
    Arena arena;
} Case;

static void for_each_case(void (*check)(Case *)) {
    for (size_t subject = 0; subject < G_N_ELEMENTS(SUBJECTS); subject++)
        for (size_t shape = 0; shape < G_N_ELEMENTS(SHAPES); shape++) {
            Case one = {.family = SUBJECTS[subject].family};
            one.data = sample_dataset(SHAPES[shape], &one.arena);
            one.task = sample_task(&one.data, sample_rows(40, one.data.rows - 40, &one.arena),
                                   rungs_of(&SUBJECTS[subject], &one.arena), RUNGS, &one.arena);
            one.scored = sample_rows(10, one.data.rows - 10, &one.arena);
            one.values = dataset_outputs(&one.data) * one.scored.count;
            check(&one);
            arena_clear(&one.arena);
        }
}

static double *predictions(Case *one) {
    return sample_predictions(one->family, &one->task, one->scored, &one->arena);
}

static void assert_same(const Case *one, const double *left, const double *right, size_t rungs) {
    cr_assert(memcmp(left, right, rungs * one->values * sizeof *left) == 0, "%s with %zu classes",
              one->family->name, one->data.classes);
}

/* The new level sorts first, and so renumbers all the others. */
static void add_first_level(Feature *feature, size_t rows, Arena *arena) {
    const char **levels = ARENA_NEW(arena, const char *, feature->level_count + 1);
    levels[0] = "a new level";
    memcpy(levels + 1, feature->levels, feature->level_count++ * sizeof *levels);
    feature->levels = levels;
    for (size_t row = 0; row < rows; row++)
        ((double *)feature->values)[row]++;
}

static void check_outside_rows(Case *one) {
    const double *before = predictions(one);
    for (size_t index = 0; index < one->data.feature_count; index++) {
        Feature *feature = (Feature *)&one->data.features[index];
        if (feature->levels)
            add_first_level(feature, one->data.rows, &one->arena);
        for (size_t row = 0; row < 10; row++)
            ((double *)feature->values)[row] = row % 2 ? NAN : feature->levels ? 0 : 1e6;
    }
    *(double *)one->data.target = one->data.classes ? 0 : 1e6;
    assert_same(one, before, predictions(one), RUNGS);
    fl_error error;
    if (one->family->share)
        cr_assert(one->family->share(&one->data, NULL, 0, &(Crew){.threads = 2}, &one->arena,
                                     &one->task.shared, &error));
    assert_same(one, before, predictions(one), RUNGS);
}

Test(tree_models, rows_outside_the_fit_change_nothing) {
    for_each_case(check_outside_rows);
}

static void check_units(Case *one) {
    if (one->data.classes)
        return;
    double *expected = predictions(one);
    static const int POWERS[] = {-13, 1000, -1900};
    for (size_t step = 0; step < G_N_ELEMENTS(POWERS); step++) {
        for (size_t row = 0; row < one->data.rows; row++)
            ((double *)one->data.target)[row] = ldexp(one->data.target[row], POWERS[step]);
        for (size_t i = 0; i < RUNGS * one->values; i++)
            expected[i] = ldexp(expected[i], POWERS[step]);
        assert_same(one, expected, predictions(one), RUNGS);
    }
}

Test(tree_models, a_power_of_two_in_the_target_scales_predictions_exactly) {
    for_each_case(check_units);
}

static void check_single_rungs(Case *one) {
    const double *together = predictions(one);
    one->task.rung_count = 1;
    for (size_t rung = 0; rung < RUNGS; rung++, one->task.rungs++) {
        const double *alone = predictions(one);
        double furthest = 0;
        for (size_t i = 0; i < one->values; i++)
            furthest += fabs(alone[i] - together[rung * one->values + i]);
        cr_assert_leq(furthest, 1e-11, "%s", one->family->name);
    }
}

Test(tree_models, a_rung_is_the_same_alone_as_in_a_ladder) {
    for_each_case(check_single_rungs);
}

static GVariant *saved_rung(Case *one, size_t rung) {
    FitTask task = one->task;
    task.rungs += rung;
    task.rung_count = 1;
    fl_error error;
    GVariantDict record;
    g_variant_dict_init(&record, NULL);
    one->family->save(one->family->fit(&task, &one->arena, &(Unsettled){{0}}, &error), &record);
    return g_variant_ref_sink(g_variant_dict_end(&record));
}

static double *loaded_predictions(Case *one, GVariant *record, Arena *arena) {
    const void *model = one->family->load(record, &one->data, arena);
    if (!model)
        return NULL;
    fl_error error;
    double *out = ARENA_NEW(arena, double, one->values);
    cr_assert(one->family->predict(model, &one->data, one->scored, out, &error));
    return out;
}

static void check_round_trip(Case *one) {
    one->task.rung_count = 1;
    for (size_t rung = 0; rung < RUNGS; rung++, one->task.rungs++) {
        g_autoptr(GVariant) record = saved_rung(one, 0);
        const double *loaded = loaded_predictions(one, record, &one->arena);
        cr_assert_not_null(loaded, "%s", one->family->name);
        assert_same(one, predictions(one), loaded, 1);
    }
}

Test(tree_models, a_loaded_model_predicts_the_same) {
    for_each_case(check_round_trip);
}

static void check_damage(Case *one) {
    g_autoptr(GVariant) record = saved_rung(one, 1);
    size_t size = g_variant_get_size(record), refused = 0, wild = 0;
    Random random = random_stream(size, 0);
    one->scored.count = 20;
    for (size_t trial = 0; trial < 250; trial++) {
        g_auto(Arena) arena = {0};
        uint8_t *bytes = arena_copy(&arena, g_variant_get_data(record), size, 1);
        for (size_t hit = 0; hit <= trial % 4; hit++)
            bytes[random_below(&random, (uint32_t)size)] = (uint8_t)random_bits(&random);
        g_autoptr(GVariant) damaged = g_variant_ref_sink(g_variant_new_from_data(
            G_VARIANT_TYPE_VARDICT, bytes, trial % 50 ? size : size / 2, false, NULL, NULL));
        const double *out = loaded_predictions(one, damaged, &arena);
        refused += !out;
        for (size_t i = 0; out && i < dataset_outputs(&one->data) * one->scored.count; i++)
            wild += one->data.classes ? !(out[i] >= 0 && out[i] <= 1) : !isfinite(out[i]);
    }
    cr_assert_gt(refused, 0);
    cr_assert_eq(wild, 0, "%s", one->family->name);
    one->data.feature_count = 0;
    cr_assert_null(one->family->load(record, &one->data, &one->arena), "%s", one->family->name);
}

Test(tree_models, a_damaged_record_is_refused_or_harmless) {
    for_each_case(check_damage);
}

/* Every rung must predict finite numbers, or shares that add up to 1. */
static void assert_sane(const Dataset *data, size_t fit_rows, Arena *arena) {
    size_t outputs = dataset_outputs(data);
    Rows scored = sample_rows(0, MIN(data->rows, 100), arena);
    for (size_t subject = 0; subject < G_N_ELEMENTS(SUBJECTS); subject++) {
        const Family *family = SUBJECTS[subject].family;
        FitTask task = sample_task(data, sample_rows(0, fit_rows, arena),
                                   rungs_of(&SUBJECTS[subject], arena) + RUNGS - 1, 1, arena);
        const double *out = sample_predictions(family, &task, scored, arena);
        for (size_t row = 0; row < scored.count; row++) {
            double sum = 0;
            for (size_t output = 0; output < outputs; output++)
                sum += out[output * scored.count + row];
            cr_assert(outputs > 1     ? fabs(sum - 1) < 1e-12
                      : data->classes ? sum >= 0 && sum <= 1
                                      : isfinite(sum),
                      "%s", family->name);
        }
        FitSize size = {data, sample_rows(0, data->rows, arena), fit_rows, scored.count};
        double values[LADDER_STEP_RUNGS], cost = family->cost(&size, task.rungs, 1);
        cr_assert(cost > 0 && isfinite(cost) && family->ladder(&size, task.rungs, values) > 0, "%s",
                  family->name);
    }
}

Test(tree_models, odd_shapes_get_sane_answers) {
    static const SampleShape ODD[] = {
        {.rows = 5, .numbers = 2, .categories = 1, .classes = 3},
        {.rows = 60},
        {.rows = 90, .numbers = 2, .categories = 2, .missing = 1, .classes = 2},
        {.rows = 60, .numbers = 700},
        {.rows = 300, .numbers = 3, .categories = 1, .classes = 50},
        {.rows = 900, .numbers = 1, .categories = 1, .levels = 100000, .classes = 3}};
    for (size_t shape = 0; shape < G_N_ELEMENTS(ODD); shape++) {
        g_auto(Arena) arena = {0};
        Dataset data = sample_dataset(ODD[shape], &arena);
        assert_sane(&data, 1, &arena);
        assert_sane(&data, data.rows - 3, &arena);
    }
}

Test(tree_models, extreme_numbers_get_sane_answers) {
    static const double EXTREMES[] = {DBL_MAX, -DBL_MAX, 1e300, 1e-300, DBL_TRUE_MIN, 0, -0.0, 1};
    for (size_t classes = 0; classes < 4; classes += classes ? 1 : 2) {
        g_auto(Arena) arena = {0};
        Dataset data = sample_dataset(
            (SampleShape){.rows = 200, .numbers = 3, .classes = classes, .weighted = true}, &arena);
        Random random = random_stream(4, classes);
        for (size_t row = 0; row < data.rows; row++) {
            ((double *)data.features[0].values)[row] = EXTREMES[random_below(&random, 8)];
            ((double *)data.features[1].values)[row] *= 1e-300;
            ((double *)data.weights)[row] = row % 3 ? 1e-150 : row % 2 ? 1 : 1e150;
            if (!classes)
                ((double *)data.target)[row] = EXTREMES[random_below(&random, 8)];
        }
        assert_sane(&data, 150, &arena);
    }
}

static void check_constant_target(Case *one) {
    if (one->data.classes)
        return;
    for (size_t row = 0; row < one->data.rows; row++)
        ((double *)one->data.target)[row] = 0.1;
    const double *out = predictions(one);
    size_t inexact = 0;
    for (size_t i = 0; i < RUNGS * one->values; i++)
        inexact += out[i] != 0.1;
    cr_assert_eq(inexact, 0, "%s", one->family->name);
}

Test(tree_models, a_constant_target_is_predicted_exactly) {
    for_each_case(check_constant_target);
}

/* Extending again and again must come to an end, through values that rise in flexibility and stay in range.
 */
static void check_ladder(Case *one) {
    const ModelOption *option = one->family->options;
    FitSize size = {&one->data, one->task.rows, 5000, 100};
    for (int direction = -1; direction <= 1; direction += 2) {
        Rung edge = one->task.rungs[0];
        double values[LADDER_STEP_RUNGS];
        for (size_t count = one->family->ladder(&size, &edge, values), steps = 0; count > 0; steps++) {
            for (size_t i = 0; i < count; i++) {
                cr_assert(values[i] >= option->least &&
                          (values[i] <= option->most || values[i] == option->fallback) &&
                          values[i] == floor(values[i]));
                cr_assert(i == 0 || (values[i] - values[i - 1]) * option->flexibility > 0);
                cr_assert(steps == 0 || (values[i] - edge.value[0]) * option->flexibility * direction > 0);
            }
            cr_assert_lt(steps, 6);
            edge.value[0] = values[direction > 0 ? count - 1 : 0];
            count = one->family->extend ? one->family->extend(&size, &edge, direction > 0, values) : 0;
        }
    }
}

Test(tree_models, ladders_are_ordered_and_end) {
    for_each_case(check_ladder);
}
