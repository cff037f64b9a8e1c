#include "family/trees/common.h"

#include <string.h>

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

double rough_bin_count(const FitSize *size, size_t feature, double most) {
    enum { SAMPLE = 32 };
    const Feature *column = &size->data->features[feature];
    if (column->levels)
        return MIN((double)column->level_count + 1, most);
    double seen[SAMPLE];
    size_t sampled = MIN((size_t)SAMPLE, size->rows.count), distinct = 0;
    for (size_t i = 0; i < sampled; i++) {
        seen[distinct] = column->values[size->rows.index[i * size->rows.count / sampled]];
        size_t match = 0;
        while (match < distinct && seen[match] != seen[distinct])
            match++;
        distinct += match == distinct;
    }
    /* Among b equally common values, about one pair in b repeats. */
    double repeats = (double)(sampled - distinct), pairs = (double)(sampled * distinct) / 2;
    return repeats > 0 ? MIN(MAX(pairs / repeats, (double)distinct) + 1, most) : most;
}
