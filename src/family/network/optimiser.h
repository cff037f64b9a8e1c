/* Penalties, and the rules that turn a gradient into an update. */
#ifndef FAMILY_NETWORK_OPTIMISER_H
#define FAMILY_NETWORK_OPTIMISER_H

#include "family/network/recipe.h"

#define MOMENTUM 0.9

typedef struct {
    OptimiserKind kind;
    size_t count, updates;
    float *velocities, *squares; /* start at 0 */
} Optimiser;

/* Adds the gradient of l1 |w| + l2 w² / 2. */
void penalty_add_gradient(const float *weights, size_t count, float l1, float l2, float *gradient);

void optimiser_update(Optimiser *optimiser, float rate, const float *gradient, float *parameters);

#endif
