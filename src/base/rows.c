#include "base/rows.h"

Rows rows_range(size_t first, size_t count, Arena *arena) {
    uint32_t *index = ARENA_NEW(arena, uint32_t, count);
    if (!index)
        return (Rows){0};
    for (size_t i = 0; i < count; i++)
        index[i] = (uint32_t)(first + i);
    return (Rows){index, count};
}

Rows rows_thinned(Rows rows, size_t most, Arena *arena) {
    if (rows.count <= most)
        return rows;
    uint32_t *index = ARENA_NEW(arena, uint32_t, most);
    if (!index)
        return (Rows){0};
    for (size_t i = 0; i < most; i++)
        index[i] = rows.index[(2 * i + 1) * rows.count / (2 * most)];
    return (Rows){index, most};
}

double *rows_gather(Rows rows, const double *values, Arena *arena) {
    double *taken = values ? ARENA_NEW(arena, double, rows.count) : NULL;
    for (size_t at = 0; taken && at < rows.count; at++)
        taken[at] = values[rows.index[at]];
    return taken;
}
