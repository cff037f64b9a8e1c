/* The two matrix products of a dense layer, in single precision. */
#ifndef FAMILY_NETWORK_PRODUCTS_H
#define FAMILY_NETWORK_PRODUCTS_H

#include <stddef.h>

enum { PANEL_STEP = 16 };

/* A value for each unit of a layer and each row of a batch. A unit's values lie side by side, so that every
 * loop runs along the batch, however few the units. Those from `rows` to `padded` are finite filler. */
typedef struct {
    float *values;
    size_t units, rows;
    size_t padded, stride; /* multiples of PANEL_STEP */
} Panel;

static inline float *panel_unit(Panel panel, size_t unit) {
    return panel.values + unit * panel.stride;
}

/* out = weights in, for weights[unit of out][unit of in]. */
void panel_forward(const float *weights, Panel in, Panel out);

/* in = weights' out, for the same weights. */
void panel_backward(const float *weights, Panel out, Panel in);

/* sums[unit of out][unit of in] += out in'. The filler of `out` must be 0. */
void panel_add_cross(Panel out, Panel in, float *sums);

#endif
