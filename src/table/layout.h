/* How the text is laid out: its separator, its columns and where its rows begin. */
#ifndef TABLE_LAYOUT_H
#define TABLE_LAYOUT_H

#include "table/notes.h"
#include "table/source.h"

typedef struct {
    const char *name;
    Span heading; /* as the header spells it; empty where it gives no name */
    const ColumnHint *hint;
    /* Read no cell as a number straight away. A wrong guess here costs time, and never changes the result. */
    bool keeps_text;
} LayoutColumn;

typedef struct {
    char separator;
    char mark; /* the decimal mark to try first; likewise only a matter of time */
    bool has_header;
    bool starts_with_values; /* the first column holds numbers or dates */
    LayoutColumn *columns;
    size_t column_count;
    size_t named_width; /* a row with fewer cells is short */
    const char *body;
    size_t body_line;
} Layout;

bool layout_find(Layout *layout, const Source *source, const ReadOptions *options, Arena *arena, Notes *notes,
                 fl_error *error);

#endif
