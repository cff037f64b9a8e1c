/* What happens to a layer's values between the products. Slopes are those of the loss, and 0 in the filler.
 */
#ifndef FAMILY_NETWORK_LAYERS_H
#define FAMILY_NETWORK_LAYERS_H

#include <stdint.h>

#include "family/network/network.h"

/* Adds a bias to each unit, and lifts what is under `least`: 0 rectifies, and -INFINITY does nothing. */
void layer_activate(Panel values, const float *biases, float least);

/* Zeroes that share of the values and scales up the rest, so that predicting needs no correction. */
void layer_drop(Panel values, float share, uint64_t key);

/* Takes the slopes back through both. A unit that was dropped or rectified has the value 0. */
void layer_gate(Panel slopes, Panel values, float dropout);

void layer_add_bias_gradient(Panel slopes, float *gradient);

/* Adds noise of this standard deviation: the sum of four uniform draws, which is close to normal. */
void layer_add_noise(Panel values, size_t units, float deviation, uint64_t key);

/* Batch normalisation (Ioffe and Szegedy) or layer normalisation (Ba, Kiros and Hinton) of a hidden layer,
 * with its gains. The biases come after. */
void norm_forward(Pass *pass, size_t layer, const float *parameters, const Training *training);
void norm_backward(const Pass *pass, size_t layer, const float *parameters, Panel slopes, float *gradient);

#endif
