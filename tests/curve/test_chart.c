#include <criterion/criterion.h>
#include <math.h>

#include "report/chart.h"

static char *drawn(const char *one, const char *other) {
    g_autoptr(Json) first = json_tokener_parse(one);
    g_autoptr(Json) second = json_tokener_parse(other);
    GString *page = g_string_new("");
    chart_draw(page, (ChartLine[]){{"one", first}, {"other", second}}, 2, "epoch", NAN);
    return g_string_free(page, false);
}

Test(chart, an_explosion_leaves_the_calm_line_readable) {
    g_autofree char *text = drawn("[4, 2, 1, 0.5]", "[4, 1e100, 1e300, null]");
    g_auto(GStrv) rows = g_strsplit(text, "\n", -1);
    size_t calm_rows = 0;
    for (size_t i = 0; rows[i]; i++) {
        cr_assert_leq(strlen(rows[i]), 80);
        calm_rows += strchr(rows[i], '|') && strchr(strchr(rows[i], '|'), '.');
    }
    cr_assert_eq(calm_rows, 3, "%s", text); /* the other line covers the first point */
    cr_assert(strchr(rows[0], '^') && strchr(rows[0], '!'));
}

Test(chart, degenerate_lines) {
    g_autofree char *nothing = drawn("[null]", "[]"), *point = drawn("[0]", "[]");
    g_autofree char *wide = drawn("[-1e308, 1e308]", "[]");
    cr_assert_str_empty(nothing);
    cr_assert(strstr(point, "0 |."));
    cr_assert(!strstr(wide, "nan") && !strstr(wide, "inf"));
}
