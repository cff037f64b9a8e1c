/* `mlp` and `sgd`: their options, ladders and costs. */
#include <math.h>

#include "family/network/model.h"
#include "family/network/network.h"
#include "family/registry.h"

static const char *const OPTIMISERS[] = {
    [OPTIMISER_PLAIN] = "plain", [OPTIMISER_MOMENTUM] = "momentum", [OPTIMISER_ADAM] = "adam", NULL};
static const char *const NORMS[] = {
    [NORM_NONE] = "none", [NORM_BATCH] = "batch", [NORM_LAYER] = "layer", NULL};
static const char *const NO_YES[] = {"no", "yes", NULL};

enum { MOST_EPOCHS = 1000000 };

/* clang-format off */
#define TRAINER_OPTIONS(default_optimiser, default_batch) \
    {"rate", "the size of each update, or auto", INFINITY, 1e-30, 1e30, false, +1, .infinity = "auto", \
     .alias = "lr"}, \
    {"optimiser", "plain, momentum or adam", default_optimiser, .whole = true, .words = OPTIMISERS, \
     .alias = "optimizer"}, \
    {"batch", "rows in each update, or full", default_batch, 1, INFINITY, true, .infinity = "full"}, \
    {"l2", "the penalty on squared weights", 0, 0, 1e9, false, -1, .cures = {0.03, 0.003}}, \
    {"l1", "the penalty on absolute weights", 0, 0, 1e9, false, -1, .cures = {0.003, 0.0003}}, \
    {"patience", "stop after this many epochs without a gain, and keep the best", 0, 0, MOST_EPOCHS, true, \
     .cures = {10}}, \
    {"noise", "the deviation of noise added to numeric inputs", 0, 0, 1e9, false, -1, .cures = {0.5, 0.2}}, \
    {"shift", "with --image: the most pixels to move a picture", 0, 0, 1e4, false, -1,  \
     .cures = {1}}, \
    {"crop", "with --image: the largest share of a side to cut off or add", 0, 0, 0.9, false, -1, \
      .cures = {0.1}}, \
    {"rotate", "with --image: the most degrees to turn a picture", 0, 0, 180, false, -1, \
      .cures = {10}}, \
    {"init", "where every weight starts, or auto", INFINITY, -1e15, 1e15, .infinity = "auto"}, \
    {"intercept", "yes or no", 1, .whole = true, .words = NO_YES}, \
    {"scale", "yes or no: whether to standardise the columns and the target", 1, .whole = true, \
     .words = NO_YES}
/* clang-format on */

enum { MLP_LAYERS, MLP_EPOCHS };

static const ModelOption MLP_OPTIONS[] = {
    {"layers", "the hidden layers' widths, such as 64x64; also called width", EQUAL_WIDTHS(2, 64), 1,
     INFINITY, true, +1, .alias = "width", .is_widths = true},
    {"epochs", "passes over the rows; auto lowers the rate as it goes, and stops early", INFINITY, 1,
     MOST_EPOCHS, true, +1, true, .infinity = "auto"},
    {"dropout", "the share of the hidden units left out of each update", 0, 0, 0.95, false, -1,
     .cures = {0.5, 0.2}},
    {"norm", "none, batch or layer: how hidden layers are normalised", NORM_NONE, .whole = true,
     .words = NORMS, .cures = {NORM_BATCH, NORM_LAYER}},
    TRAINER_OPTIONS(OPTIMISER_ADAM, 64),
};

static const ModelOption SGD_OPTIONS[] = {
    {"epochs", "passes over the rows", 100, 1, MOST_EPOCHS, true, +1, true},
    TRAINER_OPTIONS(OPTIMISER_PLAIN, INFINITY),
};

G_STATIC_ASSERT(G_N_ELEMENTS(MLP_OPTIONS) <= RUNG_OPTIONS);

static size_t copy_values(const double *from, size_t count, double *values) {
    for (size_t at = 0; at < count; at++)
        values[at] = from[at];
    return count;
}

/* Early stopping makes width matter little, so a few small networks do. Without it the error can rise and
 * fall again with the width, and the ladder has to be long enough to show that. */
static size_t mlp_ladder(const FitSize *size G_GNUC_UNUSED, const Rung *base, double *values) {
    static const double STOPPED[] = {8, EQUAL_WIDTHS(2, 24)}, UNSTOPPED[] = {2, 4, 8, 16, 32, 64, 128, 256};
    return isinf(base->value[MLP_EPOCHS]) ? copy_values(STOPPED, G_N_ELEMENTS(STOPPED), values)
                                          : copy_values(UNSTOPPED, G_N_ELEMENTS(UNSTOPPED), values);
}

