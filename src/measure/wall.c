#include "measure/wall.h"

#include <math.h>

#include "base/sort.h"

/* Keeps only the rows whose key another row has too, sorted by it. Returns how many. */
static bool keep_repeats(uint64_t *keys, uint32_t *rows, size_t *count, fl_error *error) {
    if (!sort_by_key(keys, rows, *count, error))
        return false;
    size_t kept = 0;
    for (size_t at = 0; at < *count; at++)
        if ((kept > 0 && keys[at] == keys[kept - 1]) || (at + 1 < *count && keys[at] == keys[at + 1])) {
            keys[kept] = keys[at];
            rows[kept++] = rows[at];
        }
    *count = kept;
    return true;
}

/* Adds one input's squares, and returns its weighted degrees of freedom. */
static double add_input(Wall *wall, const Dataset *data, Rows rows) {
    double weight = 0, weight_squares = 0;
    for (size_t at = 0; at < rows.count; at++) {
        weight += dataset_weight(data, rows.index[at]);
        weight_squares += pow(dataset_weight(data, rows.index[at]), 2);
    }
    for (size_t output = 0; output < dataset_outputs(data); output++) {
        double origin = dataset_ideal(data, rows.index[0], output), sum = 0;
        for (size_t at = 0; at < rows.count; at++)
            sum +=
                dataset_weight(data, rows.index[at]) * (dataset_ideal(data, rows.index[at], output) - origin);
        for (size_t at = 0; at < rows.count; at++) {
            double deviation = dataset_ideal(data, rows.index[at], output) - origin - sum / weight;
            wall->squared_sum += dataset_weight(data, rows.index[at]) * deviation * deviation;
        }
    }
    wall->distinct_inputs -= rows.count - 1;
    return weight - weight_squares / weight;
}

bool wall_measure(Wall *wall, const Dataset *data, Rows rows, fl_error *error) {
    g_auto(Arena) arena = {0};
    size_t count = rows.count;
    uint64_t *keys = ARENA_ZEROED(&arena, uint64_t, count);
    uint32_t *repeats = arena_copy(&arena, rows.index, count, sizeof *repeats);
    if (arena.failed)
        return fail_memory(error);
    *wall = (Wall){.rows = count, .distinct_inputs = count};
    for (size_t at = 0; at < count; at++)
        wall->weight += dataset_weight(data, rows.index[at]);
    /* Most tables have no repeats left after a column or two, and the other columns are never read. */
    for (size_t done = 1; done <= data->feature_count; done++) {
        for (size_t at = 0; at < count; at++)
            keys[at] = key_mix(keys[at], sort_key(data->features[done - 1].values[repeats[at]]));
        if ((done == 2 || done == 16 || done == data->feature_count) &&
            !keep_repeats(keys, repeats, &count, error))
            return false;
    }
    wall->repeated_rows = count;
    double freedom = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && keys[end] == keys[first])
            end++;
        freedom += add_input(wall, data, (Rows){repeats + first, end - first});
    }
    wall->noise = freedom > 0 ? wall->squared_sum / freedom : NAN;
    return true;
}
