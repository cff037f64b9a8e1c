#include "family/network/recipe.h"

#include <math.h>

/* What `sgd` lacks is off. */
static double option(const Model *model, const char *name) {
    size_t position = family_option(model->family, name);
    return position < model->family->option_count ? model->rung.value[position] : 0;
}

/* More rows take more updates, but fewer passes. Many columns overfit sooner, and cost more a pass. */
static size_t automatic_epochs(const Dataset *data, size_t rows) {
    double columns = fmax((double)data->feature_count / 32, 1);
    return (size_t)CLAMP(3500 / sqrt((double)rows * columns), 5, 300);
}

Recipe recipe_read(const Model *model, const Dataset *data, size_t rows) {
    double layers = option(model, "layers"), epochs = option(model, "epochs");
    Recipe recipe = {.hidden = layers > 0 ? widths_unpack(layers) : (Widths){0},
                     .norm = (Norm)option(model, "norm"),
                     .intercept = option(model, "intercept") > 0,
                     .scale = option(model, "scale") > 0,
                     .init = option(model, "init"),
                     .optimiser = (OptimiserKind)option(model, "optimiser"),
                     .rate = option(model, "rate"),
                     .epochs = isinf(epochs) ? automatic_epochs(data, rows) : (size_t)epochs,
                     .batch = (size_t)fmin(option(model, "batch"), (double)rows),
                     .anneal = isinf(epochs),
                     .l1 = (float)option(model, "l1"),
                     .l2 = (float)option(model, "l2"),
                     .dropout = (float)option(model, "dropout"),
                     .patience = (size_t)option(model, "patience"),
                     .noise = (float)option(model, "noise"),
                     .shift = (float)option(model, "shift"),
                     .crop = (float)option(model, "crop"),
                     .rotate = (float)option(model, "rotate")};
    if (recipe.anneal && recipe.patience == 0)
        recipe.patience = MAX(recipe.epochs / 4, (size_t)10);
    return recipe;
}
