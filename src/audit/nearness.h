/* Finding rows that are far nearer to each other than to any others. */
#ifndef AUDIT_NEARNESS_H
#define AUDIT_NEARNESS_H

#include "base/error.h"
#include "base/rows.h"
#include "encode/dataset.h"

/* The chance that two rows have the same cell, from a sample of pairs. `rows` are in no meaningful order. */
double chance_of_equal_cells(const Feature *feature, Rows rows);

/* If the rows come in tight huddles, sets *found and calls `join` with the positions of pairs in a huddle. */
bool join_near_rows(const Dataset *data, Rows rows, void (*join)(void *, uint32_t, uint32_t), void *context,
                    bool *found, fl_error *error);

#endif
