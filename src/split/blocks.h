/* Runs of neighbouring rows whose losses are summed together and count as one independent observation. */
#ifndef SPLIT_BLOCKS_H
#define SPLIT_BLOCKS_H

#include "split/lineup.h"

/* This many blocks give a standard error to about 3%. */
enum { MOST_BLOCKS = 512 };

typedef struct {
    uint32_t *starts; /* count + 1 rows; the blocks cover the rows from the first of these to the last */
    size_t count;
} Blocks;

/* Blocks for `count` rows, which `ties` numbers from 0 and the blocks from `first`. */
bool blocks_make(Blocks *blocks, size_t first, size_t count, const RowTies *ties, Arena *arena,
                 fl_error *error);

size_t blocks_find(const Blocks *blocks, uint32_t row);

#endif
