#include "family/trees/common.h"

#include <string.h>

#include "base/sort.h"
#include "base/vector.h"

bool share_ranks(const Dataset *data, const Rows *parts G_GNUC_UNUSED, size_t part_count G_GNUC_UNUSED,
                 const Crew *crew, Arena *arena, const void **shared, fl_error *error) {
    *shared = rank_features(data, crew, arena, error);
    return *shared != NULL;
}

/* A key's place is the number of smaller keys. Quadratic, but mispredicted branches cost more at this size.
 */
VECTORISED void sort_few(const int32_t *keys, size_t count, int32_t *sorted) {
    int32_t places[BYTE_VALUES];
    for (size_t first = 0; first < count; first += LANES) {
        IntLanes own = *(const IntLanes *)(keys + first), smaller = {0};
        for (size_t other = 0; other < count; other++)
            smaller -= (keys[other] - own) >> 31;
        *(IntLanes *)(places + first) = smaller;
    }
    for (size_t i = 0; i < count; i++)
        sorted[places[i]] = keys[i];
}

size_t partition_rows(uint32_t *rows, size_t count, const uint8_t *bytes, const uint8_t *right,
                      uint32_t *spare) {
    size_t moved = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t row = rows[i];
        size_t goes_right = right[bytes[row]];
        rows[i - moved] = spare[moved] = row;
        moved += goes_right;
    }
    memcpy(rows + count - moved, spare, moved * sizeof *rows);
    return count - moved;
}

Glance glance_at(const FitSize *size, size_t feature) {
    enum { SAMPLE = 32 };
    const Feature *column = &size->data->features[feature];
    uint64_t keys[SAMPLE];
    size_t sampled = MIN((size_t)SAMPLE, size->rows.count), distinct = 0, commonest = 0;
    for (size_t i = 0; i < sampled; i++) {
        keys[i] = sort_key(column->values[size->rows.index[i * size->rows.count / sampled]]);
        size_t matches = 0;
        for (size_t earlier = 0; earlier < i; earlier++)
            matches += keys[earlier] == keys[i];
        distinct += matches == 0;
        commonest = MAX(commonest, matches + 1);
    }
    /* Among b equally common values, about one pair in b repeats. */
    double repeats = (double)(sampled - distinct), pairs = (double)(sampled * distinct) / 2;
    double bins = column->levels ? (double)column->level_count
                  : repeats > 0  ? MAX(pairs / repeats, (double)distinct)
                                 : BYTE_VALUES;
    return (Glance){MIN(bins + 1, BYTE_VALUES), 1 - (double)commonest / (double)(sampled + 1)};
}
