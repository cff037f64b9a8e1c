/* Columns that may tie rows together: subjects and dates. */
#include <math.h>

#include "audit/suspects.h"
#include "base/sort.h"

/* Folds need a few subjects or moments each. Without a telling name, it takes more levels than most
 * categories have. */
enum { FEWEST_NAMED = 6, FEWEST_UNNAMED = 15, FEWEST_MOMENTS = 12, MOST_COMPARED = 64, GLANCE_ROWS = 64 };

static const char SUBJECT_NAME[] =
    "^(name|subj|subject|patient|person|participant|individual|user|customer|client|member|student|employee|"
    "speaker|author|writer|player|donor|household|animal|mouse|specimen|device|session)[ "
    "_.-]*(id|no|nr|num|number|code|name|#)?$";
static const char IDENTIFIER_NAME[] = "((^|[^a-zA-Z])(?i:id)|[a-z]I[dD])$";
static const char SERIAL_LEVEL[] = "^[[:alpha:]]*[ _-]?[0-9]+$|^[0-9a-f-]{8,}$";
static const char CATEGORY_NAME[] = "city|town|country|region|state|county|district|hood|zone|zip|post|categ|"
                                    "type|kind|class|brand|make|colou?r|species|occupation";
static const char TIME_NAME[] = "date|time|day|epoch|stamp|^ts$|_at$";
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
        (runs->values >= FEWEST_UNNAMED && !matches(CATEGORY_NAME, column->name, true) &&
         2 * runs->values <= runs->count &&
         (matches(IDENTIFIER_NAME, column->name, false) || has_serial_levels(column) ||
          ((column->levels || numbered_in_turn(column, runs)) &&
           count_attributes(audit, column, runs) >= 2))))
        suspects_add(suspects, tie);
}

/* Also dates written as 20260131, and seconds since 1970. A time that is a small number is more often an
 * input. */
static bool is_timeline(const Column *column, Rows rows) {
    bool is_stamp = column->type == COLUMN_NUMBER &&
                    fmax(column->values[rows.index[0]], column->values[rows.index[1]]) > 1.9e7 &&
                    matches(TIME_NAME, column->name, true);
    return column->type == COLUMN_DATE || is_stamp;
}

/* A date that is spread over the columns year, month and perhaps day, as one column that sorts alike. */
static const Column *date_from_parts(const Audit *audit) {
    const Table *table = audit->order.table;
    const Column *year = table_find(table, "year"), *month = table_find(table, "month"),
                 *day = table_find(table, "day");
    if (!year || !month || year->levels || month->levels || year->missing + month->missing > 0)
        return NULL;
    double *values = ARENA_NEW(audit->arena, double, table->rows);
    for (size_t row = 0; values && row < table->rows; row++)
        values[row] = 1e4 * year->values[row] + 100 * month->values[row] +
                      (day && !day->levels && !day->missing ? day->values[row] : 1);
    bool involves_target = audit->order.target_column == year || audit->order.target_column == month ||
                           audit->order.target_column == day;
    return values && !involves_target
               ? arena_copy(audit->arena, &(Column){.name = "year and month", .values = values}, 1,
                            sizeof(Column))
               : NULL;
}

static bool consider_timeline(const Audit *audit, const Column *column, Suspects *suspects, fl_error *error) {
    g_auto(Arena) arena = {0};
    Runs runs;
    if (!column || !audit->may_order_by_time || matches(NOT_A_TIMELINE, column->name, true))
        return true;
    if (!find_runs(&runs, column, audit->open, &arena, error))
        return false;
    if (runs.values >= FEWEST_MOMENTS)
        suspects_add(suspects, (Tie){TIE_TIME, column, runs.values, runs.count});
    return true;
}

/* Rows without a value would have to be set aside, so the column must be nearly full. */
static bool is_candidate(const Audit *audit, const Column *column) {
    bool is_weight = audit->schema->weight && column == table_find(audit->order.table, audit->schema->weight);
    return column != audit->order.target_column && !is_weight && column->use != USE_ROW_NUMBER &&
           20 * column->missing <= audit->order.table->rows;
}

bool suspect_columns(const Audit *audit, Suspects *suspects, fl_error *error) {
    enum { MOST_SORTED = 200 }; /* past this many, only a column's name can make it a suspect */
    const Table *table = audit->order.table;
    size_t sorted = 0;
    for (const Column *column = table->columns; column < table->columns + table->column_count; column++) {
        if (!is_candidate(audit, column))
            continue;
        g_auto(Arena) arena = {0};
        Runs runs;
        if (is_timeline(column, audit->open)) {
            if (!consider_timeline(audit, column, suspects, error))
                return false;
        } else if (may_hold_labels(column, audit->open) &&
                   (sorted++ < MOST_SORTED || matches(SUBJECT_NAME, column->name, true))) {
            if (!find_runs(&runs, column, audit->open, &arena, error))
                return false;
            consider_subject(audit, column, &runs, suspects);
        }
    }
    return consider_timeline(audit, date_from_parts(audit), suspects, error);
}
