/* An .xlsx workbook. One of its sheets is turned into CSV text, so that it meets the same reader as any
 * table. */
#ifndef TABLE_WORKBOOK_H
#define TABLE_WORKBOOK_H

#include "table/archive.h"
#include "table/notes.h"

/* Appends the sheet of that name or number or, for NULL, the first with any cells. A row keeps its number as
 * a line. */
bool workbook_to_csv(const char *name, const Bytes *file, const char *sheet, Bytes *csv, Notes *notes,
                     fl_error *error);

/* What a sheet's cells refer to. */
typedef struct {
    Archive archive;
    Bytes strings;       /* the shared strings, each ended by a NUL */
    Bytes string_starts; /* a size_t each */
    Bytes date_styles;   /* a byte a style: whether it shows a number as a date or a time */
    bool counts_from_1904;
} Workbook;

bool sheet_to_csv(const Workbook *workbook, const char *part, Bytes *csv, fl_error *error);

#endif
