/* What all four linear families promise. */
#include <criterion/criterion.h>
#include <math.h>

#include "base/random.h"
#include "linear/support.h"

enum { RUNGS = 2 };

typedef struct {
    const Family *family;
    double values[RUNGS];
} Ladder;

static const Ladder LADDERS[] = {{&ridge_family, {1, 0.01}},
                                 {&lasso_family, {0.1, 0.01}},
                                 {&poly_family, {1, 2}},
                                 {&spline_family, {10, 1}}};
static const size_t CLASSES[] = {0, 2, 3};

static void for_every_kind(void (*check)(const Ladder *ladder, Dataset *data, Arena *arena),
                           SampleShape shape) {
    for (size_t ladder = 0; ladder < G_N_ELEMENTS(LADDERS); ladder++)
        for (size_t kind = 0; kind < G_N_ELEMENTS(CLASSES); kind++) {
            g_auto(Arena) arena = {0};
            shape.classes = CLASSES[kind];
            Dataset data = sample_dataset(shape, &arena);
            check(&LADDERS[ladder], &data, &arena);
        }
}

static const SampleShape MIXED = {
    .seed = 1, .rows = 300, .numbers = 2, .categories = 1, .missing = 0.1, .weighted = true};

static double *fit_and_predict(const Ladder *ladder, const Dataset *fitted, const Dataset *scored,
                               Arena *arena) {
    FitTask task = ladder_task(ladder->family, fitted, fitted->rows, ladder->values, RUNGS, arena);
    return predict_all(ladder->family, fit_settled(ladder->family, &task, arena), RUNGS, scored, arena);
}

static double *repeated(const double *values, const Dataset *data, size_t *count, Arena *arena) {
    double *copies = ARENA_NEW(arena, double, 3 * data->rows);
    *count = 0;
    for (size_t row = 0; row < data->rows; row++)
        for (size_t copy = 0; copy < (size_t)data->weights[row]; copy++)
            copies[(*count)++] = values[row];
    return copies;
}

static void check_copies(const Ladder *ladder, Dataset *data, Arena *arena) {
    Feature *features = arena_copy(arena, data->features, data->feature_count, sizeof(Feature));
    Dataset copies = {.features = features, .feature_count = data->feature_count, .classes = data->classes};
    copies.target = repeated(data->target, data, &copies.rows, arena);
    for (size_t feature = 0; feature < data->feature_count; feature++)
        features[feature].values = repeated(features[feature].values, data, &copies.rows, arena);
    double gap = largest_difference(fit_and_predict(ladder, data, data, arena),
                                    fit_and_predict(ladder, &copies, data, arena),
                                    RUNGS * dataset_outputs(data) * data->rows);
    cr_assert_lt(gap, data->classes ? 5e-3 : 1e-9, "%s, %zu classes: %g", ladder->family->name, data->classes,
                 gap);
}

Test(linear, a_weight_counts_as_copies_of_the_row) {
    for_every_kind(check_copies, MIXED);
}

static void check_alone(const Ladder *ladder, Dataset *data, Arena *arena) {
    size_t size = dataset_outputs(data) * data->rows;
    FitTask task = ladder_task(ladder->family, data, data->rows, ladder->values + 1, 1, arena);
    double gap = largest_difference(sample_predictions(ladder->family, &task, task.rows, arena),
                                    fit_and_predict(ladder, data, data, arena) + size, size);
    cr_assert_lt(gap, data->classes ? 5e-3 : 1e-9, "%s, %zu classes: %g", ladder->family->name, data->classes,
                 gap);
}

Test(linear, a_rung_does_not_depend_on_its_ladder) {
    for_every_kind(check_alone, MIXED);
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = 200, .numbers = 2, .classes = 2}, &arena);
    check_alone(&(Ladder){&poly_family, {3, 6}}, &data, &arena);
}

static GVariant *saved_rung(const Ladder *ladder, const Dataset *data, const void **model, Arena *arena) {
    FitTask task = ladder_task(ladder->family, data, data->rows / 2, ladder->values + 1, 1, arena);
    *model = fit_settled(ladder->family, &task, arena);
    g_auto(GVariantDict) dictionary = G_VARIANT_DICT_INIT(NULL);
    ladder->family->save(*model, &dictionary);
    return g_variant_ref_sink(g_variant_dict_end(&dictionary));
}

static void check_round_trip(const Ladder *ladder, Dataset *data, Arena *arena) {
    const void *model = NULL;
    g_autoptr(GVariant) record = saved_rung(ladder, data, &model, arena);
    const void *loaded = ladder->family->load(record, data, arena);
    cr_assert_not_null(loaded);
    cr_assert_eq(largest_difference(predict_all(ladder->family, model, 1, data, arena),
                                    predict_all(ladder->family, loaded, 1, data, arena),
                                    dataset_outputs(data) * data->rows),
                 0);
}

