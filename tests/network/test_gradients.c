#include <criterion/criterion.h>
#include <lapacke.h>
#include <math.h>

#include "family/network/curvature.h"
#include "family/network/layers.h"
#include "family/spec.h"
#include "support/sample.h"

static void start(Trainer *trainer, const char *text, const Dataset *data, Arena *arena) {
    Spec spec;
    fl_error error;
    cr_assert(spec_parse(&spec, text, arena, &error), "%s", error.message);
    FitTask task = sample_task(data, sample_rows(0, data->rows, arena), NULL, 0, arena);
    Recipe recipe = recipe_read(spec.models, data, data->rows);
    cr_assert(trainer_start(trainer, &recipe, &task, arena, arena, &error), "%s", error.message);
}

static Panel random_panel(size_t units, size_t padded, Random *random, Arena *arena) {
    Panel panel = {ARENA_NEW(arena, float, units *(padded + PANEL_STEP)), units, padded, padded,
                   padded + PANEL_STEP};
    for (size_t at = 0; at < units * panel.stride; at++)
        panel.values[at] = (float)random_below(random, 9) - 4;
    return panel;
}

/* Small whole numbers make every sum exact, in any order. */
static void check_products(size_t inputs, size_t outputs, size_t rows) {
    g_auto(Arena) arena = {0};
    Random random = random_stream(inputs, outputs);
    Panel in = random_panel(inputs, rows, &random, &arena),
          out = random_panel(outputs, rows, &random, &arena);
    Panel forward = random_panel(outputs, rows, &random, &arena),
          back = random_panel(inputs, rows, &random, &arena);
    const float *weights = random_panel(inputs * outputs, 0, &random, &arena).values;
    float *cross = arena_copy(&arena, weights, inputs * outputs, sizeof *cross);
    panel_forward(weights, in, forward);
    panel_backward(weights, out, back);
    panel_add_cross(out, in, cross);
    for (size_t to = 0; to < outputs; to++)
        for (size_t from = 0; from < inputs; from++)
            for (size_t row = 0; row < rows; row++) {
                panel_unit(forward, to)[row] -= weights[to * inputs + from] * panel_unit(in, from)[row];
                panel_unit(back, from)[row] -= weights[to * inputs + from] * panel_unit(out, to)[row];
                cross[to * inputs + from] -= panel_unit(out, to)[row] * panel_unit(in, from)[row];
            }
    size_t wrong = 0;
    for (size_t at = 0; at < inputs * outputs * rows; at++)
        wrong += panel_unit(forward, at / rows % outputs)[at % rows] != 0 ||
                 panel_unit(back, at / rows % inputs)[at % rows] != 0 ||
                 cross[at / rows] != weights[at / rows];
    cr_assert_eq(wrong, 0, "%zu to %zu", inputs, outputs);
}

Test(network, products_match_plain_loops) {
    for (size_t inputs = 1; inputs < 14; inputs++)
        for (size_t outputs = 1; outputs < 14; outputs++)
            check_products(inputs, outputs, PANEL_STEP * (1 + outputs % 2));
    check_products(150, 131, 32);
}

static double objective(const Trainer *trainer) {
    const Recipe *recipe = &trainer->recipe;
    pass_forward(trainer->pass, trainer->parameters, &(Training){recipe->dropout, 7});
    double sum = pass_loss(trainer->pass) / (double)trainer->learning.count;
    for (const float *weight = trainer->parameters;
         weight < trainer->parameters + trainer->network.weight_count; weight++)
        sum += recipe->l1 * fabs((double)*weight) + recipe->l2 / 2.0 * *weight * *weight;
    return sum;
}

/* A step that crosses a rectifier's kink is wrong on that side, so the nearest of three differences counts.
 */
static double slope_error(const Trainer *trainer, size_t at) {
    const float step = 0x1p-10F, before = trainer->parameters[at];
    double here = objective(trainer), slope = trainer->gradient[at];
    trainer->parameters[at] = before + step;
    double up = (objective(trainer) - here) / step;
    trainer->parameters[at] = before - step;
    double down = (here - objective(trainer)) / step;
    trainer->parameters[at] = before;
    return fmin(fabs((up + down) / 2 - slope), fmin(fabs(up - slope), fabs(down - slope))) /
           (1 + fabs(slope));
}

static void check_gradient(const char *model, size_t classes) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset(
        (SampleShape){.seed = 3, .rows = 19, .numbers = 3, .classes = classes, .weighted = true}, &arena);
    Trainer trainer;
    start(&trainer, model, &data, &arena);
    Random random = random_stream(1, classes);
    for (size_t at = 0; at < trainer.network.trained_count; at++) {
        trainer.parameters[at] += 0.3F * (float)random_normal(&random);
        trainer.gradient[at] = 0;
    }
    pass_load(trainer.pass, &trainer.learning, NULL, 0, data.rows);
    objective(&trainer);
    pass_backward(trainer.pass, trainer.parameters, trainer.recipe.dropout, 1 / (float)data.rows,
                  trainer.gradient);
    penalty_add_gradient(trainer.parameters, trainer.network.weight_count, trainer.recipe.l1,
                         trainer.recipe.l2, trainer.gradient);
    for (size_t at = 0; at < trainer.network.trained_count; at++)
        cr_assert_lt(slope_error(&trainer, at), 2e-3, "%s, %zu classes, parameter %zu: %g", model, classes,
                     at, slope_error(&trainer, at));
}

