/* Which of the first records names the columns, and where the rows begin. */
#ifndef TABLE_HEADER_H
#define TABLE_HEADER_H

#include "table/preview.h"
#include "table/table.h"

typedef struct {
    const Record *header;    /* NULL when there is none */
    const Record *first_row; /* may be one past the last record */
} Heading;

/* The preview must hold a record. */
bool heading_find(Heading *heading, const Preview *preview, const ReadOptions *options, Arena *arena,
                  fl_error *error);

#endif
