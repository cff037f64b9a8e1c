#include "split/seal.h"

#include <math.h>

Rows rows_before_gap(Rows rows, Rows later, const double *time, double gap, Arena *arena) {
    if (!time || later.count == 0)
        return rows;
    double begins = INFINITY;
    for (size_t at = 0; at < later.count; at++)
        begins = fmin(begins, time[later.index[at]]);
    uint32_t *index = ARENA_NEW(arena, uint32_t, rows.count);
    size_t count = 0;

    for (size_t at = 0; index && at < rows.count; at++)
        if (is_before_gap(time[rows.index[at]], begins, gap))
            index[count++] = rows.index[at];
    return (Rows){index, count};
}

bool seal_rows(const Ordered *all, double share, double gap, Ordered *open, Ordered *sealed, Arena *arena,
               fl_error *error) {
    *open = *all;
    *sealed = (Ordered){0};
    if (share == 0)
        return true;
    g_auto(Arena) scratch = {0};
    Lineup lineup;
    if (!lineup_make(&lineup, rows_range(0, all->rows.count, &scratch), &all->ties, NULL, &scratch, error))
        return false;
    if (isnan(share) && lineup.count < 10)
        return true;
    if (lineup.count < 2)
        return fail(error,
                    "the rows are too few, or too tied together, to seal any for a test; pass --test 0");
    size_t first = lineup_place(&lineup, 1 - (isnan(share) ? 0.1 : share), 1, lineup.count - 1);
    Rows later = lineup_inside(&lineup, first, lineup.count, &scratch);
    Rows earlier =
        rows_before_gap(lineup_inside(&lineup, 0, first, &scratch), later, all->ties.time, gap, &scratch);
    *open = ordered_take(all, earlier, arena);
    *sealed = ordered_take(all, later, arena);
    if (scratch.failed || arena->failed)
        return fail_memory(error);
    return earlier.count > 0 || fail(error, "no row comes before the test rows: " NOTHING_EARLIER_ADVICE);
}
