/* Collects what the user should hear about how a table was read. */
#ifndef TABLE_NOTES_H
#define TABLE_NOTES_H

#include "table/table.h"

typedef struct Note {
    struct Note *next;
    TableNote note;
    size_t count; /* of the rows or cells that it is about */
} Note;

typedef struct {
    Arena arena;
    Note *first, *last;
} Notes;

void notes_add(Notes *notes, const char *code, size_t count, const char *format, ...) G_GNUC_PRINTF(4, 5);

/* Moves the notes of `from` to the end of `notes`. */
void notes_adopt(Notes *notes, Notes *from);

/* Gives the notes to the table. After the first few of a code, the rest are summed up in one. */
bool notes_publish(const Notes *notes, Table *table, fl_error *error);

/* "1 row" or "2,637 rows". */
typedef struct {
    char text[80];
} Counted;

Counted counted(size_t count, const char *noun);

#endif
