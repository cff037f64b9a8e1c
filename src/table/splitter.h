/* Finds the cells of delimited text. Most cells are used where they lie; libcsv decodes the quoted ones
 * that hold quotes or line ends. The text must be followed by a line end and a NUL. */
#ifndef TABLE_SPLITTER_H
#define TABLE_SPLITTER_H

#include <csv.h>

#include "base/error.h"
#include "table/span.h"

/* A table of one column has no separator, and text holds no NUL. */
enum { NO_SEPARATOR = '\0' };

typedef enum { SPLIT_FINE, SPLIT_OPEN_QUOTE, SPLIT_LONG_CELL, SPLIT_WIDE_ROW, SPLIT_NO_MEMORY } SplitFault;

typedef struct {
    char separator; /* a space stands for any run of spaces */
    size_t line;    /* counts on as line ends are passed */
    SplitFault fault;
    struct csv_parser parser;
} Splitter;

typedef struct {
    Span span;       /* unquoted and trimmed */
    bool fleeting;   /* the span is in the splitter's memory, and lasts until the next call */
    const char *end; /* the separator or line end after the cell; NULL on a fault */
} Cell;

Splitter splitter_new(char separator, size_t line);
void splitter_clear(Splitter *splitter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Splitter, splitter_clear)

Cell split_cell(Splitter *splitter, const char *start);

/* The same, for the cell at this position in a row that may be over the limit. */
Cell split_nth_cell(Splitter *splitter, const char *start, size_t position);

/* Explains the splitter's fault, and is false. */
bool splitter_fail(const Splitter *splitter, const char *file, fl_error *error);

static inline bool is_line_end(char letter) {
    return letter == '\n' || letter == '\r';
}

static inline const char *after_line_end(const char *line_end) {
    return line_end + 1 + (line_end[0] == '\r' && line_end[1] == '\n');
}

/* Counts LF, CR LF and a lone CR. It looks at the byte after the span. */
size_t count_line_ends(Span span);

#endif
