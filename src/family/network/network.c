#include "family/network/network.h"

#include <math.h>
#include <string.h>

#include "base/exponential.h"
#include "base/vector.h"
#include "family/network/layers.h"
#include "metric/metric.h"

/* Beyond these a number's square, or a score's exponential, would not be finite. */
static const double LARGEST_NUMBER = 1e38, LARGEST_SCORE = 300;
static const double LEAST_PROBABILITY = 1e-15;

static size_t reserve(Network *network, size_t count) {
    return (network->size += count) - count;
}

Network network_plan(const Widths *hidden, Norm norm, size_t inputs, const Dataset *data) {
    Network network = {.depth = hidden->depth, .norm = norm, .for_classes = data->classes > 0};
    Layer *layers = network.layers, *last = layers + network.depth;
    for (Layer *layer = layers; layer <= last; inputs = layer++->outputs) {
        size_t outputs = layer < last ? hidden->width[layer - layers] : dataset_outputs(data);
        *layer = (Layer){inputs, outputs, reserve(&network, inputs * outputs)};
    }
    network.weight_count = network.size;
    for (Layer *layer = layers; layer <= last; layer++) {
        layer->gains = reserve(&network, layer < last && norm != NORM_NONE ? layer->outputs : 0);
        layer->biases = reserve(&network, layer->outputs);
    }
    network.trained_count = network.size;
    reserve(&network, network.depth == 0 ? network.trained_count : 0);
    for (Layer *layer = layers; layer < last && norm == NORM_BATCH; layer++) {
        layer->means = reserve(&network, layer->outputs);
        layer->variances = reserve(&network, layer->outputs);
    }
    return network;
}

static size_t padded(size_t rows) {
    return (rows + PANEL_STEP - 1) / PANEL_STEP * PANEL_STEP;
}

/* An odd number of cache lines apart, the units spread over all of the cache's sets. */
static size_t stride_for(size_t rows) {
    return padded(rows) | PANEL_STEP;
}

static Panel panel_new(size_t units, Arena *arena) {
    return (Panel){ARENA_ZEROED(arena, float, units *stride_for(MOST_PASS_ROWS)), units};
}

Pass *pass_new(const Network *network, Arena *arena) {
    Pass pass = {.network = network, .panels = {panel_new(network->layers[0].inputs, arena)}};
    size_t widest = 0;
    for (size_t layer = 0; layer <= network->depth; layer++) {
        size_t units = network->layers[layer].outputs;
        widest = MAX(widest, units);
        pass.panels[layer + 1] = panel_new(units, arena);
        if (layer < network->depth && network->norm != NORM_NONE) {
            pass.normalised[layer] = panel_new(units, arena);
            pass.inverse_deviations[layer] = ARENA_NEW(arena, float, MAX(units, (size_t)MOST_PASS_ROWS));
        }
    }
    for (size_t side = 0; side < 2; side++)
        pass.slopes[side] = panel_new(widest, arena).values;
    pass.predictions = ARENA_NEW(arena, double, network->layers[network->depth].outputs *MOST_PASS_ROWS);
    Pass *made = arena_copy(arena, &pass, 1, sizeof pass);
    return arena->failed ? NULL : made;
}

static void panel_resize(Panel *panel, size_t rows) {
    *panel = (Panel){panel->values, panel->units, rows, padded(rows), stride_for(rows)};
}

void pass_load(Pass *pass, const Examples *examples, const uint32_t *order, size_t first, size_t rows) {
    for (size_t layer = 0; layer <= pass->network->depth + 1; layer++)
        panel_resize(&pass->panels[layer], rows);
    for (size_t layer = 0; layer < pass->network->depth; layer++)
        panel_resize(&pass->normalised[layer], rows);
    Panel input = pass->panels[0];
    size_t sources[MOST_PASS_ROWS] = {0};
    for (size_t row = 0; row < input.padded; row++) {
        size_t place = first + MIN(row, rows - 1), example = order ? order[place] : place;
        sources[row] = example * examples->width;
        __builtin_prefetch(examples->inputs + sources[row]);
        pass->targets[row] = examples->targets ? examples->targets[example] : 0;
        pass->weights[row] = examples->weights[example];
    }
    for (size_t row = 0; row < input.padded; row += PANEL_STEP)
        for (size_t unit = 0; unit < input.units; unit++)
            for (size_t at = row; at < row + PANEL_STEP; at++)
                panel_unit(input, unit)[at] = examples->inputs[sources[at] + unit];
}

static Panel scores_of(const Pass *pass) {
    return pass->panels[pass->network->depth + 1];
}

/* The logistic function for one output, and the softmax for more. */
static void to_probabilities(double *scores, size_t outputs, size_t rows) {
    double tops[MOST_PASS_ROWS], sums[MOST_PASS_ROWS];
    for (size_t row = 0; row < rows; row++) {
        tops[row] = outputs > 1 ? scores[row] : 0;
        sums[row] = outputs > 1 ? 0 : 1;
    }
    for (size_t output = 1; output < outputs; output++)
        for (size_t row = 0; row < rows; row++)
            tops[row] = MAX(tops[row], scores[output * rows + row]);
    for (double *score = scores; score < scores + outputs * rows; score += rows) {
        for (size_t row = 0; row < rows; row++)
            score[row] = CLAMP(score[row] - tops[row], -LARGEST_SCORE, LARGEST_SCORE);
        vector_exp(score, rows);
        for (size_t row = 0; row < rows; row++)
            sums[row] += score[row];
    }
    for (size_t output = 0; output < outputs; output++)
        for (size_t row = 0; row < rows; row++)
            scores[output * rows + row] /= sums[row];
}

