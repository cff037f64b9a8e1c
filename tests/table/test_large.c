/* Tables of many chunks, and tables made at random. */
#include <math.h>

#include "base/random.h"
#include "table/support.h"

enum { ROWS = 30000 };

/* Most line ends are inside quotes, beside text that looks like rows, so most cuts fall within a cell. */
static const char *const awkward_cells[][2] = {{"\"a\n1,b\n2,c\n3,d\"", "a\n1,b\n2,c\n3,d"},
                                               {"5\" pipe", "5\" pipe"},
                                               {"\"e,\"\"\r\n\"\",f\r\n9,\"\"g\"", "e,\"\r\n\",f\r\n9,\"g"},
                                               {"\"h\n\n\n\n,\"", "h\n\n\n\n,"}};
static const uint32_t lines_of_cell[] = {4, 1, 3, 5};

Test(table, quoted_line_ends_are_right_on_any_number_of_threads) {
    enum { MANY_ROWS = 4 * ROWS };
    static uint32_t drawn[MANY_ROWS];
    Random random = random_stream(5, 1);
    g_autoptr(GString) text = g_string_new("x,c\n");
    for (size_t row = 0; row < MANY_ROWS; row++) {
        drawn[row] = random_below(&random, G_N_ELEMENTS(awkward_cells));
        g_string_append_printf(text, "%zu,%s%s", row, awkward_cells[drawn[row]][0], row % 3 ? "\n" : "\r\n");
    }
    for (size_t threads = 1; threads <= 7; threads += 3) {
        fl_error error = {0};
        g_autoptr(Table) table = read_bytes(text->str, text->len, (ReadOptions){0}, threads, &error);
        cr_assert(table && table->rows == MANY_ROWS && table->note_count == 0, "%s", error.message);
        const Column *cells = &table->columns[1];
        size_t wrong = 0;
        for (uint32_t row = 0, line = 2; row < MANY_ROWS; line += lines_of_cell[drawn[row++]])
            wrong += table->columns[0].values[row] != row || table->lines[row] != line ||
                     strcmp(cells->levels[(size_t)cells->values[row]], awkward_cells[drawn[row]][1]) != 0;
        cr_assert_eq(wrong, 0);
    }
}

Test(table, a_cell_may_span_whole_chunks) {
    g_autofree char *lines = g_strnfill(700000, '\n');
    g_autofree char *text = g_strconcat("x,c\n1,\"a", lines, "b\"\n2,c\n", NULL);
    g_autoptr(Table) table = must_read(text, (ReadOptions){0});
    cr_assert_eq(table->rows, 2);
    cr_assert_eq(table->lines[1], 700003);
}

Test(table, the_last_rows_can_overturn_what_the_first_suggest) {
    g_autoptr(GString) text = g_string_new("amount;grade\n");
    for (size_t row = 0; row < ROWS; row++)
        g_string_append(text, row < ROWS / 2 ? "1.250;01\n" : "1.250,5;high\n");
    g_autoptr(Table) table = must_read(text->str, (ReadOptions){0});
    cr_assert_eq(table->columns[0].values[0], 1250);
    cr_assert_eq(table->columns[0].spelling.decimal, ',');
    cr_assert_str_eq(table->columns[1].levels[0], "01");
}

Test(table, notes_about_many_columns_are_summed_up) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t cell = 0; cell < 5 * 5000; cell++)
        g_string_append_printf(text, "%s%c", cell / 5000 == 1 ? "#REF!" : "1",
                               cell % 5000 == 4999 ? '\n' : ',');
    g_autoptr(Table) table = must_read(text->str, (ReadOptions){0});
    cr_assert_eq(table->column_count, 5000);
    cr_assert_eq(table->note_count, 11);
    cr_assert_str_eq(table->notes[10].message, "likewise 4,990 cells in 4,990 more columns");
}

static bool cancel(G_GNUC_UNUSED void *watcher, G_GNUC_UNUSED const char *stage, G_GNUC_UNUSED double done) {
    return false;
}

