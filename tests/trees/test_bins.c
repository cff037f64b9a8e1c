#include <criterion/criterion.h>
#include <math.h>

#include "base/random.h"
#include "family/trees/common.h"
#include "support/sample.h"

static Bins bins_of(const Dataset *data, BinRule rule, uint32_t *codes, Arena *arena) {
    Bins bins;
    fl_error error;
    cr_assert(
        bin_feature(data, NULL, 0, sample_rows(0, data->rows, arena), rule, codes, &bins, arena, &error));
    return bins;
}

Test(bins, a_heavy_value_leaves_the_other_bins_even) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = 3000, .numbers = 1}, &arena);
    double *values = (double *)data.features[0].values;
    for (size_t row = 0; row < data.rows; row++)
        values[row] = row < 100 ? NAN : row < 1090 ? (double)row : 5000;
    uint32_t codes[3000];
    Bins bins = bins_of(&data, (BinRule){.most_bins = 100, .least_rows = 3}, codes, &arena);
    cr_assert_eq(bins.count, 101);
    cr_assert(bins.rows[0] == 100 && bins.rows[100] == 1910);
    for (size_t bin = 1; bin < 100; bin++)
        cr_assert_eq(bins.rows[bin], 10);
    for (size_t row = 100; row < data.rows; row++)
        cr_assert(values[row] >= bins.lowest[codes[row]] && values[row] <= bins.highest[codes[row]]);
}

Test(bins, the_commonest_levels_are_kept_in_their_order) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = 11, .categories = 1, .levels = 6}, &arena);
    memcpy((double *)data.features[0].values, (double[]){5, 5, 5, 5, 1, 1, 1, 3, 3, 0, NAN},
           11 * sizeof(double));
    uint32_t codes[11];
    bins_of(&data, (BinRule){.most_levels = 2, .least_level_rows = 1}, codes, &arena);
    cr_assert_arr_eq(codes, ((uint32_t[]){2, 2, 2, 2, 1, 1, 1, 0, 0, 0, 0}), sizeof codes);
    bins_of(&data, (BinRule){.most_levels = 9, .least_level_rows = 2}, codes, &arena);
    cr_assert_arr_eq(codes, ((uint32_t[]){3, 3, 3, 3, 1, 1, 1, 2, 2, 0, 0}), sizeof codes);
}

Test(bins, a_threshold_separates_neighbouring_doubles) {
    double values[] = {0, nextafter(1, 0), 1, 1e308, 1.5e308};
    Bins bins = {.lowest = values, .highest = values, .count = 5};
    cr_assert_eq(bins_threshold(&bins, 1, 2), values[1]);
    cr_assert_eq(bins_threshold(&bins, 3, 4), 1.25e308);
}

Test(sort_few, sorts_every_length) {
    Random random = random_stream(1, 1);
    for (size_t count = 0; count <= BYTE_VALUES; count++) {
        uint32_t keys[BYTE_VALUES] = {0};
        int32_t sorted[BYTE_VALUES], expected[BYTE_VALUES];
        for (uint32_t i = 0; i < count; i++)
            expected[i] = (int32_t)(keys[i] = i * (INT32_MAX / 255));
        random_shuffle(&random, keys, count);
        sort_few((const int32_t *)keys, count, sorted);
        cr_assert(memcmp(sorted, expected, count * sizeof *sorted) == 0);
    }
}
