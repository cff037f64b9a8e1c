/* Reads the rows that start in one chunk of the text into their part of a grid. */
#ifndef TABLE_ROWS_H
#define TABLE_ROWS_H

#include "table/grid.h"

typedef enum {
    ROW_PLAIN,
    ROW_SHORT, /* kept, with its last cells missing */
    ROW_TOTAL, /* kept for now: it starts with a word such as Total */
    ROW_EMPTY,
    ROW_HEADER,
    ROW_CAPTION,
    ROW_LONG,
    ROW_KINDS
} RowKind;

/* How many rows of a kind there are, and the first of them. */
typedef struct {
    size_t count, line, cells;
    const char *start;
} RowTally;

typedef struct {
    const char *start, *end; /* rows start here or later, and before `end` */
    size_t line;             /* of `start` */
    size_t first_slot, slots;
    uint8_t *seen;

    const char *stop; /* where the row after the last one starts: past `end` if a quoted cell ran over it */
    size_t stop_line, rows;
    RowTally tallies[ROW_KINDS];
    bool failed;
    fl_error error;
} Batch;

void batch_read(Batch *batch, const Grid *grid, const Source *source, const Layout *layout);

#endif