Test(table, can_be_cancelled) {
    fl_error error;
    cr_assert_null(
        table_read("/dev/null", &(ReadOptions){0}, &(Crew){.threads = 1, .watch = cancel}, &error));
    cr_assert_eq(error.status, FL_CANCELLED);
}

static const char *const pieces[] = {
    "1", "2.5", "1.234", "1,234", "3,5",        "007",        "5%",         "$3",    "NA",    "None",
    "",  "a",   "A",     "é",     "2024-01-31", "03/04/2026", "13/04/2026", "#REF!", "Total", "\"",
    ",", ";",   "\t",    " ",     "\n",         "\r",         "\n",         ",",     "sep="};
enum { CELL_PIECES = 18 };

static char *types_and_sums(const char *text) {
    fl_error error;
    ReadOptions options = {.separator = '|', .header = HEADER_PRESENT};
    g_autoptr(Table) table = read_bytes(text, strlen(text), options, 1, &error);
    GString *summary = g_string_new(NULL);
    for (size_t i = 0; table && i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        long sum = 0;
        for (size_t row = 0; row < table->rows; row++)
            sum += isnan(column->values[row]) ? 0 : lround(1000 * column->values[row]);
        g_string_append_printf(summary, "%d %d %zu %zu %ld;", column->type, column->use, column->missing,
                               column->level_count, sum);
    }
    return g_string_free(summary, FALSE);
}

Test(table, reversing_the_rows_changes_no_type_or_value) {
    Random random = random_stream(7, 1);
    size_t read = 0;
    for (size_t trial = 0; trial < 300; trial++) {
        g_autoptr(GString) forwards = g_string_new("k|x\n");
        g_autoptr(GString) backwards = g_string_new("k|x\n");
        uint32_t early = random_below(&random, CELL_PIECES), late = random_below(&random, CELL_PIECES);
        uint32_t change = 100 + random_below(&random, 150);
        for (uint32_t row = 0; row < 250; row++) {
            g_autofree char *line = g_strdup_printf("1|%s\n", pieces[row < change ? early : late]);
            g_string_append(forwards, line);
            g_string_insert(backwards, strlen("k|x\n"), line);
        }
        g_autofree char *one = types_and_sums(forwards->str), *other = types_and_sums(backwards->str);
        cr_assert_str_eq(one, other, "%s then %s: %s, but %s", pieces[early], pieces[late], one, other);
        read += one[0] != '\0';
    }
    cr_assert_gt(read, 200);
}

static bool is_sound(const Column *column, size_t rows) {
    size_t missing = 0, wrong = 0;
    bool has_levels = column->type == COLUMN_CATEGORY || column->type == COLUMN_TEXT;
    for (size_t row = 0; row < rows; row++) {
        missing += isnan(column->values[row]) ? 1 : 0;
        wrong +=
            isinf(column->values[row]) || (has_levels && column->values[row] >= (double)column->level_count);
    }
    for (size_t i = 1; i < column->level_count; i++)
        wrong += strcmp(column->levels[i - 1], column->levels[i]) >= 0;
    return column->name[0] && missing == column->missing && wrong == 0;
}

Test(table, any_text_gives_a_sound_table_or_a_message) {
    Random random = random_stream(9, 1);
    for (size_t trial = 0; trial < 3000; trial++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (size_t left = random_below(&random, 40); left > 0; left--)
            g_string_append(text, pieces[random_below(&random, G_N_ELEMENTS(pieces))]);
        fl_error error = {0};
        g_autoptr(Table) table =
            read_bytes(text->str, text->len, (ReadOptions){.header = trial % 3}, 1, &error);
        bool sound = table ? table->rows > 0 && table->column_count > 0 : error.status == FL_BAD_INPUT;
        for (size_t i = 0; table && i < table->column_count; i++)
            sound &= is_sound(&table->columns[i], table->rows);
        cr_assert(sound, "%s", text->str);
    }
}
