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

Test(spec, words_and_widths_paste_back) {
    expect_models("mlp:width=2..3/64x32X7,Norm=Batch", "mlp:layers=2,norm=batch mlp:layers=3,norm=batch "
                                                       "mlp:layers=64x32x7,norm=batch");
    expect_models("mlp:layers=8192x1x8192/512x1x2x3x4/300x300x300x300x300x300x300x300",
                  "mlp:layers=8192x1x8192 mlp:layers=512x1x2x3x4 mlp:layers=300x300x300x300x300x300x300x300");
    expect_models("mlp:batch=full,epochs=auto/5",
                  "mlp:layers=64x64,batch=full mlp:layers=64x64,epochs=5,batch=full");
}

Test(spec, networks_are_ordered_by_size) {
    g_auto(Arena) arena = {0};
    Spec spec;
    cr_assert(spec_parse(&spec, "mlp:layers=2x2x2/8/8x8/64/32x32/64x32/64x64/1024", &arena, &(fl_error){0}));
    for (size_t at = 1; at < spec.count; at++)
        cr_assert_lt(model_compare(&spec.models[at - 1], &spec.models[at]), 0, "%zu", at);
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
                                        "mlp:layers=0",
                                        "mlp:layers=8x",
                                        "mlp:layers=4x4..8x8",
                                        "mlp:layers=513x1x2x3x4",
                                        "mlp:norm=1",
                                        "boost:rounds=1..99,leaf=1..99"};
    for (size_t at = 0; at < G_N_ELEMENTS(texts); at++) {
        g_auto(Arena) arena = {0};
        Spec spec;
        cr_assert_not(spec_parse(&spec, texts[at], &arena, &(fl_error){0}), "%s", texts[at]);
    }
}
