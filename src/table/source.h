/* A file's bytes, and the text that they hold. */
#ifndef TABLE_SOURCE_H
#define TABLE_SOURCE_H

#include "base/error.h"
#include "table/notes.h"
#include "table/span.h"

typedef struct {
    char *data;
    size_t size, capacity;
} Bytes;

/* Makes room for `more` bytes and for the line end that closes the text. */
bool bytes_reserve(Bytes *bytes, size_t more, fl_error *error);

bool bytes_append(Bytes *bytes, const void *more, size_t count, fl_error *error);

/* All of them, with a line end and a NUL put after. */
Span bytes_closed(Bytes *bytes);

typedef struct {
    const char *name;
    Bytes file, unpacked, converted;
    bool is_workbook; /* then the text is one sheet as CSV, with commas */
    /* Without a byte-order mark or blank lines at the end. A line end follows it, so scans need no bound.
     * chunks_cut checks that it is UTF-8. */
    Span text;
} Source;

/* `path` may be "-" for standard input. Clear the source even on failure. */
bool source_load(Source *source, const char *path, const ReadOptions *options, Notes *notes, fl_error *error);

/* The same for a file of any format (`encoding` is NULL for UTF-8), whose `text` is then every byte as
 * bytes_closed gives them. */
bool source_load_bytes(Source *source, const char *path, const char *encoding, fl_error *error);
void source_clear(Source *source);

#endif
