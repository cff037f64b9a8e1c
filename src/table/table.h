/* A table as typed columns, and how to read one from a file. */
#ifndef TABLE_TABLE_H
#define TABLE_TABLE_H

#include <stdint.h>

#include "base/arena.h"
#include "base/parallel.h"
#include "base/sha256.h"

typedef enum { COLUMN_NUMBER, COLUMN_CATEGORY, COLUMN_DATE, COLUMN_TEXT } ColumnType;

/* What a column is good for, going by its name and cells. Only USE_FEATURE is a feature by default. */
typedef enum { USE_FEATURE, USE_ROW_NUMBER, USE_IDENTIFIER, USE_FREE_TEXT, USE_EMPTY } ColumnUse;

/* How the cells of a column are spelt. Zero fields are guessed from the cells. */
typedef struct {
    char decimal;    /* '.' or ',' */
    char date_order; /* 'd' for day first, 'm' for month first */
} Spelling;

typedef struct {
    const char *name; /* trimmed, unique, never empty */
    ColumnType type;
    ColumnUse use;
    Spelling spelling; /* as far as the cells or the options settled it */
    /* One a row, finite or NaN for missing. Dates are days since 1970, with the time as a fraction.
     * Categories and text are indices into `levels`. */
    double *values;
    const char **levels; /* distinct and in strcmp order, so that the order of the rows does not show */
    size_t level_count;
    size_t missing;
} Column;

/* A row or cell that was set aside or repaired, for the user to hear about. */
typedef struct {
    const char *code; /* stable, such as "stray-cells" */
    const char *message;
} TableNote;

typedef struct {
    Arena arena;
    const char *name; /* the path as given, or "standard input" */
    size_t rows;      /* under 2^31 */
    Column *columns;
    size_t column_count;
    GHashTable *by_name; /* each column, by its exact name */
    uint32_t *lines;     /* the line of the file on which each row starts */
    char separator;
    bool has_header;
    Sha256 sha256; /* of the file's bytes, when asked for */
    TableNote *notes;
    size_t note_count;
} Table;

/* A column whose type is known beforehand: from the user, or from the table that a run was made on. */
typedef struct {
    const char *name;
    ColumnType type;
    Spelling spelling; /* used where the table's own cells leave the spelling open */
    bool required;     /* the table must have this column */
} ColumnHint;

typedef enum { HEADER_GUESS, HEADER_PRESENT, HEADER_ABSENT } HeaderChoice;

/* All zero means guess everything. */
typedef struct {
    char separator;             /* --separator */
    HeaderChoice header;        /* --header yes|no */
    Spelling spelling;          /* --decimal, --dates dmy|mdy */
    const char *encoding;       /* --encoding; NULL is UTF-8 */
    const char *sheet;          /* --sheet: of a workbook, by name or number; NULL is the first with cells */
    const char *const *missing; /* --missing: more spellings of a missing cell, ended by NULL */
    const ColumnHint *hints;    /* --type COLUMN=number|category|date|text */
    size_t hint_count;
    bool hash;
} ReadOptions;

/* `path` may be "-" for standard input. The caller frees the table. */
Table *table_read(const char *path, const ReadOptions *options, const Crew *crew, fl_error *error);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* By exact name, or else ignoring letter case and padding. NULL when there is none. */
const Column *table_find(const Table *table, const char *name);

/* As table_find, but a failure names the nearest column. */
const Column *table_require(const Table *table, const char *name, fl_error *error);

/* Text that is the same for spellings that differ only in letter case or spacing. A level of another table
 * that has no exact match should be matched by this, as TRUE here may be true there. The caller frees it. */
char *table_fold(const char *text);

const char *column_type_name(ColumnType type); /* "number", "category", "date" or "text" */

/* Appends a cell in a spelling that reads back as the same value; nothing for a missing one. */
void column_append_cell(const Column *column, size_t row, GString *out);

#endif
