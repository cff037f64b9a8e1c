/* Columns that may tie rows together: subjects and dates. */
#include <math.h>

#include "audit/suspects.h"
#include "base/sort.h"

/* Folds need a few subjects or moments each. Without a telling name, it takes more levels than most
 * categories have. */
enum { FEWEST_NAMED = 6, FEWEST_UNNAMED = 15, FEWEST_MOMENTS = 12, MOST_COMPARED = 64, GLANCE_ROWS = 64 };

static const char SUBJECT_NAME[] =
    "^(subj|subject|patient|person|participant|individual|user|customer|client|member|student|employee|"
    "speaker|author|writer|player|donor|household|animal|mouse|specimen|device|session)[ "
    "_.-]*(id|no|nr|num|number|code|name|#)?$";
static const char IDENTIFIER_NAME[] = "((^|[^a-zA-Z])(?i:id)|[a-z]I[dD])$";
static const char SERIAL_LEVEL[] = "^[[:alpha:]]*[ _-]?[0-9]+$|^[0-9a-f-]{8,}$";
static const char NOT_A_TIMELINE[] = "birth|born|dob|built|founded|expir";

static bool matches(const char *pattern, const char *text, bool any_case) {
    return g_regex_match_simple(pattern, text, any_case ? G_REGEX_CASELESS : 0, 0);
}

/* The rows that have a value, sorted by it. */
typedef struct {
    uint32_t *rows;
    bool *repeats; /* the value of the row before */
    size_t count, values;
} Runs;

static bool find_runs(Runs *runs, const Column *column, Rows rows, Arena *arena, fl_error *error) {
    uint64_t *keys = ARENA_NEW(arena, uint64_t, rows.count);
    *runs = (Runs){ARENA_NEW(arena, uint32_t, rows.count), ARENA_NEW(arena, bool, rows.count)};
    if (arena->failed)
        return fail_memory(error);
    for (size_t at = 0; at < rows.count; at++)
        if (!isnan(column->values[rows.index[at]])) {
            keys[runs->count] = sort_key(column->values[rows.index[at]]);
            runs->rows[runs->count++] = rows.index[at];
        }
    if (!sort_by_key(keys, runs->rows, runs->count, error))
        return false;
    for (size_t at = 0; at < runs->count; at++)
        runs->values += !(runs->repeats[at] = at > 0 && keys[at] == keys[at - 1]);
    return true;
}

/* Labels are whole numbers or words. A glance rules out most measurements before any sorting. */
static bool may_hold_labels(const Column *column, Rows rows) {
    for (size_t at = 0; !column->levels && at < MIN(rows.count, (size_t)GLANCE_ROWS); at++)
        if (column->values[rows.index[at]] - floor(column->values[rows.index[at]]) > 0)
            return false;
    return true;
}

/* A subject brings attributes, such as age and sex: columns that vary in the table and never within a
 * subject. */
static size_t count_attributes(const Audit *audit, const Column *subject, const Runs *runs) {
    const Table *table = audit->order.table;
    size_t attributes = 0;
    for (const Column *other = table->columns;
         other < table->columns + MIN(table->column_count, (size_t)MOST_COMPARED); other++) {
        bool varies_within = other == subject || other == audit->order.target_column, varies = false;
        for (size_t at = 1; !varies_within && at < runs->count; at++) {
            bool differs = fabs(other->values[runs->rows[at]] - other->values[runs->rows[at - 1]]) > 0;
            *(runs->repeats[at] ? &varies_within : &varies) |= differs;
        }
        attributes += varies && !varies_within;
    }
    return attributes;
}

static bool has_serial_levels(const Column *column) {
    return column->levels && matches(SERIAL_LEVEL, column->levels[0], true) &&
           matches(SERIAL_LEVEL, column->levels[column->level_count / 2], true) &&
           matches(SERIAL_LEVEL, column->levels[column->level_count - 1], true);
}

/* Whole numbers that leave few gaps, as serial numbers do and amounts mostly do not. */
static bool numbered_in_turn(const Column *column, const Runs *runs) {
    return column->values[runs->rows[runs->count - 1]] - column->values[runs->rows[0]] <
           1.5 * (double)runs->values;
}

static void consider_subject(const Audit *audit, const Column *column, const Runs *runs, Suspects *suspects) {
    Tie tie = {TIE_SUBJECT, column, runs->values, runs->count};
    if (runs->values < FEWEST_NAMED || 10 * runs->values > 9 * runs->count)
        return;
    tie.needs_other_signs = !matches(SUBJECT_NAME, column->name, true);
    if (!tie.needs_other_signs ||
        (runs->values >= FEWEST_UNNAMED && 2 * runs->values <= runs->count &&
         (matches(IDENTIFIER_NAME, column->name, false) || has_serial_levels(column) ||
          ((column->levels || numbered_in_turn(column, runs)) &&
           count_attributes(audit, column, runs) >= 2))))
        suspects_add(suspects, tie);
}

/* Rows without a value would have to be set aside, so the column must be nearly full. */
static bool is_candidate(const Audit *audit, const Column *column) {
    bool is_weight = audit->schema->weight && column == table_find(audit->order.table, audit->schema->weight);
    return column != audit->order.target_column && !is_weight && column->use != USE_ROW_NUMBER &&
           20 * column->missing <= audit->order.table->rows &&
           (column->type == COLUMN_DATE || may_hold_labels(column, audit->open));
}

bool suspect_columns(const Audit *audit, Suspects *suspects, fl_error *error) {
    enum { MOST_SORTED = 200 }; /* past this many, only a column's name can make it a suspect */
    const Table *table = audit->order.table;
    size_t sorted = 0;
    for (const Column *column = table->columns; column < table->columns + table->column_count; column++) {
        if (!is_candidate(audit, column) || (sorted++ >= MOST_SORTED && column->type == COLUMN_NUMBER &&
                                             !matches(SUBJECT_NAME, column->name, true)))
            continue;
        g_auto(Arena) arena = {0};
        Runs runs;
        if (!find_runs(&runs, column, audit->open, &arena, error))
            return false;
        if (column->type != COLUMN_DATE)
            consider_subject(audit, column, &runs, suspects);
        else if (audit->may_order_by_time && runs.values >= FEWEST_MOMENTS &&
                 !matches(NOT_A_TIMELINE, column->name, true))
            suspects_add(suspects, (Tie){TIE_TIME, column, runs.values, runs.count});
    }
    return true;
}
