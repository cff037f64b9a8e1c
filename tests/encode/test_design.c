#include <criterion/criterion.h>
#include <math.h>

#include "encode/design.h"
#include "support/sample.h"

static Design learn(const Dataset *data, Rows rows, Arena *arena) {
    Design design;
    fl_error error;
    cr_assert(design_learn(data, rows, data->weights, NULL, arena, &design, &error));
    return design;
}

static double *encode(const Design *design, const Dataset *data, Rows rows, Arena *arena) {
    double *matrix = ARENA_NEW(arena, double, rows.count * design->width);
    design_encode(design, data, rows, matrix);
    return matrix;
}

Test(design, standardises_every_column_at_any_magnitude) {
    static const double UNITS[] = {1, 1e-300, 1e300, 2e307};
    g_auto(Arena) arena = {0};
    SampleShape shape = {.rows = 2500, .numbers = 4, .categories = 2, .missing = 0.1, .weighted = true};
    Dataset data = sample_dataset(shape, &arena);
    for (size_t feature = 0; feature < 4; feature++)
        for (size_t row = 0; row < data.rows; row++)
            ((double *)data.features[feature].values)[row] *= UNITS[feature];
    Rows rows = sample_rows(0, data.rows, &arena);
    Design design = learn(&data, rows, &arena);
    cr_assert_eq(design.numbers, 4);
    cr_assert_eq(design.width, 4 + 4 + 2 * 5);
    cr_assert_eq(design_size(&data, rows).width, design.width);
    const double *matrix = encode(&design, &data, rows, &arena);
    for (size_t column = 0; column < design.width; column++) {
        double weight = 0, sum = 0, squares = 0;
        for (size_t row = 0; row < data.rows; row++) {
            double value = matrix[column * data.rows + row];
            weight += data.weights[row];
            sum += data.weights[row] * value;
            squares += data.weights[row] * value * value;
        }
        cr_assert(fabs(sum / weight) < 1e-12 && fabs(squares / weight - 1) < 1e-12, "column %zu", column);
    }
}

Test(design, drops_constants_and_keeps_the_unseen_neutral) {
    static const char *const LEVELS[] = {"red", "new", "blue"};
    const double colour[] = {0, 2, 1, NAN}, size[] = {1, 3, NAN, 1e308}, same[] = {0.1, 0.1, 7, 7};
    const double empty[] = {NAN, NAN, 1, 2};
    const Feature features[] = {{"colour", colour, LEVELS, 3},
                                {"size", size, NULL, 0},
                                {"same", same, NULL, 0},
                                {"empty", empty, NULL, 0}};
    Dataset data = {.rows = 4, .features = features, .feature_count = 4};
    g_auto(Arena) arena = {0};
    Design design = learn(&data, sample_rows(0, 2, &arena), &arena);
    cr_assert_eq(design.width, 3);
    cr_assert_str_eq(design_column_name(&design, 1, &data, &arena), "colour=blue");
    const double expected[] = {-1, 1, 0, DESIGN_FARTHEST, -1, 1, 0, 0, 1, -1, 0, 0};
    const double *matrix = encode(&design, &data, sample_rows(0, 4, &arena), &arena);
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        cr_assert_eq(matrix[i], expected[i]);
}

Test(design, pools_the_levels_past_its_cap) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = 3000, .categories = 1, .levels = 100000}, &arena);
    Design design = learn(&data, sample_rows(0, data.rows, &arena), &arena);
    cr_assert_eq(design.width, DESIGN_MOST_LEVELS + 1);
    cr_assert_str_eq(design_column_name(&design, DESIGN_MOST_LEVELS, &data, &arena), "x0=(other)");
    cr_assert_gt(design.columns[0].centre, 0);
    cr_assert_gt(design.columns[DESIGN_MOST_LEVELS].centre, 0.9);
}

static bool survives_saving(const Design *design, const Dataset *data, Arena *arena, Design *loaded) {
    g_auto(GVariantDict) dictionary = G_VARIANT_DICT_INIT(NULL);
    design_save(design, &dictionary);
    g_autoptr(GVariant) record = g_variant_ref_sink(g_variant_dict_end(&dictionary));
    return design_load(record, data, arena, loaded);
}

Test(design, loads_what_it_saved_and_refuses_damage) {
    g_auto(Arena) arena = {0};
    Dataset data =
        sample_dataset((SampleShape){.rows = 90, .numbers = 2, .categories = 2, .missing = 0.1}, &arena);
    Rows rows = sample_rows(0, data.rows, &arena);
    Design design = learn(&data, rows, &arena), loaded;
    cr_assert(survives_saving(&design, &data, &arena, &loaded));
    cr_assert_arr_eq(encode(&loaded, &data, rows, &arena), encode(&design, &data, rows, &arena),
                     design.width * data.rows * sizeof(double));
    const DesignColumn damaged[] = {
        {9, 0, 0.5, 2}, {3, 4, 0.5, 2}, {0, DESIGN_NUMBER, 0, 1}, {0, 0, 0.5, 2}, {3, 0, NAN, 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(damaged); i++) {
        ((DesignColumn *)design.columns)[design.width - 1] = damaged[i];
        cr_assert_not(survives_saving(&design, &data, &arena, &loaded), "damage %zu", i);
    }
}