static size_t mlp_extend(const FitSize *size G_GNUC_UNUSED, const Rung *edge, bool more_flexible,
                         double *values) {
    Widths widths = widths_unpack(edge->value[MLP_LAYERS]);
    size_t width = more_flexible ? 2 * widths.width[0] : widths.width[0] / 2;
    values[0] = EQUAL_WIDTHS((double)widths.depth, (double)width);
    return width >= 2 && width * widths.depth * widths.depth <= 1024;
}

static size_t sgd_ladder(const FitSize *size G_GNUC_UNUSED, const Rung *base G_GNUC_UNUSED, double *values) {
    static const double EPOCHS[] = {1, 3, 10, 30, 100};
    return copy_values(EPOCHS, G_N_ELEMENTS(EPOCHS), values);
}

static size_t sgd_extend(const FitSize *size G_GNUC_UNUSED, const Rung *edge, bool more_flexible,
                         double *values) {
    values[0] = 3 * edge->value[0];
    return more_flexible && values[0] <= 3000;
}

/* The constants are nanoseconds, fitted to timings of small, tall, wide and many-class tables. */
static double network_cost(const Family *family, const FitSize *size, const Rung *rungs, size_t rung_count) {
    const Dataset *data = size->data;
    Recipe recipe =
        recipe_read(&(Model){family, rungs[rung_count - 1]}, data, MAX(size->fit_rows, (size_t)1));
    size_t inputs = design_size(data, size->rows).width, units = 0;
    Network network = network_plan(&recipe.hidden, recipe.norm, inputs, data);
    for (size_t layer = 0; layer < network.depth; layer++)
        units += network.layers[layer].outputs;
    double weights = (double)network.weight_count,
           inner = weights - (double)(inputs * network.layers[0].outputs);
    double forward = 8 + 0.5 * (double)inputs + 0.03 * weights + (recipe.norm ? 0.7 : 0.3) * (double)units +
                     (data->classes ? 5 : 0) * (double)dataset_outputs(data);
    double batch = (double)recipe.batch, update = 200 + 0.35 * (double)network.size;
    double row = (2 * forward + 0.03 * inner) * fmax(PANEL_STEP / batch, 1) + update / batch +
                 (recipe_warps(&recipe) ? 3 * (double)inputs : 0);
    return (double)size->fit_rows *
               ((recipe.patience ? 0.7 : 1) * (double)recipe.epochs * row + 8 * (double)inputs) +
           (double)size->scored_rows * (2 * (double)inputs + (double)rung_count * forward);
}

static const char *objection(const Model *model, const Dataset *data) {
    Recipe recipe = recipe_read(model, data, 1);
    return recipe_warps(&recipe) && data->image.width == 0
               ? "shift, crop and rotate are for pictures; give their size, as in --image 8x8"
               : NULL;
}

static const char *mlp_objection(const Rung *rung, const Dataset *data, bool log_target G_GNUC_UNUSED) {
    return objection(&(Model){&mlp_family, *rung}, data);
}

static const char *sgd_objection(const Rung *rung, const Dataset *data, bool log_target G_GNUC_UNUSED) {
    return objection(&(Model){&sgd_family, *rung}, data);
}

static double mlp_cost(const FitSize *size, const Rung *rungs, size_t rung_count) {
    return network_cost(&mlp_family, size, rungs, rung_count);
}

static double sgd_cost(const FitSize *size, const Rung *rungs, size_t rung_count) {
    return network_cost(&sgd_family, size, rungs, rung_count);
}

static const void *mlp_fit(const FitTask *task, Arena *arena, Unsettled *unsettled, fl_error *error) {
    return network_fit(&mlp_family, task, arena, unsettled, error);
}

static const void *sgd_fit(const FitTask *task, Arena *arena, Unsettled *unsettled, fl_error *error) {
    return network_fit(&sgd_family, task, arena, unsettled, error);
}

const Family mlp_family = {
    .name = "mlp",
    .help = "a neural network of dense layers",
    .options = MLP_OPTIONS,
    .option_count = G_N_ELEMENTS(MLP_OPTIONS),
    .ladder = mlp_ladder,
    .extend = mlp_extend,
    .objection = mlp_objection,
    .cost = mlp_cost,
    .fit = mlp_fit,
    .predict = network_predict,
    .save = network_save,
    .load = network_load,
};

const Family sgd_family = {
    .name = "sgd",
    .help = "a linear model, learnt step by step",
    .options = SGD_OPTIONS,
    .option_count = G_N_ELEMENTS(SGD_OPTIONS),
    .on_request = true,
    .ladder = sgd_ladder,
    .extend = sgd_extend,
    .objection = sgd_objection,
    .cost = sgd_cost,
    .fit = sgd_fit,
    .predict = network_predict,
    .save = network_save,
    .load = network_load,
};
