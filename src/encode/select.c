#include "encode/select.h"

#include <math.h>

#include "encode/select_target.h"

void findings_add_notes(Findings *findings, const Table *table, bool named) {
    for (const TableNote *note = table->notes; note < table->notes + table->note_count; note++)
        findings_add(findings, note->code, "%s%s%s", named ? table->name : "", named ? ": " : "",
                     note->message);
}

bool mark_columns(const Table *table, const char *const *names, bool *marked, fl_error *error) {
    for (; names && *names; names++) {
        /* A name may itself have a comma in it. */
        g_auto(GStrv) pieces = g_strsplit(*names, ",", table_find(table, *names) ? 1 : 0);
        for (char **piece = pieces; *piece; piece++) {
            if (!*g_strstrip(*piece))
                continue;
            const Column *column = table_require(table, *piece, error);
            if (!column)
                return false;
            marked[column - table->columns] = true;
        }
    }
    return true;
}

/* A cycle is worth a feature once the table varies within it and goes round it at least twice. */
static bool has_cycle(const Column *column, size_t rows, DatePart part) {
    static const double cycle_days[PART_COUNT] = {[PART_HOUR] = 1, [PART_WEEKDAY] = 7, [PART_MONTH] = 365};
    enum { FEWEST_ROWS = 100 };
    double first = INFINITY, last = -INFINITY;
    for (size_t row = 0; row < rows; row++) {
        first = fmin(first, column->values[row]);
        last = fmax(last, column->values[row]);
    }
    bool varies = false;
    if (first > last)
        return false;
    for (size_t row = 0; row < rows && !varies; row++)
        varies = fabs(date_part(column->values[row], part) - date_part(first, part)) > 0;
    return rows >= FEWEST_ROWS && varies && last - first >= 2 * cycle_days[part] - 1;
}

static void add_features(Schema *schema, const Column *column, size_t rows, Arena *arena) {
    Source source = source_of(column, arena);
    schema->features[schema->feature_count++] = source;
    for (source.part = PART_HOUR; column->type == COLUMN_DATE && source.part < PART_COUNT; source.part++)
        if (has_cycle(column, rows, source.part))
            schema->features[schema->feature_count++] = source;
}

const char *column_use_reason(ColumnUse use) {
    static const char *const reasons[] = {[USE_ROW_NUMBER] = "row numbers",
                                          [USE_IDENTIFIER] = "identifiers",
                                          [USE_FREE_TEXT] = "free text",
                                          [USE_EMPTY] = "empty"};
    return reasons[use];
}

static void report_left_out(const Table *table, const bool *left_out, Findings *findings) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < table->column_count; i++)
        if (left_out[i])
            g_string_append_printf(list, "%s'%s' (%s)", list->len ? ", " : "", table->columns[i].name,
                                   column_use_reason(table->columns[i].use));
    if (list->len)
        findings_add(findings, "columns-left-out",
                     "Left out of the features: %s. To use one, name it in --features.", list->str);
}

/* Marks the columns that have another job, and checks that they can do it. */
static bool mark_roles(const Table *table, const Selection *selection, bool *busy, fl_error *error) {
    const struct {
        const char *option, *name;
        bool numeric;
    } roles[] = {{"--weight", selection->weight, true},
                 {"--time", selection->time, true},
                 {"--group", selection->group, false}};
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++) {
        if (!roles[i].name)
            continue;
        const Column *column = table_require(table, roles[i].name, error);
        if (!column)
            return false;
        if (column == table_find(table, selection->target))
            return fail(error, "%s names the target '%s'; it needs another column", roles[i].option,
                        column->name);
        if (roles[i].numeric && column->levels)
            return fail(error,
                        "%s: %s needs numbers%s, and '%s' holds text such as '%s'; choose another column",
                        table->name, roles[i].option, roles[i].name == selection->time ? " or dates" : "",
                        column->name, column->levels[0]);
        busy[column - table->columns] = true;
    }
    return true;
}

bool select_schema(Schema *schema, const Table *table, const Selection *selection, Findings *findings,
                   Arena *arena, fl_error *error) {
    size_t columns = table->column_count;
    g_auto(Arena) scratch = {0};
    bool *busy = ARENA_ZEROED(&scratch, bool, columns), *named = ARENA_ZEROED(&scratch, bool, columns);
    bool *ignored = ARENA_ZEROED(&scratch, bool, columns), *left_out = ARENA_ZEROED(&scratch, bool, columns);
    *schema = (Schema){.features = ARENA_NEW(arena, Source, columns * PART_COUNT),
                       .weight = selection->weight ? arena_printf(arena, "%s", selection->weight) : NULL};
    if (scratch.failed || arena->failed)
        return fail_memory(error);
    if (!select_target(&schema->target, table, selection, findings, arena, error) ||
        !mark_roles(table, selection, busy, error) ||
        !mark_columns(table, selection->features, named, error) ||
        !mark_columns(table, selection->ignore, ignored, error))
        return false;
    const Column *target = table_find(table, selection->target);
    if (named[target - table->columns])
        return fail(error, "--features names the target '%s', which would give the answer away; remove it",
                    target->name);
    for (size_t i = 0; i < columns; i++) {
        const Column *column = &table->columns[i];
        if (column == target || ignored[i] || (selection->features ? !named[i] : busy[i]))
            continue;
        left_out[i] = !named[i] && column->use != USE_FEATURE;
        if (!left_out[i])
            add_features(schema, column, table->rows, arena);
    }
    report_left_out(table, left_out, findings);
    return !arena->failed || fail_memory(error);
}
