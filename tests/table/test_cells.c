#include <math.h>

#include "base/random.h"
#include "table/meaning.h"
#include "table/support.h"

Test(table, numbers_in_their_usual_spellings) {
    static const struct {
        const char *text;
        double with_point, with_comma;
    } cases[] = {{"1,234.5", 1234.5, NAN},
                 {"1.234,5", NAN, 1234.5},
                 {"1,234", 1234, 1.234},
                 {"0,234", NAN, 0.234},
                 {"1\u00a0234,5", NAN, 1234.5},
                 {"1'234.5", 1234.5, NAN},
                 {"12,34,567", 1234567, NAN},
                 {"+.5e1", 5, NAN},
                 {"\u22127", -7, -7},
                 {"(7)", -7, -7},
                 {"7-", -7, -7},
                 {"-$7", -7, -7},
                 {"$ (7.5)", -7.5, NAN},
                 {"7,5 €", NAN, 7.5},
                 {"USD 7", 7, 7},
                 {"7.1%", 0.071, NAN},
                 {"7kg", 7, 7},
                 {"７２", 72, 72},
                 {"1e300", 1e300, 1e300}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Meaning meaning = meaning_of(span_of(cases[i].text));
        double expected[] = {cases[i].with_point, cases[i].with_comma};
        cr_expect_eq(meaning.kind, CELL_NUMBER, "%s", cases[i].text);
        for (size_t way = 0; way < 2; way++)
            cr_expect(isnan(expected[way]) ? isnan(meaning.readings[way])
                                           : meaning.readings[way] == expected[way],
                      "%s", cases[i].text);
    }
}

