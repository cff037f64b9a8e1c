#ifndef BASE_ROWS_H
#define BASE_ROWS_H

#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"

/* A set of disjoint parts of the rows is named by the bits of one word. */
enum { MOST_PARTS = 64 };

/* A borrowed list of row numbers. */
typedef struct {
    const uint32_t *index;
    size_t count;
} Rows;

/* Up to `most` of the rows from position `first` on. */
static inline Rows rows_slice(Rows rows, size_t first, size_t most) {
    return (Rows){rows.index + first, MIN(most, rows.count - first)};
}

/* These give an empty list when the arena fails. */
Rows rows_range(size_t first, size_t count, Arena *arena);
Rows rows_thinned(Rows rows, size_t most, Arena *arena); /* evenly spread over the list */

/* The values at those rows. NULL for NULL values, and when the arena fails. */
double *rows_gather(Rows rows, const double *values, Arena *arena);

#endif
