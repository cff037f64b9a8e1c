#include "table/chunks.h"

#include "base/text.h"
#include "base/vector.h"
#include "table/limits.h"
#include "table/splitter.h"

/* About a millisecond of parsing, and it stays in a core's own cache. */
enum { CHUNK_BYTES = 1 << 18 };

bool chunks_run(const Chunks *chunks, size_t count, Job job, void *context, fl_error *error) {
    if (chunks->count > 1)
        return parallel_for(chunks->crew, count, job, context, error);
    if (!parallel_for(chunks->crew, 0, job, context, error)) /* only asks whether to go on */
        return false;
    for (size_t i = 0; i < count; i++)
        if (!job(context, i, NULL, error))
            return false;
    return true;
}

VECTORISED static bool is_ascii_without_nul(Span span) {
    guint8 bits = 0;
#pragma omp simd reduction(| : bits)
    for (size_t i = 0; i < span.length; i++)
        bits |= (guint8)((guint8)span.text[i] | (guint8)(span.text[i] - 1));
    return bits < 0x80;
}

static bool inspect_chunk(void *context, size_t index, G_GNUC_UNUSED Worker *worker,
                          G_GNUC_UNUSED fl_error *error) {
    Chunk *chunk = (Chunk *)context + index;
    Span span = {chunk->start, (size_t)(chunk->end - chunk->start)};
    const char *valid_end = NULL;
    if (!is_ascii_without_nul(span) && !g_utf8_validate_len(span.text, span.length, &valid_end)) {
        chunk->bad_byte = valid_end;
        span.length = (size_t)(valid_end - span.text);
    }
    chunk->lines = count_line_ends(span);
    return true;
}

static bool number_lines(const Chunks *chunks, const char *file, fl_error *error) {
    size_t line = 1;
    for (Chunk *chunk = chunks->items; chunk < chunks->items + chunks->count; chunk++) {
        chunk->first_line = line;
        line += chunk->lines;
        if (chunk->bad_byte)
            return fail(
                error,
                "%s, line %zu: byte 0x%02x is not UTF-8 text; save the file as CSV UTF-8, or name its "
                "encoding, such as --encoding windows-1252 or --encoding utf-16",
                file, line, (guchar)*chunk->bad_byte);
    }
    return line <= MOST_LINES || fail(error, "%s is over the limit of %s lines; use a sample of its rows",
                                      file, count_text(MOST_LINES).text);
}

bool chunks_cut(Chunks *chunks, const Source *source, const Crew *crew, Arena *arena, fl_error *error) {
    *chunks = (Chunks){.items = ARENA_NEW(arena, Chunk, source->text.length / CHUNK_BYTES + 1), .crew = crew};
    if (!chunks->items)
        return fail_memory(error);
    const char *end = source->text.text + source->text.length;
    for (const char *start = source->text.text; start < end;) {
        const char *cut = start + MIN(CHUNK_BYTES, end - start);
        while (!is_line_end(*cut))
            cut++;
        chunks->items[chunks->count++] = (Chunk){.start = start, .end = after_line_end(cut)};
        start = after_line_end(cut);
    }
    return chunks_run(chunks, chunks->count, inspect_chunk, chunks->items, error) &&
           number_lines(chunks, source->name, error);
}
