#include "base/fused.h"

#include "family/network/layers.h"

#include "base/vector.h"

/* A draw for each value of a batch would cost more from Philox than the products do. This is the 32-bit
 * finaliser of MurmurHash3, which vectorises, on a counter. */
static inline uint32_t scramble(uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x85ebca6bU;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
    return bits ^ bits >> 16;
}

VECTORISED void layer_activate(Panel values, const float *biases, float least) {
    for (size_t unit = 0; unit < values.units; unit++) {
        float *value = panel_unit(values, unit), bias = biases[unit];
        for (size_t row = 0; row < values.padded; row++)
            value[row] = value[row] + bias < least ? least : value[row] + bias;
    }
}

VECTORISED void layer_drop(Panel values, float share, uint64_t key) {
    uint32_t threshold = (uint32_t)(share * 0x1p32);
    float lift = 1 / (1 - share);
    for (size_t unit = 0; unit < values.units; unit++) {
        float *value = panel_unit(values, unit);
        uint32_t start = (uint32_t)key_mix(key, unit);
        for (uint32_t row = 0; row < (uint32_t)values.padded; row++)
            value[row] *= scramble(start + row) < threshold ? 0 : lift;
    }
}

VECTORISED void layer_gate(Panel slopes, Panel values, float dropout) {
    float lift = 1 / (1 - dropout);
    for (size_t unit = 0; unit < values.units; unit++) {
        float *restrict slope = panel_unit(slopes, unit);
        const float *value = panel_unit(values, unit);
        for (size_t row = 0; row < values.padded; row++)
            slope[row] *= value[row] > 0 ? lift : 0;
    }
}

VECTORISED void layer_add_bias_gradient(Panel slopes, float *gradient) {
    for (size_t unit = 0; unit < slopes.units; unit++) {
        const float *slope = panel_unit(slopes, unit);
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (size_t row = 0; row < slopes.padded; row++)
            sum += slope[row];
        gradient[unit] += sum;
    }
}

VECTORISED void layer_add_noise(Panel values, size_t units, float deviation, uint64_t key) {
    const int32_t mean = 510;
    const float scale = deviation / 147.8F; /* the deviation of a sum of four bytes */
    for (size_t unit = 0; unit < units; unit++) {
        float *value = panel_unit(values, unit);
        uint32_t start = (uint32_t)key_mix(key, unit);
        for (uint32_t row = 0; row < (uint32_t)values.padded; row++) {
            uint32_t bits = scramble(start + row), pairs = (bits & 0xff00ff) + (bits >> 8 & 0xff00ff);
            value[row] += scale * (float)((int32_t)((pairs & 0xffff) + (pairs >> 16)) - mean);
        }
    }
}
