#include "base/fused.h"

#include "family/network/optimiser.h"

#include <math.h>

#include "base/vector.h"

static const double SQUARE_MEMORY = 0.999;
static const float ADAM_EPSILON = 1e-8F;

/* What decays in a dead unit would end among the subnormal numbers, which some processors crawl through. */
static inline float flushed(float value) {
    return fabsf(value) < 1e-18F ? 0 : value;
}

VECTORISED void penalty_add_gradient(const float *weights, size_t count, float l1, float l2,
                                     float *gradient) {
    for (size_t at = 0; at < count; at++)
        gradient[at] += l2 * weights[at] + (weights[at] > 0 ? l1 : weights[at] < 0 ? -l1 : 0);
}

VECTORISED static void update_with_momentum(const Optimiser *optimiser, float momentum, float rate,
                                            const float *restrict gradient, float *restrict parameters) {
    float *restrict velocities = optimiser->velocities;
    for (size_t at = 0; at < optimiser->count; at++) {
        velocities[at] = flushed(momentum * velocities[at] + gradient[at]);
        parameters[at] = flushed(parameters[at] - rate * velocities[at]);
    }
}

/* Kingma and Ba, with the corrections for starting at 0 folded into the rate. */
VECTORISED static void update_by_adam(const Optimiser *optimiser, float rate, const float *restrict gradient,
                                      float *restrict parameters) {
    float *restrict velocities = optimiser->velocities, *restrict squares = optimiser->squares;
    double updates = (double)optimiser->updates, correction = sqrt(1 - pow(SQUARE_MEMORY, updates));
    float step = (float)(rate * correction / (1 - pow(MOMENTUM, updates)));
    float epsilon = ADAM_EPSILON * (float)correction;
    for (size_t at = 0; at < optimiser->count; at++) {
        float slope = gradient[at];
        velocities[at] = flushed(velocities[at] + (float)(1 - MOMENTUM) * (slope - velocities[at]));
        squares[at] += (float)(1 - SQUARE_MEMORY) * (slope * slope + 1e-30F - squares[at]);
        parameters[at] = flushed(parameters[at] - step * velocities[at] / (sqrtf(squares[at]) + epsilon));
    }
}

void optimiser_update(Optimiser *optimiser, float rate, const float *gradient, float *parameters) {
    optimiser->updates++;
    if (optimiser->kind == OPTIMISER_ADAM)
        update_by_adam(optimiser, rate, gradient, parameters);
    else
        update_with_momentum(optimiser, optimiser->kind == OPTIMISER_MOMENTUM ? (float)MOMENTUM : 0, rate,
                             gradient, parameters);
}