Test(table, words_that_only_resemble_numbers_or_dates) {
    static const char *const words[] = {"3rd",
                                        "5G",
                                        "3+",
                                        "<5",
                                        "1-2",
                                        "1/2",
                                        "14.6 9",
                                        "--5",
                                        "(5",
                                        "1,23,4",
                                        "10²",
                                        "1e999",
                                        "0x1F",
                                        "18.00.00",
                                        "18:00",
                                        "A1",
                                        "2023-02-29",
                                        "13/13/2020",
                                        "May",
                                        "May 5",
                                        "1.2.3",
                                        "2024-01-31 25:00",
                                        "12 Main Street"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        cr_expect_eq(meaning_of(span_of(words[i])).kind, CELL_WORD, "%s", words[i]);
}

Test(table, dates_in_their_usual_spellings) {
    enum { JANUARY_31_2024 = 19753 };
    static const struct {
        const char *text;
        double hours;
    } cases[] = {{"2024-01-31", 0},
                 {"2024/1/31", 0},
                 {"31/01/2024", 0},
                 {"1/31/24", 0},
                 {"31.01.2024", 0},
                 {"31 Jan 2024", 0},
                 {"31-JAN-24", 0},
                 {"31JAN2024", 0},
                 {"Wednesday, January 31st, 2024", 0},
                 {"2024-02", 24},
                 {"Feb 2024", 24},
                 {"2024-01-31T06:00:00.000Z", 6},
                 {"2024-01-31 07:30+01:30", 6},
                 {"1/31/2024 6:00 PM", 18},
                 {"1/31/2024 12:00 am", 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Meaning meaning = meaning_of(span_of(cases[i].text));
        cr_expect_eq(meaning.kind, CELL_DATE, "%s", cases[i].text);
        cr_expect_eq(meaning.readings[meaning_vote(&meaning) == MONTH_FIRST],
                     JANUARY_31_2024 + cases[i].hours / 24, "%s", cases[i].text);
    }
}

Test(table, a_decimal_mark_is_settled_or_refused) {
    CHECK({"a\tb\n1,234\t1\n2.5\t2\n", "a#1234|2.5 b#1|2"}, {"a;b\n1,234;1\n2,5;2\n", "a#1.234|2.5 b#1|2"},
          {"a;b\n1.234;1\n1.234.567;2\n", "a#1234|1234567 b#1|2"}, {"a,b\n1.234,1\n", "a#1.234 b#1"},
          {"a;b\n1.234;2,5\n", "a#1234 b#2.5 [assumed-spelling]"}, {"a;b\n1.234;2.5\n", "a#1.234 b#2.5"},
          {"a,b\n\"12,500\",1\n950,2\n", "a#12500|950 b#1|2 [assumed-spelling]"},
          {"a,b\n\"$1,234\",1\n", "a#1234 b#1 [unit-cells]"},
          {"a,b\n7,1\n\"1,234\",2\n", "!line 3, column 'a': '1,234' could be 1234 or 1.234; pass --decimal"},
          {"a;b\n1.234;1\n", "!'1.234' could be 1.234 or 1234"},
          {"a;b\n1.234;1\n", "a#1234 b#1", {.spelling.decimal = ','}},
          {"a;b\n1.5;1\n2.5;1\n",
           "!'1.5' is not a number with a decimal comma, as --decimal says",
           {.spelling.decimal = ','}},
          {"a;b\n1.5;1\n2.5;1\n3,5;1\n", "a#1.5|2.5| b#1|1|1 [stray-cells]"},
          {"a;b\n1.5;1\n2.5;1\n3,5;1\n4,5;1\n",
           "!line 4, column 'a': '3,5' is not a number with a decimal point"});
}

Test(table, the_order_of_day_and_month_is_settled_or_refused) {
    CHECK({"d\n03/04/2026\n13/04/2026\n", "d@2026-04-03|2026-04-13"},
          {"d\n03/04/2026\n04/13/2026\n", "d@2026-03-04|2026-04-13"},
          {"d,e\n03/04/2026,13/04/2026\n", "d@2026-04-03 e@2026-04-13 [assumed-spelling]"},
          {"d\n03.04.2026\n", "d@2026-04-03 [assumed-spelling]"}, {"d\n04/04/2026\n", "d@2026-04-04"},
          {"d\n03/04/2026\n", "!line 2, column 'd': '03/04/2026' does not show"},
          {"d\n24-01-31\n", "!--dates dmy"},
          {"d\n03/04/2026\n", "d@2026-03-04", {.spelling.date_order = 'm'}},
          {"d\n13/04/2026\n14/04/2026\n04/15/2026\n",
           "!line 4, column 'd': '04/15/2026' is not a date with the day first"});
}

Test(table, units_are_dropped_and_never_mixed) {
    CHECK({"x\n5%\n0\n12.5 %\n0.5\n7%\n", "x#0.05|0|0.125||0.07 [stray-cells] [unit-cells]"},
          {"x\n1 year\n2 years\n3\n", "x#1|2|3 [unit-cells]"},
          {"x\n1 kg\n2 kg\n3 kg\n500 g\n", "x#1|2|3| [stray-cells] [unit-cells]"},
          {"x\n100\n200\n300\n5m\n", "x#100|200|300| [stray-cells]"},
          {"x\n1 kg\n2 kg\n300 g\n500 g\n", "x:1 kg|2 kg|300 g|500 g [mixed-column]"});
}

Test(table, missing_cells_and_strays) {
    CHECK({"x,c\n1,None\nNA,a\n?,N/A\nnull,-\n", "x#1||| c:None|a||-"},
          {"x\n1\nNone\n-\ninf\n", "x#1||| [placeholder-cells]"},
          {"x,c\n1,a\n#DIV/0!,#REF!\n", "x#1| c:a| [error-cells] [error-cells]"},
          {"x\n1\n2\nabout 3\n4\n", "x#1|2||4 [stray-cells]"},
          {"x\n0\n1\n3+\n0\n01\n3+\n1\n", "x:0|1|3+|0|01|3+|1 [mixed-column]"},
          {"x;y;c\n-200,0;-200;tbd\n2,5;3;a\n",
           "x#|2.5 y#|3 c:|a",
           {.missing = (const char *[]){"-200", "TBD", NULL}}});
}

Test(table, a_stray_note_names_the_count_line_and_value) {
    g_autoptr(Table) table = must_read("x\n1\n2\n\x1b[1m\n4\n", (ReadOptions){0});
    cr_assert_eq(table->columns[0].missing, 1);
    cr_assert_not_null(strstr(table->notes[0].message,
                              "1 cell unlike its numbers, taken as missing ('\\x1b[1m' on line 4)"));
}

Test(table, levels_that_differ_only_in_spelling_are_one) {
    CHECK({"c\nTrue\nTRUE\nFalse\nTrue\n", "c:True|True|False|True [merged-levels]"},
          {"c\nZu\u0308rich\nLa  Paz\nZÜRICH\nla paz.\nLa Paz\nZu\u0308rich\n",
           "c:Zürich|La Paz|Zürich|La Paz|La Paz|Zürich [merged-levels]"},
          {"gene\nAA\nAa\naa\n", "gene:AA|Aa|aa"},
          {"zip,month\n08123,01\n10001,02\n", "zip~08123|10001 month#1|2"},
          {"id,y\n12345678901234567,1\n12345678901234568,1\n12345678901234568,1\n",
           "id:12345678901234567|12345678901234568|12345678901234568 y#1|1|1"});
}

Test(table, written_cells_read_back_as_the_same_values) {
    enum { ROWS = 500 };
    static double numbers[ROWS], dates[ROWS];
    Column number = {.type = COLUMN_NUMBER, .values = numbers}, date = {.type = COLUMN_DATE, .values = dates};
    Random random = random_stream(3, 1);
    g_autoptr(GString) text = g_string_new("x,d\n");
    for (size_t row = 0; row < ROWS; row++) {
        numbers[row] = random_normal(&random) * pow(10, 600 * random_uniform(&random) - 300);
        dates[row] =
            (round(4e9 * random_normal(&random)) + (row % 2 ? 0 : random_below(&random, 1000) / 1000.0)) /
            86400;
        column_append_cell(&number, row, text);
        column_append_cell(&date, row, g_string_append_c(text, ','));
        g_string_append_c(text, '\n');
    }
    g_autoptr(Table) table = must_read(text->str, (ReadOptions){0});
    cr_assert_arr_eq(table->columns[0].values, numbers, sizeof numbers);
    cr_assert_arr_eq(table->columns[1].values, dates, sizeof dates);
}
