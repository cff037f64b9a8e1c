/* The most that a table may hold. docs/tables.md states the same figures. */
#ifndef TABLE_LIMITS_H
#define TABLE_LIMITS_H

#include <stddef.h>

enum {
    MOST_COLUMNS = 100000,
    MOST_LINES = 2000000000,
    MOST_CELL_BYTES = 1000000,
    MOST_GIGABYTES = 64,         /* of a file or stream */
    MOST_UNPACKED_GIGABYTES = 8, /* of what a gzip file holds */
};

#define GIGABYTE ((size_t)1000000000)

#endif
