#include "table/support.h"

#define CLEAN "x#1.5|2|3 city:Rome|Oslo|Rome y#10|20|35"
#define ROWS "1.5,Rome,10\n2,Oslo,20\n3,Rome,35\n"

Test(table, separators_line_ends_and_padding_do_not_show) {
    CHECK({"x,city,y\n" ROWS, CLEAN}, {"x;city;y\n1,5;Rome;10\n2;Oslo;20\n3;Rome;35", CLEAN},
          {"x\tcity\ty\r\n1.5\tRome\t10\r\n2\tOslo\t20\r\n3\tRome\t35\r\n\r\n", CLEAN},
          {"x|city|y\r1.5|Rome|10\r2|Oslo|20\r3|Rome|35\r", CLEAN},
          {"  x  city   y\n1.5  Rome  10 \n  2  Oslo  20\n  3 \"Rome\" 35\n", CLEAN},
          {"sep=^\nx^city^y\n1.5^Rome^10\n2^Oslo^20\n3^Rome^35\n", CLEAN},
          {"x:city:y\n1.5:Rome:10\n2:Oslo:20\n3:Rome:35\n", CLEAN, {.separator = ':'}},
          {"\xef\xbb\xbf\"x\",\"city\",\"y\"\n\"1,5\",\"Rome\",\"10\"\n\"2\",\"Oslo\",\"20\"\n\"3\",\"Rome\","
           "\"35\"",
           CLEAN},
          {" x , city ,y\u00a0\n 1.5 , \"Rome\" , 10\n2,Oslo\t,20\n3,\u00a0Rome, \"35\" \n", CLEAN},
          {"x,city,y,,\n1.5,Rome,10,,\n2,Oslo,20,,\n3,Rome,35,,\n", CLEAN},
          {"x,city,y\n1.5,Rome,10,\n2,Oslo,20,\n3,Rome,35,\n", CLEAN},
          {",x,,city,y\n,1.5,,Rome,10\n,2,,Oslo,20\n,3,,Rome,35\n", CLEAN},
          {"# x,city,y\n" ROWS "\x1a", CLEAN});
}

Test(table, a_separator_inside_cells_is_not_taken_for_the_real_one) {
    CHECK({"1,5;2,5\n3,5;4,5\n", "c1#1.5|3.5 c2#2.5|4.5"}, {"1,a|b,3\n2,a|b,4\n", "c1#1|2 c2:a|b|a|b c3#3|4"},
          {"a,b\n\"x;y;z\",1\n\"x;y;z\",2\n", "a:x;y;z|x;y;z b#1|2"},
          {"size, cm;age, years\n1,5;2\n2,5;3\n", "size, cm#1.5|2.5 age, years#2|3"});
}

Test(table, rows_that_are_not_data_are_skipped_and_noted) {
    CHECK({"Sales\n\nx,city,y\n" ROWS, CLEAN " [title-rows]"},
          {"Sales,,\n,,\nx,city,y\n" ROWS, CLEAN " [title-rows]"},
          {"# Exported: today\n# a, b, c, d\nx,city,y\n" ROWS, CLEAN " [title-rows]"},
          {"Exported,2024-01-31\nRows,3\nx,city,y\n" ROWS, CLEAN " [title-rows]"},
          {"Rows,2\nBy,Ann\n\nx,y\n1,2\n3,4\n", "x#1|3 y#2|4 [title-rows]"},
          {"In,,Out\nx,city,y\n" ROWS, CLEAN " [title-rows]"},
          {"In,In,Out\nx,city,y\n" ROWS, CLEAN " [title-rows]"},
          {"x,city,y\nkm,,min\n" ROWS, CLEAN " [unit-row]"}, {"x,city,y\n-,,-\n" ROWS, CLEAN " [unit-row]"},
          {"x,city,y\n\n" ROWS ",,\n  \n,,\n", CLEAN " [empty-rows]"},
          {"x,city,y\n1.5,Rome,10\n\xef\xbb\xbfX,City,Y\n2,Oslo,20\n3,Rome,35\n", CLEAN " [repeated-header]"},
          {"x,city,y\n" ROWS "Total,,65\n", CLEAN " [total-row]"},
          {"```csv\nx,city,y\n" ROWS "```\n", CLEAN " [title-rows] [caption-rows]"});
}

Test(table, rows_that_only_resemble_them_are_kept) {
    CHECK({"sex,n\nF,1\nTotal,1\nM,2\nTotal,2\n", "sex:F|Total|M|Total n#1|1|2|2"},
          {"city,y\nRome,high\nOslo,2\nRome,3\nOslo,4\n", "city:Rome|Oslo|Rome|Oslo y#|2|3|4 [stray-cells]"},
          {"x,y\nNA,NA\n1,2\n", "x#|1 y#|2"}, {"city,x,y\nRome,1,2\nOslo,,\n", "city:Rome|Oslo x#1| y#2|"},
          {"1,,,\n2,3,4,5\n6,7,8,9\n", "c1#1|2|6 c2#|3|7 c3#|4|8 c4#|5|9"});
}

