/* A column on its way from the grid to the table. Each distinct text is interpreted once, and the type and
 * spelling follow from counts over the whole column, so the order of the rows does not matter. */
#ifndef TABLE_DRAFT_H
#define TABLE_DRAFT_H

#include "table/dictionary.h"
#include "table/grid.h"
#include "table/meaning.h"

/* What all columns share. */
typedef struct {
    const Source *source;
    const Layout *layout;
    const Grid *grid;
    const ReadOptions *options;
    const double *missing_numbers; /* those of --missing, so that -200 also matches -200,0 */
    size_t missing_number_count;
} Setting;

typedef enum {
    DRAFT_DONE,
    DRAFT_OPEN,       /* its own cells do not settle how they are spelt */
    DRAFT_NEEDS_TEXT, /* cells were parsed as plain numbers that turn out to be something else */
} DraftState;

typedef struct {
    const Setting *setting;
    size_t position;
    Column column; /* until it is done, a cell that is no plain number is a box with its number in `words` */
    DraftState state;
    Dictionary words;
    Meaning *meanings; /* one a word */
    size_t plain_numbers;
    size_t kinds[CELL_KINDS]; /* cells of each kind, with the plain numbers */
    size_t odd_units;         /* numbers that count as words, as their unit is not the column's */
    const Meaning *unit;      /* a number with the column's unit, if it has one */
    Arena arena, scratch;     /* for the table, and for the above */
    Notes notes;
} Draft;

/* survey.c: interprets the cells and chooses the type. */
bool draft_survey(Draft *draft, Worker *worker, fl_error *error);

/* values.c: finishes a column of numbers or dates. It is left open if it needs to know how the other columns
 * are spelt and `others` is NULL. */
bool draft_make_values(Draft *draft, const Spelling *others, fl_error *error);

/* levels.c: finishes a column of categories or text. */
bool draft_make_levels(Draft *draft, fl_error *error);

/* use.c: says what a finished column is good for, which may turn categories into text. */
bool draft_choose_use(Draft *draft, size_t table_width, fl_error *error);

static inline const LayoutColumn *draft_layout(const Draft *draft) {
    return &draft->setting->layout->columns[draft->position];
}

static inline size_t draft_line(const Draft *draft, const Word *word) {
    return draft->setting->grid->lines[word->first_row];
}

/* The cells of one kind, and the word that comes first among them. */
typedef struct {
    size_t count;
    const Word *first;
} CellTally;

static inline void tally_word(CellTally *tally, const Word *word) {
    tally->count += word->count;
    if (!tally->first)
        tally->first = word;
}

CellTally draft_tally(const Draft *draft, CellKind kind);

/* Notes the cells, if there are any: "column 'age': 2 cells WHAT (first 'old' on line 7)ADVICE". */
void draft_note(Draft *draft, const char *code, CellTally cells, const char *what, const char *advice);

#endif
