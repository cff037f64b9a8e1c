#include "table/support.h"

typedef struct {
    const char *name, *prefix; /* each cell is the prefix and then a number */
    int rows, first, step, repeats, other_columns;
    ColumnUse use;
} UseExample;

static ColumnUse use_of(const UseExample *example, int stride) {
    g_autoptr(GString) text = g_string_new(example->name);
    for (int other = 0; other < example->other_columns; other++)
        g_string_append_printf(text, ",v%d", other);
    for (int i = 0; i < example->rows; i++) {
        int row = i * stride % example->rows;
        g_string_append_printf(text, "\n%s%d", example->prefix,
                               example->first + row / example->repeats * example->step);
        for (int other = 0; other < example->other_columns; other++)
            g_string_append_printf(text, ",%d.5", row % 7);
    }
    g_autoptr(Table) table = must_read(text->str, (ReadOptions){0});
    return table->columns[0].use;
}

Test(table, uses_follow_from_names_and_values_in_any_row_order) {
    static const UseExample examples[] = {{"x", "", 21, 0, 1, 1, 1, USE_FEATURE},
                                          {"x", "", 500, 1, 1, 1, 1, USE_FEATURE},
                                          {"month", "", 10, 1, 1, 1, 2, USE_FEATURE},
                                          {"year", "", 16, 1947, 1, 1, 6, USE_FEATURE},
                                          {"day", "", 90, 1, 1, 1, 5, USE_FEATURE},
                                          {"price", "", 500, 900, 37, 1, 5, USE_FEATURE},
                                          {"Reynolds number", "", 50, 900, 37, 1, 5, USE_FEATURE},
                                          {"acid", "", 50, 1, 3, 1, 5, USE_FEATURE},
                                          {"order", "", 50, 1, 1, 10, 5, USE_FEATURE},
                                          {"subject#", "", 400, 1, 1, 10, 5, USE_FEATURE},
                                          {"town", "t", 3000, 1, 1, 10, 5, USE_FEATURE},
                                          {"rownames", "", 5, 1, 1, 1, 2, USE_ROW_NUMBER},
                                          {"", "", 30, 0, 2, 1, 2, USE_ROW_NUMBER},
                                          {"Order", "", 30, 1, 1, 1, 2, USE_ROW_NUMBER},
                                          {"anything", "", 300, 1, 1, 1, 4, USE_ROW_NUMBER},
                                          {"PassengerId", "", 30, 1, 1, 1, 4, USE_IDENTIFIER},
                                          {"PID", "", 30, 5000, 91, 1, 4, USE_IDENTIFIER},
                                          {"Sample Number", "", 60, 1, 1, 2, 4, USE_IDENTIFIER},
                                          {"customerid", "", 30, 7, 9, 1, 4, USE_IDENTIFIER},
                                          {"name", "Ann ", 5, 1, 1, 1, 4, USE_IDENTIFIER},
                                          {"tag", "k", 40, 1, 1, 1, 4, USE_IDENTIFIER},
                                          {"story", "it was a long night ", 40, 1, 1, 1, 4, USE_FREE_TEXT},
                                          {"Comments", "seen on day ", 40, 1, 1, 10, 4, USE_FREE_TEXT}};
    for (const UseExample *example = examples; example < examples + G_N_ELEMENTS(examples); example++) {
        cr_expect_eq(use_of(example, 1), example->use, "%s", example->name);
        cr_expect_eq(use_of(example, 101), example->use, "%s, reordered", example->name);
    }
}

Test(table, a_hint_overrides_the_use_unless_the_column_is_empty) {
    g_autoptr(Table) table =
        must_read("id,c,e\n1,a,\n2,a,NA\n",
                  (ReadOptions){HINTS({"id", COLUMN_NUMBER}, {"c", COLUMN_TEXT}, {"e", COLUMN_NUMBER})});
    cr_assert_eq(table->columns[0].use, USE_FEATURE);
    cr_assert_eq(table->columns[1].use, USE_FREE_TEXT);
    cr_assert_eq(table->columns[2].use, USE_EMPTY);
}

static char *left_out(const Table *table) {
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].use != USE_FEATURE)
            g_string_append_printf(names, "%s;", table->columns[i].name);
    return g_string_free(names, FALSE);
}

Test(table, public_tables_have_their_published_shapes) {
    static const struct {
        const char *file;
        size_t rows, columns;
        const char *left_out;
    } tables[] = {{"abalone.csv", 4177, 9, ""},
                  {"adult.csv", 32561, 15, ""},
                  {"air_quality.csv", 9357, 15, ""},
                  {"algerian_fires.csv", 244, 14, ""},
                  {"ames.csv", 2930, 83, "rownames;Order;PID;"},
                  {"auto_mpg.csv", 398, 9, "name;"},
                  {"bike_hour.csv", 17379, 17, "instant;"},
                  {"breast_cancer_wdbc.csv", 569, 32, "id;"},
                  {"digits.csv", 1797, 65, ""},
                  {"mammography.csv", 11183, 7, ""},
                  {"mushrooms.csv", 8124, 23, ""},
                  {"parkinsons_updrs.data", 5875, 22, ""},
                  {"penguins_raw.csv", 344, 17, "Sample Number;Individual ID;Comments;"},
                  {"permeability_qsar.csv", 165, 1109, "rownames;"},
                  {"titanic.csv", 891, 12, "PassengerId;Name;Ticket;Cabin;"},
                  {"winequality_red.csv", 1599, 12, ""}};
    const char *shared = g_getenv("FITLADDER_SHARED") ? g_getenv("FITLADDER_SHARED") : "../shared";
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        char path[4096];
        g_snprintf(path, sizeof path, "%s/data/tables/%s", shared, tables[i].file);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            cr_skip_test("no shared tables; set FITLADDER_SHARED");
        fl_error error = {0};
        g_autoptr(Table) table = table_read(path, &(ReadOptions){0}, &(Crew){.threads = 2}, &error);
        cr_assert_not_null(table, "%s", error.message);
        g_autofree char *names = left_out(table);
        cr_expect(table->rows == tables[i].rows && table->column_count == tables[i].columns, "%s", path);
        cr_expect_str_eq(names, tables[i].left_out);
    }
}
