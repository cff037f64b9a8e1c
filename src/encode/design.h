/* Features as the columns of a numeric matrix, learnt from the fitting rows alone.
 *
 * A number gives one column, in which a missing cell takes the mean. A category gives an indicator a level.
 * A feature with missing cells gives an indicator of those too. Over the fitting rows every column has
 * weighted mean 0 and population standard deviation 1; what is constant there gives no column. A level, or
 * a missing cell, that the fitting rows never showed is neutral: 0 in all the columns of its feature. */
#ifndef ENCODE_DESIGN_H
#define ENCODE_DESIGN_H

#include "base/arena.h"
#include "base/error.h"
#include "base/spread.h"
#include "encode/dataset.h"

/* A category keeps its heaviest levels: at most DESIGN_MOST_LEVELS, and fewer when there are many categories.
 * If that leaves some out, they share one indicator with the unseen levels. */
enum { DESIGN_MOST_LEVELS = 128 };

/* In place of a level. */
#define DESIGN_NUMBER UINT32_MAX
#define DESIGN_MISSING (UINT32_MAX - 1)
#define DESIGN_OTHER (UINT32_MAX - 2)

/* Encoded numbers are cut off here, so that their squares fit in a float. */
#define DESIGN_FARTHEST 1e15

/* The column holds (value - centre) * scale, where an indicator's value is 0 or 1. */
typedef struct {
    uint32_t feature, level;
    double centre, scale;
} DesignColumn;

/* The indicators of one feature, which lie side by side, with levels in the order of their names. */
typedef struct {
    size_t feature, first, count;
    size_t level_count;
    const uint8_t *positions; /* of each level, any other value, and a missing cell; `count` for none */
} DesignGroup;

typedef struct {
    const DesignColumn *columns; /* numbers first, then indicators */
    size_t width, numbers;       /* either may be 0 */
    const DesignGroup *groups;
    size_t group_count;
} Design;

/* `weights` has one entry for each of `rows`, or is NULL. `spreads` may be NULL; if not, it holds the spread
 * of each numeric feature over those rows, by feature, which saves a pass. */
bool design_learn(const Dataset *data, Rows rows, const double *weights, const Spread *spreads, Arena *arena,
                  Design *design, fl_error *error);

/* Fills out[column * rows.count + row], for any dataset with the same features. */
void design_encode(const Design *design, const Dataset *data, Rows rows, double *out);

/* The same for one of the first `numbers` columns. */
void design_encode_number(const DesignColumn *column, const Dataset *data, Rows rows, double *out);

/* Which of the group's indicators is 1 for this cell, from 0; `count` when none is. */
static inline size_t design_position(const DesignGroup *group, double cell) {
    if (cell != cell)
        return group->positions[group->level_count + 1];
    return group
        ->positions[cell >= 0 && cell < (double)group->level_count ? (size_t)cell : group->level_count];
}

/* "age", "colour=red", "colour=(other)" or "age=(missing)". */
const char *design_column_name(const Design *design, size_t column, const Dataset *data, Arena *arena);

/* About what `design_learn` would give on this many rows, from a glance at a few of them. */
typedef struct {
    size_t width, numbers, categories;
} DesignSize;

DesignSize design_size(const Dataset *data, Rows rows);

void design_save(const Design *design, GVariantDict *record);
/* False for a record that does not suit these features. */
bool design_load(GVariant *record, const Dataset *data, Arena *arena, Design *design);

/* For the files of the encoder: completes a design that has its columns. False when memory runs out. */
bool design_group(Design *design, const Dataset *data, Arena *arena);

#endif
