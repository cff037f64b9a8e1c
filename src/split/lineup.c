#include "split/lineup.h"

#include <math.h>

#include "base/sort.h"

static size_t unit_size(const Lineup *lineup, size_t unit) {
    return lineup->starts[unit + 1] - lineup->starts[unit];
}

/* A group counts as the rarest class in it, since that is the one a careless split would lose. */
static size_t unit_stratum(const Lineup *lineup, const RowTies *ties, const size_t *class_rows, size_t unit) {
    size_t rarest = (size_t)ties->stratum[lineup->rows.index[lineup->starts[unit]]];
    for (size_t at = lineup->starts[unit] + 1; at < lineup->starts[unit + 1]; at++) {
        size_t stratum = (size_t)ties->stratum[lineup->rows.index[at]];
        if (class_rows[stratum] < class_rows[rarest])
            rarest = stratum;
    }
    return rarest;
}

/* Sorts units by how far along their own class they stand: the Sainte-Laguë rule for sharing out seats. */
static bool spread_strata(Lineup *lineup, const RowTies *ties, fl_error *error) {
    g_auto(Arena) arena = {0};
    size_t *class_rows = ARENA_ZEROED(&arena, size_t, ties->strata);
    size_t *totals = ARENA_ZEROED(&arena, size_t, ties->strata);
    size_t *passed = ARENA_ZEROED(&arena, size_t, ties->strata);
    uint64_t *keys = ARENA_NEW(&arena, uint64_t, lineup->count);
    if (arena.failed)
        return fail_memory(error);
    for (size_t at = 0; at < lineup->rows.count; at++)
        class_rows[(size_t)ties->stratum[lineup->rows.index[at]]]++;
    for (size_t unit = 0; unit < lineup->count; unit++)
        totals[unit_stratum(lineup, ties, class_rows, unit)] += unit_size(lineup, unit);
    for (size_t place = 0; place < lineup->count; place++) {
        size_t unit = lineup->order[place], size = unit_size(lineup, unit);
        size_t stratum = unit_stratum(lineup, ties, class_rows, unit);
        keys[place] = ((2 * passed[stratum] + size) << 31) / totals[stratum];
        passed[stratum] += size;
    }
    return sort_by_key(keys, lineup->order, lineup->count, error);
}

bool lineup_make(Lineup *lineup, Rows rows, const RowTies *ties, Random *shuffle, Arena *arena,
                 fl_error *error) {
    *lineup = (Lineup){.rows = rows,
                       .starts = ARENA_NEW(arena, uint32_t, rows.count + 1),
                       .order = ARENA_NEW(arena, uint32_t, rows.count)};
    lineup->rows_before = ties->unit ? ARENA_NEW(arena, uint32_t, rows.count + 1) : lineup->starts;
    if (arena->failed)
        return fail_memory(error);
    uint32_t count = 0;
    for (uint32_t at = 0; at < rows.count; at++)
        if (at == 0 || !ties->unit || ties->unit[rows.index[at]] != ties->unit[rows.index[at - 1]]) {
            lineup->order[count] = count;
            lineup->starts[count++] = at;
        }
    lineup->count = count;
    lineup->starts[count] = (uint32_t)rows.count;
    if (shuffle)
        random_shuffle(shuffle, lineup->order, count);
    if (ties->stratum && !spread_strata(lineup, ties, error))
        return false;
    lineup->rows_before[0] = 0;
    for (size_t place = 0; ties->unit && place < count; place++)
        lineup->rows_before[place + 1] =
            lineup->rows_before[place] + (uint32_t)unit_size(lineup, lineup->order[place]);
    return true;
}

size_t lineup_place(const Lineup *lineup, double share, size_t least, size_t most) {
    double wanted = share * (double)lineup->rows.count;
    while (least < most) {
        size_t middle = (least + most) / 2;
        if (((double)lineup->rows_before[middle] + lineup->rows_before[middle + 1]) / 2 < wanted)
            least = middle + 1;
        else
            most = middle;
    }
    return least;
}

static Rows rows_by_side(const Lineup *lineup, size_t from, size_t to, bool inside, Arena *arena) {
    size_t inside_rows = lineup->rows_before[to] - lineup->rows_before[from], count = 0;
    g_auto(Arena) scratch = {0};
    bool *is_inside = ARENA_ZEROED(&scratch, bool, lineup->count);
    /* Every row is written and only the wanted ones are counted, which takes a spare slot and no branch. */
    uint32_t *index =
        ARENA_NEW(arena, uint32_t, (inside ? inside_rows : lineup->rows.count - inside_rows) + 1);
    arena->failed |= scratch.failed;
    if (arena->failed)
        return (Rows){0};
    for (size_t place = from; place < to; place++)
        is_inside[lineup->order[place]] = true;
    for (size_t unit = 0; unit < lineup->count; unit++)
        for (size_t at = lineup->starts[unit]; at < lineup->starts[unit + 1]; at++) {
            index[count] = lineup->rows.index[at];
            count += is_inside[unit] == inside;
        }
    return (Rows){index, count};
}

Rows lineup_inside(const Lineup *lineup, size_t from, size_t to, Arena *arena) {
    return rows_by_side(lineup, from, to, true, arena);
}

Rows lineup_outside(const Lineup *lineup, size_t from, size_t to, Arena *arena) {
    return rows_by_side(lineup, from, to, false, arena);
}
