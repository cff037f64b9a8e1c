#include "measure/repeats.h"

#include <math.h>

#include "base/random.h"
#include "base/sort.h"

static bool drop_single_rows(Repeats *repeats, fl_error *error) {
    uint64_t *keys = repeats->keys;
    if (!sort_by_key(keys, repeats->rows, repeats->count, error))
        return false;
    size_t kept = 0;
    for (size_t at = 0; at < repeats->count; at++)
        if ((kept > 0 && keys[at] == keys[kept - 1]) ||
            (at + 1 < repeats->count && keys[at] == keys[at + 1])) {
            keys[kept] = keys[at];
            repeats->rows[kept++] = repeats->rows[at];
        }
    repeats->count = kept;
    return true;
}

bool repeats_find(Repeats *repeats, const Dataset *data, Rows rows, Arena *arena, fl_error *error) {
    *repeats = (Repeats){ARENA_ZEROED(arena, uint64_t, rows.count),
                         arena_copy(arena, rows.index, rows.count, sizeof(uint32_t)), rows.count};
    if (arena->failed)
        return fail_memory(error);
    /* Most tables have no repeats left after a column or two, and the other columns are never read. */
    for (size_t done = 1; done <= data->feature_count; done++) {
        for (size_t at = 0; at < repeats->count; at++)
            repeats->keys[at] =
                key_mix(repeats->keys[at], sort_key(data->features[done - 1].values[repeats->rows[at]]));
        if ((done == 2 || done == 16 || done == data->feature_count) && !drop_single_rows(repeats, error))
            return false;
    }
    return true;
}

Scatter scatter_of(const Dataset *data, Rows rows) {
    double weight = 0, weight_squares = 0, squares = 0;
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
            squares += dataset_weight(data, rows.index[at]) * deviation * deviation;
        }
    }
    return (Scatter){squares, weight - weight_squares / weight};
}
