#include "table/support.h"

#include <unistd.h>

Table *read_bytes(const void *bytes, size_t size, ReadOptions options, size_t threads, fl_error *error) {
    g_autofree char *path = NULL;
    int descriptor = g_file_open_tmp("table-XXXXXX.csv", &path, NULL);
    cr_assert_eq(write(descriptor, bytes, size), (ssize_t)size);
    close(descriptor);
    Table *table = table_read(path, &options, &(Crew){.threads = threads}, error);
    unlink(path);
    return table;
}

Table *must_read(const char *text, ReadOptions options) {
    fl_error error = {0};
    Table *table = read_bytes(text, strlen(text), options, 2, &error);
    cr_assert_not_null(table, "%s", error.message);
    return table;
}

char *describe(const Table *table, bool with_notes) {
    GString *out = g_string_new(NULL);
    for (const Column *column = table->columns; column < table->columns + table->column_count; column++) {
        g_string_append_printf(out, "%s%s%c", out->len ? " " : "", column->name, "#:@~"[column->type]);
        for (size_t row = 0; row < table->rows; row++)
            column_append_cell(column, row, g_string_append(out, row ? "|" : ""));
    }
    for (size_t i = 0; with_notes && i < table->note_count; i++)
        g_string_append_printf(out, " [%s]", table->notes[i].code);
    return g_string_free(out, FALSE);
}

void check_examples(const Example *examples, size_t count) {
    for (const Example *example = examples; example < examples + count; example++) {
        fl_error error = {0};
        g_autoptr(Table) table =
            read_bytes(example->text, strlen(example->text), example->options, 1, &error);
        g_autofree char *found = table ? describe(table, true) : g_strdup(error.message);
        bool as_expected = example->expected[0] == '!' ? !table && strstr(found, example->expected + 1)
                                                       : strcmp(found, example->expected) == 0;
        g_autofree char *shown = g_strescape(example->text, NULL);
        cr_expect(as_expected, "%.200s gave <%.400s>, not <%s>", shown, found, example->expected);
    }
}
