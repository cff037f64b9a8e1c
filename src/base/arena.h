/* Memory that is freed together. Allocate several arrays, then test `failed` once.
 * An arena belongs to one thread at a time. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    struct ArenaBlock *newest;
    bool failed; /* stays set once any allocation has returned NULL */
} Arena;

/* Aligned for vector loads. NULL when memory runs out or count * size overflows. */
void *arena_allocate(Arena *arena, size_t count, size_t size, bool zeroed);
#define ARENA_NEW(arena, type, count) ((type *)arena_allocate((arena), (count), sizeof(type), false))
#define ARENA_ZEROED(arena, type, count) ((type *)arena_allocate((arena), (count), sizeof(type), true))

void *arena_copy(Arena *arena, const void *source, size_t count, size_t size);
char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Moves everything that `from` holds into `arena`. */
void arena_adopt(Arena *arena, Arena *from);

/* Frees every block and leaves the arena empty and usable. */
void arena_clear(Arena *arena);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arena, arena_clear)

#endif
