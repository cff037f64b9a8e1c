/* The options of `mlp` and `sgd`, read into one description of how to train. */
#ifndef FAMILY_NETWORK_RECIPE_H
#define FAMILY_NETWORK_RECIPE_H

#include "family/model.h"
#include "family/widths.h"

typedef enum { OPTIMISER_PLAIN, OPTIMISER_MOMENTUM, OPTIMISER_ADAM } OptimiserKind;
typedef enum { NORM_NONE, NORM_BATCH, NORM_LAYER } Norm;

typedef struct {
    Widths hidden; /* of depth 0 for a linear model */
    Norm norm;
    bool intercept, scale;
    double init; /* every weight's start; INFINITY for the usual one */

    OptimiserKind optimiser;
    double rate; /* INFINITY to choose one */
    size_t epochs, batch;
    bool anneal; /* the rate falls in a straight line, to 0 after the last epoch */

    float l1, l2, dropout;
    size_t patience; /* 0 for no early stopping */
    float noise, shift, crop, rotate;
} Recipe;

/* For a model of either family, to be fitted on this many rows of `data`. */
Recipe recipe_read(const Model *model, const Dataset *data, size_t rows);

static inline bool recipe_warps(const Recipe *recipe) {
    return recipe->shift > 0 || recipe->crop > 0 || recipe->rotate > 0;
}

#endif
