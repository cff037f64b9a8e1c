/* What the text of one cell could mean, before the rest of its column is heard. */
#ifndef TABLE_MEANING_H
#define TABLE_MEANING_H

#include "table/span.h"

typedef enum {
    CELL_WORD,
    CELL_NUMBER,
    CELL_DATE,
    CELL_MISSING,     /* in any column: NA, ? */
    CELL_ERROR,       /* missing too, but worth a note: #DIV/0! */
    CELL_PLACEHOLDER, /* missing among numbers or dates, a level among categories: None, -, inf */
    CELL_KINDS
} CellKind;

/* A number has a reading for each decimal mark, and a date for each order of day and month. */
enum { WITH_POINT = 0, WITH_COMMA = 1, DAY_FIRST = 0, MONTH_FIRST = 1, EITHER_WAY = -1 };

typedef struct {
    double readings[2]; /* NaN where the cell cannot be read that way */
    CellKind kind;
    char unit[16];      /* "kg", "%" or "$"; empty for a bare number */
    signed char custom; /* the reading to take where nothing else decides: $1,234 or 03.04.2026 */
    bool is_money;
    bool proves_nothing; /* 24-01-31 may start with its year, so it cannot show the order of a column */
} Meaning;

Meaning meaning_of(Span cell);

/* The one reading that the cell allows, or EITHER_WAY. */
int meaning_vote(const Meaning *meaning);

/* The two halves of meaning_of. They take text in plain letters, and leave `meaning` alone on failure. */
bool read_number(const char *text, Meaning *meaning);
bool read_date(const char *text, Meaning *meaning);

/* Digits that a number would not give back: 00123, or more of them than a double holds. */
static inline bool is_code(Span cell) {
    enum { EXACT_DIGITS = 15 };
    return (cell.length > EXACT_DIGITS || (cell.length > 1 && cell.text[0] == '0')) &&
           strspn(cell.text, "0123456789") >= cell.length;
}

#endif
