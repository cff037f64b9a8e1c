/* Column names: finding one as a person typed it, and what a name says about its column. */
#ifndef TABLE_NAMES_H
#define TABLE_NAMES_H

#include "base/error.h"
#include "table/span.h"

/* Finds a name as it is spelt, or else ignoring letter case and padding. The first of equals wins. */
typedef struct {
    GHashTable *exact, *folded;
    GString *key;
} NameIndex;

#define NAME_NOT_FOUND G_MAXSIZE

NameIndex name_index_new(void);
void name_index_add(NameIndex *index, const char *name, size_t position);
size_t name_index_find(const NameIndex *index, Span name);
void name_index_clear(NameIndex *index);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NameIndex, name_index_clear)

/* Names the nearest of `names`, which is ended by NULL, and is false. */
bool fail_no_column(const char *file, const char *wanted, const char *const *names, bool has_header,
                    fl_error *error);

bool name_is_position(const char *name); /* c1, c2, ... */

typedef enum {
    NAME_OTHER,
    NAME_ROW_LABEL,  /* what programs call their row numbers: rownames, Unnamed: 0 */
    NAME_COUNTER,    /* a row number if the values agree: Order, index */
    NAME_IDENTIFIER, /* PassengerId, Sample Number */
    NAME_CODE,       /* zip, area code */
    NAME_PROPER,     /* name, ticket, email */
    NAME_REMARKS,    /* comments, description */
} NameSense;

NameSense name_sense(const char *name);

#endif
