#ifndef BASE_ROWS_H
#define BASE_ROWS_H

#include <stddef.h>
#include <stdint.h>

/* A borrowed list of row numbers. */
typedef struct {
    const uint32_t *index;
    size_t count;
} Rows;

#endif