Test(linear, a_loaded_model_predicts_the_same) {
    for_every_kind(check_round_trip, MIXED);
    for_every_kind(check_round_trip, (SampleShape){.rows = 20});
}

static void assert_sound(const double *predictions, size_t count, const Dataset *data, const char *name) {
    size_t unsound = 0;
    for (size_t i = 0; i < count; i++)
        unsound += !isfinite(predictions[i]) || (data->classes && (predictions[i] < 0 || predictions[i] > 1));
    cr_assert_eq(unsound, 0, "%s, %zu rows, %zu features, %zu classes", name, data->rows, data->feature_count,
                 data->classes);
}

static void check_damage(const Ladder *ladder, Dataset *data, Arena *arena) {
    const void *model = NULL;
    g_autoptr(GVariant) record = saved_rung(ladder, data, &model, arena);
    size_t size = g_variant_get_size(record), refused = 0;
    Random random = random_stream(7, 0);
    for (size_t trial = 0; trial < 100; trial++) {
        uint8_t *bytes = arena_copy(arena, g_variant_get_data(record), size, 1);
        for (size_t flip = 0; flip < 4; flip++)
            bytes[random_below(&random, (uint32_t)size)] = (uint8_t)random_bits(&random);
        g_autoptr(GVariant) damaged = g_variant_ref_sink(
            g_variant_new_from_data(G_VARIANT_TYPE_VARDICT, bytes, size, false, NULL, NULL));
        const void *loaded = ladder->family->load(damaged, data, arena);
        refused += !loaded;
        if (loaded)
            assert_sound(predict_all(ladder->family, loaded, 1, data, arena),
                         dataset_outputs(data) * data->rows, data, ladder->family->name);
    }
    cr_assert_gt(refused, 0);
}

Test(linear, a_damaged_record_is_refused_or_safe) {
    SampleShape shape = {.rows = 80, .numbers = 2, .categories = 1, .missing = 0.1};
    for_every_kind(check_damage, shape);
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset(shape, &arena);
    check_damage(&(Ladder){&bayes_family, {1, 2}}, &data, &arena);
}

/* Fits on the first two of three parts, and predicts their rows. */
static double *predict_from_parts(const Ladder *ladder, const Dataset *data, Arena *arena) {
    size_t third = data->rows / 3;
    Rows parts[] = {sample_rows(0, third, arena), sample_rows(third, third, arena),
                    sample_rows(2 * third, third, arena)};
    FitTask task = ladder_task(ladder->family, data, 2 * third, ladder->values, RUNGS, arena);
    task.parts = 3;
    fl_error error;
    cr_assert(!ladder->family->share ||
              ladder->family->share(data, parts, 3, &(Crew){.threads = 1}, arena, &task.shared, &error));
    cr_assert_eq(task.shared != NULL, ladder->family->share && !data->classes);
    return sample_predictions(ladder->family, &task, parts[0], arena);
}

static void check_held_out(const Ladder *ladder, Dataset *data, Arena *arena) {
    size_t last = data->rows - 1, size = RUNGS * dataset_outputs(data) * (data->rows / 3);
    const double *before = predict_from_parts(ladder, data, arena);
    FitTask unshared = ladder_task(ladder->family, data, data->rows / 3 * 2, ladder->values, RUNGS, arena);
    cr_assert_lt(largest_difference(before,
                                    sample_predictions(ladder->family, &unshared,
                                                       sample_rows(0, data->rows / 3, arena), arena),
                                    size),
                 1e-11);
    static const char *const LEVELS[] = {"level000000", "level000001", "level000002", "level000003",
                                         "a new one"};
    Feature *category = (Feature *)&data->features[data->feature_count - 1];
    if (category->levels) {
        *category = (Feature){category->name, category->values, LEVELS, 5};
        cells_of(data, data->feature_count - 1)[last] = 4;
    }
    cells_of(data, 0)[last] = 1e6;
    ((double *)data->target)[last] = data->classes ? 0 : 1e6;
    cr_assert_arr_eq(predict_from_parts(ladder, data, arena), before, size * sizeof(double));
    cells_of(data, 1)[last] = NAN;
    cr_assert_arr_eq(predict_from_parts(ladder, data, arena), before, size * sizeof(double));
}

