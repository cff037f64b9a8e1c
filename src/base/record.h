/* Named arrays for the binary files of a run. A record is a GVariant dictionary, `a{sv}`, which GLib reads
 * in place and without trusting it. */
#ifndef BASE_RECORD_H
#define BASE_RECORD_H

#include <stddef.h>

#include "base/arena.h"

typedef enum { RECORD_DOUBLES, RECORD_UINT32S, RECORD_BYTES } RecordKind;

/* Copies `count` items into the dictionary. */
void record_put(GVariantDict *record, const char *name, RecordKind kind, const void *items, size_t count);

/* How many items `name` has; 0 when it is absent or of another kind. */
size_t record_count(GVariant *record, const char *name, RecordKind kind);

/* A copy in `arena`. NULL unless `name` holds exactly `count` items of that kind. */
void *record_get(GVariant *record, const char *name, RecordKind kind, size_t count, Arena *arena);

#endif