Test(table, a_header_is_told_from_a_row) {
    CHECK({ROWS, "c1#1.5|2|3 c2:Rome|Oslo|Rome c3#10|20|35"},
          {"1,2,3\n4,5,6\n7,8,9\n", "c1#1|4|7 c2#2|5|8 c3#3|6|9"},
          {"0,1,2\n1,1,0\n2,0,1\n", "c1#0|1|2 c2#1|1|0 c3#2|0|1"}, {"?,2\n3,4\n", "c1#|3 c2#2|4"},
          {"a,x\nb,y\na,y\nb,x\n", "c1:a|b|a|b c2:x|y|y|x"},
          {"p,q\nb,y\nb,y\np,q\na,y\n", "p:b|b|a q:y|y|y [repeated-header]"},
          {"0,1,2\n.5,.1,.2\n.3,.9,.4\n", "0#0.5|0.3 1#0.1|0.9 2#0.2|0.4"},
          {"land,2010,2020\nNO,5,6\nIT,60,59\n", "land:NO|IT 2010#5|60 2020#6|59"},
          {"land,2020-01-01\nNO,5\nIT,60\n", "land:NO|IT 2020-01-01#5|60"},
          {"1,2\n3,4\n", "1#3 2#4", {.header = HEADER_PRESENT}},
          {"a,b\nc,d\n", "c1:a|c c2:b|d", {.header = HEADER_ABSENT}});
}

Test(table, names_are_unique_and_never_empty) {
    CHECK({",y\n0,5\n1,6\n", "c1#0|1 y#5|6"}, {"\"x\" \"y\"\n\"1\" 7 5\n\"2\" 8 6\n", "c1#1|2 x#7|8 y#5|6"},
          {"a,a,a_2\n1,2,3\n", "a#1 a_2_2#2 a_2#3 [repeated-name]"},
          {"\"two\r\nlines\",y\n1,2\n", "two lines#1 y#2"});
}

Test(table, one_column) {
    CHECK({"y\n1\n2\n", "y#1|2"}, {"7\n", "c1#7"}, {"y\n1,5\n2,25\n", "y#1.5|2.25"},
          {"yes\nno\nyes\n", "c1:yes|no|yes"}, {"body mass\n12 kg\n13 kg\n", "body mass#12|13 [unit-cells]"},
          {"y\n1\n\n2\n", "y#1|2 [empty-rows]"},
          {"home city\nNew York\nLa Paz\n", "home city:New York|La Paz"},
          {"city\nRome\n\"Oslo, NO\"\nRome\n", "city:Rome|Oslo, NO|Rome"});
}

Test(table, quotes) {
    CHECK({"a,b\n\"ha \"\"ha\"\"\",\"x,\ny\"\n5\" pipe,\"Big\" Joe\n",
           "a:ha \"ha\"|5\" pipe b:x,\ny|\"Big\" Joe"},
          {"a,b\n1,\"\"\n2,3\n", "a#1|2 b#|3"}, {"a,b\n1,2\n3,\"open\n5,6\n", "!line 3: a quote"},
          {"a,b\n1,\"open\n2,\"shut\"\n3,x\n", "!line 2: a quote"});
}

Test(table, ragged_rows) {
    CHECK({"x,y,z\n1,2,3\n4,5\n", "x#1|4 y#2|5 z#3| [short-rows]"},
          {"x,y\n1,2\n3,4,5\n6,7\n", "!line 3 has 3 cells"},
          {"city,y\nRome,1,5\nOslo,2,5\n", "!line 2 has 3 cells"},
          {"x,y\n1,5,2,5\n3,5,4,5\n", "!line 2 has 4 cells"});
    g_autoptr(GString) text = g_string_new("x,y\n");
    for (int row = 0; row < 100; row++)
        g_string_append(text, row == 40 ? "1,2,3\n" : "1,2\n");
    g_autoptr(Table) table = must_read(text->str, (ReadOptions){0});
    cr_assert_eq(table->rows, 99);
    cr_assert_eq(table->lines[40], 43);
    cr_assert_str_eq(table->notes[0].message, "skipped 1 row with too many cells (line 42: 1,2,3)");
}

Test(table, hints_settle_types_spellings_and_the_header) {
    CHECK({"Code ,y\n007,1\n1.0,2\n", "Code:007|1.0 y#1|2", {HINTS({"code", COLUMN_CATEGORY})}},
          {"1,2\n3,4\n", "1#3 2#4", {HINTS({"1", COLUMN_NUMBER}, {"2", COLUMN_NUMBER})}},
          {"a,b\n", "c1:a c2:b", {HINTS({"c1", COLUMN_CATEGORY}, {"c2", COLUMN_CATEGORY})}},
          {"x,d\n\"1,234\",03/04/2026\n",
           "x#1234 d@2026-04-03 [assumed-spelling] [assumed-spelling]",
           {HINTS({"x", COLUMN_NUMBER, {.decimal = '.'}}, {"d", COLUMN_DATE, {.date_order = 'd'}})}},
          {"x;y\n1,5;a\n", "x#1.5 y:a", {HINTS({"x", COLUMN_NUMBER, {.decimal = '.'}})}},
          {"x,y\n1,\n", "x#1 y:", {HINTS({"y", COLUMN_CATEGORY}, {"absent", COLUMN_NUMBER})}},
          {"x,y\n1,2\n1,a\n1,b\n", "x#1|1|1 y#2|| [stray-cells]", {HINTS({"y", COLUMN_NUMBER})}},
          {"x,y\n1,big\n", "!line 2, column 'y': 'big' is not a number", {HINTS({"y", COLUMN_NUMBER})}},
          {"x,d\n1,45293\n", "!'45293' is not a date", {HINTS({"d", COLUMN_DATE})}},
          {"area,price\n1,2\n",
           "!no column 'prcie'; the nearest is 'price'",
           {HINTS({"prcie", .required = true})}});
}

Test(table, finds_a_column_exactly_before_loosely) {
    g_autoptr(Table) table = must_read("Größe,x,X\n1,2,3\n", (ReadOptions){0});
    fl_error error;
    cr_assert_eq(table_find(table, "X"), &table->columns[2]);
    cr_assert_eq(table_find(table, " GRÖSSE "), &table->columns[0]);
    cr_assert_null(table_require(table, "Grüße", &error));
    cr_assert_not_null(strstr(error.message, "the nearest is 'Größe'"));
}
