/* Which columns of a table are the target and the features, and how any table with them becomes a dataset. */
#ifndef ENCODE_SCHEMA_H
#define ENCODE_SCHEMA_H

#include "base/rows.h"
#include "encode/dataset.h"
#include "table/table.h"

/* A date gives its place in time and, where the table spans enough of them, its place in each cycle. */
typedef enum { PART_WHOLE, PART_HOUR, PART_WEEKDAY, PART_MONTH, PART_COUNT } DatePart;

double date_part(double days, DatePart part);
const char *date_part_name(DatePart part);

typedef struct {
    const char *column;
    ColumnType type;
    Spelling spelling;
    DatePart part;
    const char *const *levels; /* of a category, in strcmp order */
    size_t level_count;
} Source;

typedef struct {
    Source target; /* its levels are the classes; it has none in regression */
    Source *features;
    size_t feature_count;
    const char *weight; /* a column, or NULL */
} Schema;

/* Some rows of a table, on their way into a dataset. */
typedef struct {
    const Table *table;
    Rows rows;
    const double *target; /* by row of the table; NULL for rows to predict */
} Segment;

/* Takes out the features that come from this column. */
void schema_remove(Schema *schema, const char *column);

/* A value for each row of the table: the number or the class, and NaN where the cell is missing. */
double *schema_target(const Schema *schema, const Table *table, Arena *arena, fl_error *error);

/* The segments' rows, one after another. Each category gets one more level, for values that the schema lacks.
 * The dataset borrows names from the schema. With no segments it describes the features and has no rows. */
bool schema_dataset(const Schema *schema, const Segment *segments, size_t segment_count, const Crew *crew,
                    Arena *arena, Dataset *data, fl_error *error);

/* Hints that read another file's features as the schema's were read, with room for `spare` more after them.
 */
ColumnHint *schema_hints(const Schema *schema, size_t spare, size_t *count, Arena *arena);

/* The position of a level, or `level_count` if there is none. Failing an exact match, letter case and spacing
 * are ignored.
 */
size_t source_level(const Source *source, const char *name);

#endif
