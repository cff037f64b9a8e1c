/* A file's bytes, and the text that they hold. */
#ifndef TABLE_SOURCE_H
#define TABLE_SOURCE_H

#include "base/error.h"
#include "table/span.h"

typedef struct {
    char *data;
    size_t size, capacity;
} Bytes;

typedef struct {
    const char *name;
    Bytes file, unpacked, converted;
    /* Without a byte-order mark or blank lines at the end. A line end follows it, so scans need no bound.
     * chunks_cut checks that it is UTF-8. */
    Span text;
} Source;

/* `path` may be "-" for standard input, and `encoding` NULL for UTF-8. Clear the source even on failure. */
bool source_load(Source *source, const char *path, const char *encoding, fl_error *error);
void source_clear(Source *source);

#endif
