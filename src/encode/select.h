/* Choosing a schema for a table: the task, the classes, and which columns are features. */
#ifndef ENCODE_SELECT_H
#define ENCODE_SELECT_H

#include "base/findings.h"
#include "encode/schema.h"

enum { MOST_CLASSES = 1000 };

typedef enum { TASK_GUESS, TASK_REGRESSION, TASK_CLASSIFICATION } Task;

/* Columns by name. Lists end with NULL, and any field but `target` may be NULL. */
typedef struct {
    const char *target, *weight, *group, *time;
    const char *const *features, *const *ignore; /* an entry may be several names and commas */
    Task task;
} Selection;

/* The schema copies what it needs into `arena`. Each guess that the user should hear of becomes a finding. */
bool select_schema(Schema *schema, const Table *table, const Selection *selection, Findings *findings,
                   Arena *arena, fl_error *error);

/* What the reader set aside or repaired. `named` starts each message with the file's name. */
void findings_add_notes(Findings *findings, const Table *table, bool named);

/* Why such a column is not a feature by default; NULL for one that is. */
const char *column_use_reason(ColumnUse use);

/* Sets a flag for each column that the list names. */
bool mark_columns(const Table *table, const char *const *names, bool *marked, fl_error *error);

#endif