Test(linear, sharing_changes_nothing_and_held_out_rows_teach_nothing) {
    for_every_kind(check_held_out, (SampleShape){.rows = 3300, .numbers = 2});
    for_every_kind(check_held_out,
                   (SampleShape){.rows = 150, .numbers = 3, .categories = 1, .weighted = true});
    for_every_kind(check_held_out, (SampleShape){.rows = 150, .numbers = 3, .missing = 0.1});
}

static void check_units(const Ladder *ladder, Dataset *data, Arena *arena) {
    ((double *)data->weights)[0] = 0.5; /* so that the weights are not taken for counts */
    const double *before = fit_and_predict(ladder, data, data, arena), unit = data->classes ? 1 : 1e-200;
    double weight_unit = data->classes == 2 ? 1e300 : 1e-300;
    for (size_t row = 0; row < data->rows; row++) {
        cells_of(data, 0)[row] *= 1e300;
        cells_of(data, 1)[row] *= 1e-300;
        ((double *)data->weights)[row] *= weight_unit;
        ((double *)data->target)[row] *= unit;
    }
    Ladder scaled = *ladder;
    for (size_t rung = 0; ladder->family == &lasso_family && rung < RUNGS; rung++)
        scaled.values[rung] *= unit;
    double *after = fit_and_predict(&scaled, data, data, arena);
    size_t size = RUNGS * dataset_outputs(data) * data->rows;
    for (size_t i = 0; i < size; i++)
        after[i] /= unit;
    cr_assert_lt(largest_difference(before, after, size), data->classes ? 5e-3 : 1e-8, "%s",
                 ladder->family->name);
}

Test(linear, units_do_not_matter) {
    for_every_kind(check_units, MIXED);
}

/* Fits the default ladder on all rows but the last, which is wild, and returns predictions for every row. */
static double *run_default_ladder(const Ladder *ladder, const Dataset *data, Arena *arena) {
    const Family *family = ladder->family;
    double values[LADDER_STEP_RUNGS], more[LADDER_STEP_RUNGS];
    FitSize size = {data, sample_rows(0, data->rows - 1, arena), data->rows - 1, 1};
    Rung base = sample_rung(family, NAN);
    size_t count = family->ladder(&size, &base, values);
    FitTask task = ladder_task(family, data, size.fit_rows, values, count, arena);
    if (family->extend(&size, &task.rungs[count - 1], true, more))
        cr_assert_gt((more[0] - values[count - 1]) * family->options[0].flexibility, 0);
    cr_assert_gt(family->cost(&size, task.rungs, count), 0);
    if (data->feature_count && !data->features[0].levels)
        cells_of(data, 0)[data->rows - 1] = 1e308;
    fl_error error;
    const void *model = family->fit(&task, arena, ARENA_ZEROED(arena, Unsettled, count), &error);
    cr_assert_not_null(model, "%s", error.message);
    double *predictions = predict_all(family, model, count, data, arena);
    assert_sound(predictions, count * dataset_outputs(data) * data->rows, data, family->name);
    return predictions;
}

static void check_default_ladder(const Ladder *ladder, Dataset *data, Arena *arena) {
    run_default_ladder(ladder, data, arena);
}

Test(linear, odd_shapes_get_sound_answers) {
    const SampleShape shapes[] = {{.rows = 2, .numbers = 2, .categories = 1},
                                  {.rows = 4, .numbers = 1},
                                  {.rows = 60, .numbers = 1},
                                  {.rows = 20},
                                  {.rows = 20, .numbers = 2, .categories = 1, .missing = 1},
                                  {.rows = 12, .numbers = 210, .categories = 2, .missing = 0.02},
                                  {.rows = 30, .categories = 1, .levels = 20000}};
    for (size_t shape = 0; shape < G_N_ELEMENTS(shapes); shape++)
        for_every_kind(check_default_ladder, shapes[shape]);
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = 70, .numbers = 2, .classes = 50}, &arena);
    for (size_t ladder = 0; ladder < G_N_ELEMENTS(LADDERS); ladder++)
        run_default_ladder(&LADDERS[ladder], &data, &arena);
}

static void check_constant_target(const Ladder *ladder, Dataset *data, Arena *arena) {
    for (size_t row = 0; row < data->rows; row++)
        ((double *)data->target)[row] = data->classes ? 1 : 0.1;
    const double *predictions = run_default_ladder(ladder, data, arena);
    for (size_t output = 0; output < dataset_outputs(data); output++)
        cr_assert_lt(fabs(predictions[output * data->rows] - dataset_ideal(data, 0, output)), 1e-30);
}

Test(linear, a_constant_target_is_predicted_exactly) {
    for_every_kind(check_constant_target, (SampleShape){.rows = 40, .numbers = 2, .categories = 1});
}
