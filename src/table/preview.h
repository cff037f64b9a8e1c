/* The first lines of the text, split into cells, from which the layout is guessed. */
#ifndef TABLE_PREVIEW_H
#define TABLE_PREVIEW_H

#include "table/meaning.h"
#include "table/source.h"

typedef struct {
    Span span;
    CellKind kind;
    int vote; /* as meaning_vote */
} PreviewCell;

typedef struct {
    const char *start, *end; /* `end` is where the next record starts */
    size_t line, end_line;
    PreviewCell *cells;
    size_t count, filled;
} Record;

typedef struct {
    char separator;
    Record *records;
    size_t count;
    size_t width; /* the commonest number of cells */
} Preview;

/* Splits on `separator` if it is given, or else as a `sep=` line says, or else on what fits best. */
bool preview_take(Preview *preview, const Source *source, char separator, Arena *arena, fl_error *error);

static inline bool is_value(const PreviewCell *cell) {
    return cell->kind == CELL_NUMBER || cell->kind == CELL_DATE;
}

#endif
