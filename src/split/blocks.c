#include "split/blocks.h"

#include <math.h>

enum { FEWEST_TIME_BLOCKS = 24 };

bool blocks_make(Blocks *blocks, size_t first, size_t count, const RowTies *ties, Arena *arena,
                 fl_error *error) {
    g_auto(Arena) scratch = {0};
    Lineup lineup = {.count = count};
    if (ties->unit && !lineup_make(&lineup, rows_range(0, count, &scratch), &(RowTies){.unit = ties->unit},
                                   NULL, &scratch, error))
        return false;
    /* Errors that are close in time are alike, so a series gets about √n long blocks: batch means. */
    size_t wanted =
        ties->time ? MAX((size_t)FEWEST_TIME_BLOCKS, (size_t)sqrt((double)lineup.count)) : MOST_BLOCKS;
    blocks->count = MIN(MIN(wanted, (size_t)MOST_BLOCKS), lineup.count);
    blocks->starts = ARENA_NEW(arena, uint32_t, blocks->count + 1);
    if (!blocks->starts)
        return fail_memory(error);
    for (size_t block = 0; block < blocks->count; block++) {
        size_t unit = block * lineup.count / blocks->count;
        blocks->starts[block] = (uint32_t)(first + (ties->unit ? lineup.starts[unit] : unit));
    }
    blocks->starts[blocks->count] = (uint32_t)(first + count);
    return true;
}

size_t blocks_find(const Blocks *blocks, uint32_t row) {
    size_t low = 0, high = blocks->count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(blocks->starts[middle] <= row ? &low : &high) = middle;
    }
    return low;
}
