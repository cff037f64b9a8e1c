/* A stack of dense layers with rectifiers between them, and the passes through it. */
#ifndef FAMILY_NETWORK_NETWORK_H
#define FAMILY_NETWORK_NETWORK_H

#include "family/network/coding.h"
#include "family/network/products.h"

/* A larger batch is taken in even pieces, whose gradients are added. */
enum { MOST_PASS_ROWS = 256 };

/* Where a layer's numbers start among the network's parameters. */
typedef struct {
    size_t inputs, outputs;
    size_t weights, biases, gains;
    size_t means, variances; /* batch normalisation's running estimates */
} Layer;

/* The parameters are one array: the weights, then what else is trained, then the running estimates.
 * A linear model has remainders there instead: what each trained number lost in rounding to single precision.
 * It can converge, even on unscaled columns, and then its misses and its updates are as small as that. */
typedef struct {
    Layer layers[MOST_HIDDEN_LAYERS + 1];
    size_t depth; /* hidden layers; layers[depth] gives the outputs */
    Norm norm;
    bool for_classes;
    size_t weight_count, trained_count, size;
} Network;

static inline double network_parameter(const Network *network, const float *parameters, size_t at) {
    return (double)parameters[at] + (network->depth == 0 ? parameters[network->trained_count + at] : 0);
}

Network network_plan(const Widths *hidden, Norm norm, size_t inputs, const Dataset *data);

/* The values of one pass. panels[0] is the input, and panels[layer + 1] what that layer gives. */
typedef struct {
    const Network *network;
    Panel panels[MOST_HIDDEN_LAYERS + 2];
    Panel normalised[MOST_HIDDEN_LAYERS];
    float *inverse_deviations[MOST_HIDDEN_LAYERS]; /* a unit each, or a row each under NORM_LAYER */
    float *slopes[2];                              /* of the loss by a layer's values, and the next's */
    float targets[MOST_PASS_ROWS], weights[MOST_PASS_ROWS];
    double *predictions; /* [output][row] */
} Pass;

/* NULL when memory runs out. */
Pass *pass_new(const Network *network, Arena *arena);

/* Takes rows of the examples: those at order[first] and on or, without `order`, at `first` and on. */
void pass_load(Pass *pass, const Examples *examples, const uint32_t *order, size_t first, size_t rows);

/* What sets a training pass apart. */
typedef struct {
    float dropout;
    uint64_t key;      /* decides which units drop out */
    float *estimates;  /* the parameters, to move the running estimates in; or NULL */
    float remembering; /* the weight of this batch in them */
} Training;

/* Fills the predictions: scaled numbers, or probabilities. `training` is NULL to predict. */
void pass_forward(Pass *pass, const float *parameters, const Training *training);

/* The weighted sum of the rows' losses: the squared error, or the log loss. */
double pass_loss(const Pass *pass);

/* After a training pass, adds `factor` times the gradient of that sum. */
void pass_backward(Pass *pass, const float *parameters, float dropout, float factor, float *gradient);

/* The mean loss, with nothing random. NaN for no examples. */
double network_loss(Pass *pass, const float *parameters, const Examples *examples);

#endif
