#include "table/table.h"

#include <math.h>

#include "base/text.h"
#include "table/names.h"

void table_free(Table *table) {
    if (!table)
        return;
    g_clear_pointer(&table->by_name, g_hash_table_unref);
    arena_clear(&table->arena);
    g_free(table);
}

char *table_fold(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *folded = g_string_new(NULL);
    span_fold(span_of(valid), folded);
    return g_string_free(folded, FALSE);
}

const Column *table_find(const Table *table, const char *name) {
    const Column *exact = g_hash_table_lookup(table->by_name, name);
    if (exact)
        return exact;
    g_autofree char *wanted = table_fold(name);
    g_autoptr(GString) folded = g_string_new(NULL);
    for (size_t i = 0; i < table->column_count; i++) {
        span_fold(span_of(table->columns[i].name), folded);
        if (strcmp(folded->str, wanted) == 0)
            return &table->columns[i];
    }
    return NULL;
}

const Column *table_require(const Table *table, const char *name, fl_error *error) {
    const Column *column = table_find(table, name);
    if (column)
        return column;
    g_autofree const char **names = g_new0(const char *, table->column_count + 1);
    for (size_t i = 0; i < table->column_count; i++)
        names[i] = table->columns[i].name;
    fail_no_column(table->name, name, names, table->has_header, error);
    return NULL;
}

const char *column_type_name(ColumnType type) {
    static const char *const names[] = {[COLUMN_NUMBER] = "number",
                                        [COLUMN_CATEGORY] = "category",
                                        [COLUMN_DATE] = "date",
                                        [COLUMN_TEXT] = "text"};
    return names[type];
}

/* ISO 8601, with the fewest decimals of a second that give the same double. */
static void append_date(double days, GString *out) {
    enum { SECONDS_A_DAY = 86400, MOST_DECIMALS = 9 };
    double midnight = floor(days) * SECONDS_A_DAY, ticks = 0, ticks_a_second = 1;
    int decimals = 0;
    for (;; decimals++, ticks_a_second *= 10) {
        ticks = round((days - floor(days)) * SECONDS_A_DAY * ticks_a_second);
        if (decimals == MOST_DECIMALS || (midnight + ticks / ticks_a_second) / SECONDS_A_DAY == days)
            break;
    }
    g_autoptr(GDateTime) time =
        g_date_time_new_from_unix_utc((gint64)(midnight + floor(ticks / ticks_a_second)));
    if (!time) /* a time zone moved it out of the years 1 to 9999 */
        return;
    g_autofree char *text = g_date_time_format(time, ticks == 0 ? "%m-%d" : "%m-%dT%H:%M:%S");
    g_string_append_printf(out, "%04d-%s", g_date_time_get_year(time), text);
    if (decimals > 0)
        g_string_append_printf(out, ".%0*ld", decimals, (long)fmod(ticks, ticks_a_second));
}

void column_append_cell(const Column *column, size_t row, GString *out) {
    double value = column->values[row];
    if (isnan(value))
        return;
    if (column->type == COLUMN_NUMBER)
        g_string_append(out, exact_text(value).text);
    else if (column->type == COLUMN_DATE)
        append_date(value, out);
    else
        g_string_append(out, column->levels[(size_t)value]);
}
