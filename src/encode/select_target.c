#include "encode/select_target.h"

#include <math.h>
#include <string.h>

#include "base/sort.h"
#include "base/text.h"

enum { MOST_GUESSED_CLASSES = 50 };

typedef struct {
    double value[MOST_CLASSES + 1];
    size_t rows[MOST_CLASSES + 1];
    size_t count; /* stops one past the most that was asked for */
} Distinct;

static void count_distinct(Distinct *distinct, const Column *column, size_t rows, size_t most) {
    distinct->count = 0;
    for (size_t row = 0; row < rows && distinct->count <= most; row++) {
        if (isnan(column->values[row]))
            continue;
        size_t at = 0;
        while (at < distinct->count && distinct->value[at] != column->values[row])
            at++;
        if (at == distinct->count) {
            distinct->value[distinct->count] = column->values[row];
            distinct->rows[distinct->count++] = 0;
        }
        distinct->rows[at]++;
    }
}

/* Whole numbers are class codes when the name says so, or when they run up from 0 or 1 and are about equally
 * common. Counts and ratings, the other whole-number targets, bunch up around some value. */
static bool looks_like_codes(const Distinct *distinct, const char *name) {
    double least = INFINITY, most = -INFINITY;
    size_t rarest = SIZE_MAX, commonest = 0, rows = 0;
    for (size_t at = 0; at < distinct->count; at++) {
        if (distinct->value[at] != floor(distinct->value[at]))
            return false;
        least = fmin(least, distinct->value[at]);
        most = fmax(most, distinct->value[at]);
        rarest = MIN(rarest, distinct->rows[at]);
        commonest = MAX(commonest, distinct->rows[at]);
        rows += distinct->rows[at];
    }
    if (distinct->count == 2)
        return rows > 2 || (least == 0 && most == 1);
    if (distinct->count < 2 || distinct->count > MOST_GUESSED_CLASSES)
        return false;
    bool named = g_regex_match_simple("(^|[^a-z])(class|label|category|species|type|digit)$", name,
                                      G_REGEX_CASELESS, 0);
    bool consecutive = (least == 0 || least == 1) && most - least + 1 == (double)distinct->count;
    return (named && rows >= 5 * distinct->count) || (consecutive && rarest >= 10 && commonest <= 2 * rarest);
}

static void name_classes(Source *target, const Distinct *distinct, Arena *arena) {
    const char **names = ARENA_NEW(arena, const char *, distinct->count);
    for (size_t at = 0; names && at < distinct->count; at++)
        names[at] = arena_printf(arena, "%s", exact_text(distinct->value[at]).text);
    if (!arena->failed)
        sort_names(names, distinct->count);
    target->levels = names;
    target->level_count = distinct->count;
}

/* Squares of the target, and squares of those in its standard errors, have to fit in a double. */
static bool check_magnitude(const Table *table, const Column *column, fl_error *error) {
    double largest = 0;
    for (size_t row = 0; row < table->rows; row++)
        largest = fabs(column->values[row]) > largest ? fabs(column->values[row]) : largest;
    return largest == 0 || (largest <= 1e60 && largest >= 1e-60) ||
           fail(error,
                "%s: the largest value of the target '%s' is %s, outside the limits of 1e-60 and 1e60; "
                "rescale that column",
                table->name, column->name, rounded_text(largest, 3).text);
}

static bool check_classes(const Source *target, const Table *table, bool numeric, Task task,
                          fl_error *error) {
    if (target->level_count < 2)
        return fail(error,
                    "%s: the target '%s' is '%s' in every row, so there is nothing to tell apart; add rows "
                    "of another class",
                    table->name, target->column, target->levels[0]);
    if (target->level_count > MOST_CLASSES)
        return fail(error, "%s: the target '%s' has more than the limit of %s classes; %s", table->name,
                    target->column, count_text(MOST_CLASSES).text,
                    numeric ? "pass --task regression" : "merge some, or choose another --target");
    if (task == TASK_GUESS && table->rows >= 20 && 2 * target->level_count > table->rows)
        return fail(error,
                    "%s: the target '%s' is text with %zu different values in %zu rows, too many to be "
                    "classes; choose another --target, or insist with --task classification",
                    table->name, target->column, target->level_count, table->rows);
    return true;
}

Source source_of(const Column *column, Arena *arena) {
    const char **levels = column->levels ? ARENA_NEW(arena, const char *, column->level_count) : NULL;
    for (size_t level = 0; levels && level < column->level_count; level++)
        levels[level] = arena_printf(arena, "%s", column->levels[level]);
    return (Source){arena_printf(arena, "%s", column->name),
                    column->type,
                    column->spelling,
                    PART_WHOLE,
                    levels,
                    column->level_count};
}

bool select_target(Source *target, const Table *table, const Selection *selection, Findings *findings,
                   Arena *arena, fl_error *error) {
    const Column *column = table_require(table, selection->target, error);
    Task task = selection->task;
    if (!column)
        return false;
    if (column->missing == table->rows)
        return fail(error, "%s: the target '%s' has no values; choose another --target", table->name,
                    column->name);
    if (column->type == COLUMN_DATE || (column->levels && task == TASK_REGRESSION))
        return fail(error,
                    "%s: the target '%s' reads as %s, not as numbers; `fitladder inspect` shows its cells, "
                    "and --type or --missing can change how they are read",
                    table->name, column->name, column->levels ? "text" : "dates");
    *target = source_of(column, arena);
    if (!column->levels && task != TASK_REGRESSION) {
        Distinct distinct;
        count_distinct(&distinct, column, table->rows,
                       task == TASK_GUESS ? MOST_GUESSED_CLASSES : MOST_CLASSES);
        if (task == TASK_CLASSIFICATION || looks_like_codes(&distinct, column->name))
            name_classes(target, &distinct, arena);
        if (task == TASK_GUESS && target->level_count > 2)
            findings_add(findings, "task-guessed",
                         "The numbers in '%s' look like codes, and are taken as %zu classes. If they are "
                         "amounts, pass --task regression.",
                         column->name, target->level_count);
    }
    if (arena->failed)
        return fail_memory(error);
    return target->levels ? check_classes(target, table, !column->levels, task, error)
                          : check_magnitude(table, column, error);
}
