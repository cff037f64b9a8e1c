#include "base/arena.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { ALIGNMENT = 64, PAGE = 4096, HUGE_PAGE = 2 << 20 };

struct ArenaBlock {
    struct ArenaBlock *older;
};

/* Touching fresh memory a small page at a time costs more than most passes over it. */
static void prefer_huge_pages(char *start, size_t bytes) {
#ifdef MADV_HUGEPAGE
    size_t skipped = -(uintptr_t)start % PAGE;
    if (bytes >= 2 * (size_t)HUGE_PAGE)
        madvise(start + skipped, bytes - skipped, MADV_HUGEPAGE);
#endif
}

void *arena_allocate(Arena *arena, size_t count, size_t size, bool zeroed) {
    size_t bytes = 0;
    struct ArenaBlock *block = NULL;
    if (g_size_checked_mul(&bytes, count, size) && bytes < PTRDIFF_MAX - ALIGNMENT)
        block = zeroed ? calloc(1, bytes + ALIGNMENT) : malloc(bytes + ALIGNMENT);
    if (!block) {
        arena->failed = true;
        return NULL;
    }
    block->older = arena->newest;
    arena->newest = block;
    char *start = (char *)(block + 1);
    start += -(uintptr_t)start % ALIGNMENT;
    prefer_huge_pages(start, bytes);
    return start;
}

void *arena_copy(Arena *arena, const void *source, size_t count, size_t size) {
    void *copy = arena_allocate(arena, count, size, false);
    return copy && count ? memcpy(copy, source, count * size) : copy;
}

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_copy(arena, text, strlen(text) + 1, 1);
}

void arena_adopt(Arena *arena, Arena *from) {
    struct ArenaBlock **end = &from->newest;
    while (*end)
        end = &(*end)->older;
    *end = arena->newest;
    arena->newest = from->newest;
    arena->failed |= from->failed;
    *from = (Arena){0};
}

void arena_clear(Arena *arena) {
    /* The arena may live inside one of its own blocks. */
    struct ArenaBlock *block = arena->newest;
    *arena = (Arena){0};
    while (block) {
        struct ArenaBlock *older = block->older;
        free(block);
        block = older;
    }
}
