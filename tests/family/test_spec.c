#include <criterion/criterion.h>

#include "family/spec.h"

static void expect_models(const char *text, const char *expected) {
    g_auto(Arena) arena = {0};
    g_autoptr(GString) names = g_string_new(NULL);
    Spec spec;
    fl_error error;
    cr_assert(spec_parse(&spec, text, &arena, &error), "%s", error.message);
    for (size_t at = 0; at < spec.count; at++)
        g_string_append_printf(names, "%s%s", at ? " " : "", model_name(&spec.models[at], &arena));
    cr_assert_str_eq(names->str, expected);
}

Test(spec, ranges_and_lists_keep_their_order) {
    expect_models("poly:degree=2..0/5/1", "poly:degree=2 poly:degree=1 poly:degree=0 poly:degree=5");
    expect_models("Boost: leaves=4/31, Rounds = 1/2",
                  "boost:rounds=1,leaves=4 boost:rounds=2,leaves=4 boost:rounds=1 boost:rounds=2");
    expect_models("ridge:target=log,lambda=1e-5", "ridge:lambda=1e-05,target=log");
}

Test(spec, a_real_range_is_spaced_by_ratio) {
    g_auto(Arena) arena = {0};
    Spec spec;
    cr_assert(spec_parse(&spec, "ridge:lambda=0.01..100", &arena, &(fl_error){0}));
    cr_assert_eq(spec.count, 21);
    cr_assert(spec.models[0].rung.value[0] == 0.01 && spec.models[10].rung.value[0] == 1 &&
              spec.models[20].rung.value[0] == 100);
}

Test(spec, malformed_text_is_refused) {
    static const char *const texts[] = {"",
                                        ":",
                                        "poly:,",
                                        "poly:degree",
                                        "poly:degree=",
                                        "poly:degree=1/",
                                        "poly:degree=..",
                                        "poly:degree=1.5",
                                        "poly:degree=nan",
                                        "poly:degree=1,degree=2",
                                        "poly:target=root",
                                        "boost:rounds=1..99,leaf=1..99"};
    for (size_t at = 0; at < G_N_ELEMENTS(texts); at++) {
        g_auto(Arena) arena = {0};
        Spec spec;
        cr_assert_not(spec_parse(&spec, texts[at], &arena, &(fl_error){0}), "%s", texts[at]);
    }
}
