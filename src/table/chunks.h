/* The text cut at line ends into pieces that threads can work on. The cuts depend on the text alone. */
#ifndef TABLE_CHUNKS_H
#define TABLE_CHUNKS_H

#include "base/parallel.h"
#include "table/source.h"

typedef struct {
    const char *start, *end;
    size_t first_line, lines;
    const char *bad_byte; /* the first that is not UTF-8, if any */
} Chunk;

typedef struct {
    Chunk *items;
    size_t count;
    const Crew *crew;
} Chunks;

/* Also numbers the lines, and refuses text that is not UTF-8. */
bool chunks_cut(Chunks *chunks, const Source *source, const Crew *crew, Arena *arena, fl_error *error);

/* As parallel_for, except that a text of one chunk is not worth a thread. */
bool chunks_run(const Chunks *chunks, size_t count, Job job, void *context, fl_error *error);

#endif
