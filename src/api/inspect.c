/* How a table was read. */
#include <math.h>

#include "api/result.h"
#include "run/document.h"

enum { EXAMPLES = 3, EXAMPLE_LETTERS = 24 };

static void put_cell(Json *parent, const char *key, const Column *column, size_t row) {
    g_autoptr(GString) cell = g_string_new(NULL);
    column_append_cell(column, row, cell);
    put_string(parent, key, cell->str);
}

static void put_range(Json *entry, const Column *column, size_t rows) {
    size_t least = 0, most = 0;
    for (size_t row = 0; row < rows; row++) {
        least = isnan(column->values[least]) || column->values[row] < column->values[least] ? row : least;
        most = isnan(column->values[most]) || column->values[row] > column->values[most] ? row : most;
    }
    put_cell(entry, "least", column, least);
    put_cell(entry, "most", column, most);
}

static void put_levels(Json *entry, const Column *column) {
    put_count(entry, "distinct", column->level_count);
    Json *examples = put_array(entry, "examples");
    for (size_t level = 0; level < MIN(column->level_count, (size_t)EXAMPLES); level++) {
        const char *name = column->levels[level];
        g_autofree char *start = g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), EXAMPLE_LETTERS));
        g_autofree char *example = g_strconcat(start, strcmp(start, name) != 0 ? "..." : "", NULL);
        put_string(examples, NULL, example);
    }
}

static void put_column(Json *list, const Column *column, size_t rows) {
    Json *entry = put_object(list, NULL);
    put_string(entry, "name", column->name);
    put_string(entry, "type", column_type_name(column->type));
    put_count(entry, "missing", column->missing);
    put_string(entry, "left_out", column_use_reason(column->use));
    if (column->levels)
        put_levels(entry, column);
    else if (column->missing < rows)
        put_range(entry, column, rows);
}

fl_result *fl_inspect(const char *path, const fl_settings *settings, fl_error *error) {
    Crew crew = settings->crew;
    crew.stage = "reading the table";
    g_autoptr(Table) table = settings_suit(settings, "inspect", error)
                                 ? table_read(path, &settings->sample.read, &crew, error)
                                 : NULL;
    if (!table)
        return NULL;
    Json *document = document_new("inspect");
    put_string(document, "name", table->name);
    put_count(document, "rows", table->rows);
    put_string(document, "separator", (char[]){table->separator, '\0'});
    put_flag(document, "header", table->has_header);
    Json *columns = put_array(document, "columns");
    for (size_t column = 0; column < table->column_count; column++)
        put_column(columns, &table->columns[column], table->rows);
    g_auto(Findings) findings = {0};
    findings_add_notes(&findings, table, false);
    document_findings(document, "findings", &findings);
    return result_new(document, settings);
}
