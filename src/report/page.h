/* Plain text for an 80-column terminal. Whatever passes through here has its control characters spelt out. */
#ifndef REPORT_PAGE_H
#define REPORT_PAGE_H

#include "base/json.h"
#include "base/text.h"

typedef struct {
    GString *text;
    /* If not NULL, an array that also gets each block unwrapped, for another medium to lay out: {heading},
     * {label, text}, {findings} or {alignment, titled, cells}. */
    Json *outline;
} Page;

/* `label`, padded to `indent` columns, and then the text, wrapped so that it stays right of the label. */
void page_write(Page *page, const char *label, size_t indent, const char *format, ...) G_GNUC_PRINTF(4, 5);

/* One empty line, however often it is asked for, and none at the top. */
void page_gap(Page *page);
void page_heading(Page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The messages of a list of findings, as bullets under a heading; nothing for an empty list. */
void page_findings(Page *page, const char *heading, Json *findings);

/* An indented table, filled a cell at a time. The last column wraps if it is left-aligned. */
typedef struct {
    const char *alignment; /* 'l' or 'r' for each column */
    bool untitled;         /* its first row is not the columns' titles */
    GPtrArray *cells;
} Grid;

void grid_cell(Grid *grid, const char *format, ...) G_GNUC_PRINTF(2, 3);
void grid_row(Grid *grid, const char *const *cells); /* one for each column */
void grid_finish(Grid *grid, Page *page);            /* prints the grid and empties it */

/* A score with as many decimals as suit `typical`, so that a column of them lines up; "-" for none. */
NumberText score_text(double score, double typical);

/* Three digits, for a sentence. */
NumberText brief_text(double value);

/* "s" unless the count is one. */
const char *plural(size_t count);

#endif
