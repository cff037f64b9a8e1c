/* The fitting rows as bytes, laid out for histograms. */
#ifndef FAMILY_TREES_BOOST_TABLE_H
#define FAMILY_TREES_BOOST_TABLE_H

#include "family/trees/boost.h"

/* A level with fewer rows than this has no say in which way it goes. LightGBM's and scikit-learn's value. */
enum { LEAST_LEVEL_ROWS = 10 };

/* Up to LANES neighbouring columns of one kind, which are counted and searched together. */
typedef struct {
    const uint64_t *words; /* by row: a byte for each column */
    size_t first_column, lanes;
    size_t bins;   /* the most in any of its columns */
    size_t offset; /* bins in the groups before it */
    bool categories, has_missing;
} ColumnGroup;

typedef struct {
    size_t rows;
    const uint8_t **bytes; /* [column][row] */
    ColumnGroup *groups;
    size_t group_count, total_bins;
} BoostTable;

/* Also gives `model` its columns, in `arena`. Columns that cannot fill two leaves are left out. */
bool boost_table_build(const FitTask *task, Boost *model, Arena *arena, BoostTable *table, Arena *scratch,
                       fl_error *error);

/* Numbers and categories each fill their groups in turn, so a column is at most one group further on. */
static inline const ColumnGroup *group_of(const BoostTable *table, size_t column) {
    const ColumnGroup *group = &table->groups[column / LANES];
    return column < group->first_column + group->lanes ? group : group + 1;
}

#endif
