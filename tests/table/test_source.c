#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

#include "table/limits.h"
#include "table/splitter.h"
#include "table/support.h"

static void append_gzip_member(GByteArray *file, const char *text) {
    Bytef packed[200];
    z_stream stream = {.next_in = (const Bytef *)text,
                       .avail_in = (uInt)strlen(text),
                       .next_out = packed,
                       .avail_out = sizeof packed};
    deflateInit2(&stream, 6, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
    cr_assert_eq(deflate(&stream, Z_FINISH), Z_STREAM_END);
    g_byte_array_append(file, packed, (guint)stream.total_out);
    deflateEnd(&stream);
}

Test(table, gzip_is_read_to_its_last_member_and_hashed_as_it_lies) {
    g_autoptr(GByteArray) file = g_byte_array_new();
    append_gzip_member(file, "x,y\n1,2\n");
    append_gzip_member(file, "3,4\n");
    fl_error error;
    g_autoptr(Table) table = read_bytes(file->data, file->len, (ReadOptions){.hash = true}, 1, &error);
    g_autofree char *found = describe(table, true);
    g_autofree char *hash = g_compute_checksum_for_data(G_CHECKSUM_SHA256, file->data, file->len);
    cr_assert_str_eq(found, "x#1|3 y#2|4");
    cr_assert_str_eq(table->sha256.hex, hash);
    cr_assert_null(read_bytes(file->data, file->len - 5, (ReadOptions){0}, 1, &error));
    cr_assert_not_null(strstr(error.message, "incomplete gzip"));
}

Test(table, standard_input) {
    int ends[2];
    cr_assert_eq(pipe(ends), 0);
    cr_assert_eq(write(ends[1], "x\n1\n2\n", 6), 6);
    close(ends[1]);
    dup2(ends[0], STDIN_FILENO);
    fl_error error;
    g_autoptr(Table) table = table_read("-", &(ReadOptions){0}, &(Crew){.threads = 1}, &error);
    cr_assert_str_eq(table->name, "standard input");
    cr_assert_eq(table->rows, 2);
}

Test(table, other_encodings_are_converted_only_on_request) {
    CHECK({"c\nRome\nZ\xfcrich\n", "!line 3: byte 0xfc is not UTF-8"},
          {"c\nZ\xfcrich\n", "c:Zürich", {.encoding = "windows-1252"}},
          {"c\nZ\xfcrich\n", "!line 2: this is not ascii", {.encoding = "ascii"}},
          {"c\na\n", "!is not known", {.encoding = "runes"}});
    static const char wide[] = "\xff\xfex\0\n\0007\0";
    fl_error error;
    cr_assert_null(read_bytes(wide, sizeof wide - 1, (ReadOptions){0}, 1, &error));
    cr_assert_not_null(strstr(error.message, "--encoding utf-16"));
    g_autoptr(Table) table =
        read_bytes(wide, sizeof wide - 1, (ReadOptions){.encoding = "utf-16"}, 1, &error);
    cr_assert_eq(table_find(table, "x")->values[0], 7);
}

Test(table, what_is_not_a_table_gets_a_next_step) {
    CHECK({"PK\3\4....", "!damaged or incomplete workbook"}, {"PAR1\x15\x04", "!read_parquet"},
          {"[\n {\"a\": 1}]", "!read_json"}, {"<!DOCTYPE html>", "!web page"}, {"", "!is empty"},
          {"\n \n,,\n", "!is empty"}, {"x,y\n", "!no rows"}, {"PAR1,PAR2\n1,2\n", "PAR1#1 PAR2#2"});
    fl_error error;
    cr_assert_null(table_read(g_get_tmp_dir(), &(ReadOptions){0}, &(Crew){.threads = 1}, &error));
    cr_assert_not_null(strstr(error.message, "cannot read"));
}

Test(table, refuses_past_its_limits) {
    g_autofree char *letters = g_strnfill(MOST_CELL_BYTES + 1, 'a'), *commas = g_strnfill(MOST_COLUMNS, ',');
    g_autofree char *long_cell = g_strconcat("x,y\n1,", letters, NULL),
                    *wide_row = g_strconcat("x", commas, NULL);
    CHECK({long_cell, "!line 2: a cell is over the limit of 1,000,000 bytes"},
          {wide_row, "!limit of 100,000 columns"});
    g_autoptr(GString) thin_rows = g_string_new(NULL);
    for (int i = 0; i < 6000; i++)
        g_string_append(thin_rows, i >= 3000 ? "1\n" : i % 1000 == 999 ? "1\n" : "1,");
    CHECK({thin_rows->str, "!far fewer cells", {.separator = ','}});
}

Test(table, line_ends_are_counted_as_a_plain_loop_counts_them) {
    char text[1001] = {0};
    for (size_t i = 0; i < 1000; i++)
        text[i] = "\n\ra\n\r"[i * i / 7 % 5];
    for (size_t length = 0, expected = 0; length < 1000; length++) {
        cr_assert_eq(count_line_ends((Span){text, length}), expected);
        expected += text[length] == '\n' || (text[length] == '\r' && text[length + 1] != '\n');
    }
}