Test(network, every_layer_and_penalty_matches_finite_differences) {
    static const char *const models[] = {"sgd:epochs=1",
                                         "sgd:l1=0.1,l2=0.2",
                                         "mlp:layers=7",
                                         "mlp:layers=5x7x3,l1=0.1",
                                         "mlp:layers=7x5,l2=0.2",
                                         "mlp:layers=7x5,dropout=0.3",
                                         "mlp:layers=7x5,norm=batch",
                                         "mlp:layers=7x5,norm=layer",
                                         "mlp:layers=7x5,norm=batch,dropout=0.3"};
    for (size_t at = 0; at < G_N_ELEMENTS(models); at++)
        for (size_t classes = 0; classes <= 4; classes += 2)
            check_gradient(models[at], classes);
}

Test(network, a_linear_models_curvature_is_its_hessians_largest_eigenvalue) {
    enum { WIDTH = 13 };
    g_auto(Arena) arena = {0};
    Dataset data =
        sample_dataset((SampleShape){.seed = 5, .rows = 700, .numbers = WIDTH - 1, .weighted = true}, &arena);
    Trainer trainer;
    start(&trainer, "sgd:l2=0.5", &data, &arena);
    double hessian[WIDTH][WIDTH] = {0}, eigenvalues[WIDTH], curvature = 0;
    for (size_t i = 0; i < WIDTH; i++) {
        hessian[i][i] = i < WIDTH - 1 ? 0.5 : 0;
        for (size_t row = 0; row < data.rows; row++)
            for (size_t j = 0; j < WIDTH; j++) {
                const float *x = trainer.learning.inputs + row * (WIDTH - 1);
                hessian[i][j] += 2.0 * trainer.learning.weights[row] * (i < WIDTH - 1 ? x[i] : 1) *
                                 (j < WIDTH - 1 ? x[j] : 1) / (double)data.rows;
            }
    }
    cr_assert_eq(LAPACKE_dsyev(LAPACK_COL_MAJOR, 'N', 'U', WIDTH, hessian[0], WIDTH, eigenvalues), 0);
    cr_assert(curvature_measure(&trainer, SIZE_MAX, 64, &curvature));
    cr_assert_lt(fabs(curvature / eigenvalues[WIDTH - 1] - 1), 1e-5);
}

Test(network, dropout_keeps_the_mean_and_noise_has_its_deviation) {
    enum { UNITS = 200, ROWS = 256, COUNT = UNITS * ROWS };
    static float dropped[COUNT], noisy[COUNT];
    for (size_t at = 0; at < COUNT; at++)
        dropped[at] = 1;
    layer_drop((Panel){dropped, UNITS, ROWS, ROWS, ROWS}, 0.3F, 1);
    layer_add_noise((Panel){noisy, UNITS, ROWS, ROWS, ROWS}, UNITS, 2, 1);
    double zeros = 0, mean = 0, noise_mean = 0, variance = 0;
    for (size_t at = 0; at < COUNT; at++) {
        zeros += (dropped[at] == 0) / (double)COUNT;
        mean += dropped[at] / (double)COUNT;
        noise_mean += noisy[at] / (double)COUNT;
        variance += noisy[at] * noisy[at] / (double)COUNT;
    }
    cr_assert(fabs(zeros - 0.3) < 0.01 && fabs(mean - 1) < 0.01 && fabs(noise_mean) < 0.03 &&
              fabs(variance - 4) < 0.1);
}

static void expect_warp(Warp warp, const float expected[9]) {
    g_auto(Arena) arena = {0};
    float picture[9] = {0, 1, 0, 2, 3, 4, 0, 5, 0};
    Warper warper;
    cr_assert(warper_make(&warper, (ImageShape){3, 3}, &(Examples){1, 9, picture}, &arena));
    warp_apply(&warper, warp, (Panel){picture, 9, 1, 1, 1}, 0);
    for (size_t at = 0; at < 9; at++)
        cr_assert_lt(fabsf(picture[at] - expected[at]), 1e-5, "pixel %zu is %g", at, picture[at]);
}

Test(network, pictures_shift_turn_and_zoom) {
    expect_warp((Warp){.right = 1, .zoom = 1}, (float[]){0, 0, 1, 0, 2, 3, 0, 0, 5});
    expect_warp((Warp){.down = -1, .zoom = 1}, (float[]){2, 3, 4, 0, 5, 0, 0, 0, 0});
    expect_warp((Warp){.zoom = 1, .angle = (float)M_PI_2}, (float[]){0, 2, 0, 5, 3, 1, 0, 4, 0});
    expect_warp((Warp){.zoom = 0.5F}, (float[]){1.5F, 2, 2, 2.5F, 3, 3.5F, 2.5F, 4, 3});
}
