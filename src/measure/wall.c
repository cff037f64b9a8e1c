#include "measure/wall.h"

#include <math.h>

#include "measure/repeats.h"

bool wall_measure(Wall *wall, const Dataset *data, Rows rows, fl_error *error) {
    g_auto(Arena) arena = {0};
    Repeats repeats;
    if (!repeats_find(&repeats, data, rows, &arena, error))
        return false;
    *wall = (Wall){.rows = rows.count, .distinct_inputs = rows.count, .repeated_rows = repeats.count};
    for (size_t at = 0; at < rows.count; at++)
        wall->weight += dataset_weight(data, rows.index[at]);
    double freedom = 0;
    for (size_t first = 0, end = 0; first < repeats.count; first = end) {
        while (end < repeats.count && repeats.keys[end] == repeats.keys[first])
            end++;
        Scatter scatter = scatter_of(data, (Rows){repeats.rows + first, end - first});
        wall->squared_sum += scatter.squares;
        wall->distinct_inputs -= end - first - 1;
        freedom += scatter.freedom;
    }
    wall->noise = freedom > 0 ? wall->squared_sum / freedom : NAN;
    return true;
}