VECTORISED static void score_linearly(Pass *pass, const float *parameters) {
    const Network *network = pass->network;
    const Layer *layer = network->layers;
    Panel input = pass->panels[0];
    for (size_t output = 0; output < layer->outputs; output++) {
        double *scores = pass->predictions + output * input.rows;
        double bias = network_parameter(network, parameters, layer->biases + output);
        for (size_t row = 0; row < input.rows; row++)
            scores[row] = bias;
        for (size_t unit = 0; unit < input.units; unit++) {
            double weight = network_parameter(network, parameters, output * input.units + unit);
            for (size_t row = 0; row < input.rows; row++)
                scores[row] += weight * panel_unit(input, unit)[row];
        }
    }
}

static void score_through_layers(Pass *pass, const float *parameters, const Training *training) {
    const Network *network = pass->network;
    for (size_t index = 0; index <= network->depth; index++) {
        const Layer *layer = &network->layers[index];
        bool hidden = index < network->depth;
        Panel values = pass->panels[index + 1];
        panel_forward(parameters + layer->weights, pass->panels[index], values);
        if (hidden && network->norm != NORM_NONE)
            norm_forward(pass, index, parameters, training);
        layer_activate(values, parameters + layer->biases, hidden ? 0 : -INFINITY);
        if (hidden && training && training->dropout > 0)
            layer_drop(values, training->dropout, key_mix(training->key, index));
    }
    Panel scores = scores_of(pass);
    for (size_t output = 0; output < scores.units; output++)
        for (size_t row = 0; row < scores.rows; row++)
            pass->predictions[output * scores.rows + row] = panel_unit(scores, output)[row];
}

/* An overflow, even one that left a NaN, becomes a prediction that is merely very wrong. */
void pass_forward(Pass *pass, const float *parameters, const Training *training) {
    if (pass->network->depth == 0)
        score_linearly(pass, parameters);
    else
        score_through_layers(pass, parameters, training);
    Panel scores = scores_of(pass);
    for (double *score = pass->predictions; score < pass->predictions + scores.units * scores.rows; score++)
        *score = *score < LARGEST_NUMBER ? MAX(*score, -LARGEST_NUMBER) : LARGEST_NUMBER;
    if (pass->network->for_classes)
        to_probabilities(pass->predictions, scores.units, scores.rows);
}

double pass_loss(const Pass *pass) {
    Panel scores = scores_of(pass);
    bool for_classes = pass->network->for_classes;
    double terms[MOST_PASS_ROWS], sum = 0;
    for (size_t row = 0; row < scores.rows; row++) {
        double target = pass->targets[row];
        terms[row] =
            for_classes
                ? MAX(class_probability(pass->predictions + row, scores.rows, scores.units, (size_t)target),
                      LEAST_PROBABILITY)
                : pass->predictions[row] - target;
    }
    if (for_classes)
        vector_log(terms, scores.rows);
    for (size_t row = 0; row < scores.rows; row++)
        sum += pass->weights[row] * (for_classes ? -terms[row] : terms[row] * terms[row]);
    return sum;
}

static Panel output_slopes(const Pass *pass, float factor) {
    Panel slopes = scores_of(pass);
    slopes.values = pass->slopes[0];
    factor *= pass->network->for_classes ? 1 : 2;
    for (size_t output = 0; output < slopes.units; output++) {
        float *slope = panel_unit(slopes, output);
        for (size_t row = 0; row < slopes.rows; row++) {
            float ideal =
                slopes.units > 1 ? (float)(pass->targets[row] == (float)output) : pass->targets[row];
            float miss = (float)(pass->predictions[output * slopes.rows + row] - ideal);
            slope[row] = fabsf(miss) < 1e-20F ? 0 : factor * pass->weights[row] * miss; /* no subnormals */
        }
        memset(slope + slopes.rows, 0, (slopes.padded - slopes.rows) * sizeof *slope);
    }
    return slopes;
}

void pass_backward(Pass *pass, const float *parameters, float dropout, float factor, float *gradient) {
    const Network *network = pass->network;
    Panel slopes = output_slopes(pass, factor);
    for (size_t index = network->depth;; index--) {
        const Layer *layer = &network->layers[index];
        layer_add_bias_gradient(slopes, gradient + layer->biases);
        if (index < network->depth && network->norm != NORM_NONE)
            norm_backward(pass, index, parameters, slopes, gradient);
        panel_add_cross(slopes, pass->panels[index], gradient + layer->weights);
        if (index == 0)
            return;
        Panel earlier = pass->panels[index];
        earlier.values = pass->slopes[slopes.values == pass->slopes[0]];
        panel_backward(parameters + layer->weights, slopes, earlier);
        layer_gate(earlier, pass->panels[index], dropout);
        slopes = earlier;
    }
}

double network_loss(Pass *pass, const float *parameters, const Examples *examples) {
    double sum = 0;
    for (size_t first = 0; first < examples->count; first += MOST_PASS_ROWS) {
        pass_load(pass, examples, NULL, first, MIN(examples->count - first, (size_t)MOST_PASS_ROWS));
        pass_forward(pass, parameters, NULL);
        sum += pass_loss(pass);
    }
    return examples->count ? sum / (double)examples->count : NAN;
}
