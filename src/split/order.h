/* A table's rows in an order that follows from their values alone, so that re-saving or reordering the file
 * changes neither the seal nor any score. */
#ifndef SPLIT_ORDER_H
#define SPLIT_ORDER_H

#include "split/lineup.h"
#include "table/table.h"

typedef struct {
    const Table *table;
    const Column *target_column, *group, *time; /* the last two may be NULL */
    const double *target;                       /* a row each: the number or class; NaN leaves the row out */
    size_t classes;
} OrderRequest;

typedef struct {
    Rows rows;    /* of the table */
    RowTies ties; /* by position in `rows` */
} Ordered;

bool order_rows(Ordered *ordered, const OrderRequest *request, const Crew *crew, Arena *arena,
                fl_error *error);

/* The same for equal cells of any two tables. The cell is not missing. */
uint64_t cell_key(const Column *column, size_t row);

/* A hash of all of each row's values, ascending: the same for the same rows in any saving of a table. */
uint64_t *row_fingerprints(const Table *table, Rows rows, const Crew *crew, Arena *arena, fl_error *error);

/* The rows at those ascending positions. Check the arena afterwards. */
Ordered ordered_take(const Ordered *ordered, Rows positions, Arena *arena);

#endif
