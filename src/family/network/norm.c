#include "base/fused.h"

#include <math.h>

#include "base/vector.h"
#include "family/network/layers.h"

static const float LEAST_VARIANCE = 1e-5F;

static inline float sum_of_products(const float *left, float left_centre, const float *right,
                                    float right_centre, size_t count) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t at = 0; at < count; at++)
        sum += (left[at] - left_centre) * (right[at] - right_centre);
    return sum;
}

static inline float mean_of(const float *values, size_t count) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t at = 0; at < count; at++)
        sum += values[at];
    return sum / (float)count;
}

VECTORISED static void normalise_over_rows(Pass *pass, size_t index, const float *parameters,
                                           const Training *training) {
    const Layer *layer = &pass->network->layers[index];
    Panel values = pass->panels[index + 1];
    for (size_t unit = 0; unit < values.units; unit++) {
        const float *value = panel_unit(values, unit);
        float mean = training ? mean_of(value, values.rows) : parameters[layer->means + unit];
        float variance = training
                             ? sum_of_products(value, mean, value, mean, values.rows) / (float)values.rows
                             : parameters[layer->variances + unit];
        if (training && training->estimates) {
            float *estimates = training->estimates + unit;
            estimates[layer->means] += training->remembering * (mean - estimates[layer->means]);
            estimates[layer->variances] += training->remembering * (variance - estimates[layer->variances]);
        }
        float inverse = pass->inverse_deviations[index][unit] = 1 / sqrtf(variance + LEAST_VARIANCE);
        float *normalised = panel_unit(pass->normalised[index], unit);
        for (size_t row = 0; row < values.padded; row++)
            normalised[row] = (value[row] - mean) * inverse;
    }
}

VECTORISED static void normalise_over_units(Panel values, Panel normalised, float *inverses) {
    float means[MOST_PASS_ROWS] = {0}, variances[MOST_PASS_ROWS] = {0}, share = 1 / (float)values.units;
    for (size_t unit = 0; unit < values.units; unit++)
        for (size_t row = 0; row < values.padded; row++)
            means[row] += share * panel_unit(values, unit)[row];
    for (size_t unit = 0; unit < values.units; unit++)
        for (size_t row = 0; row < values.padded; row++) {
            float deviation = panel_unit(normalised, unit)[row] = panel_unit(values, unit)[row] - means[row];
            variances[row] += share * deviation * deviation;
        }
    for (size_t row = 0; row < values.padded; row++)
        inverses[row] = 1 / sqrtf(variances[row] + LEAST_VARIANCE);
    for (size_t unit = 0; unit < values.units; unit++)
        for (size_t row = 0; row < values.padded; row++)
            panel_unit(normalised, unit)[row] *= inverses[row];
}

VECTORISED static void apply_gains(Panel from, const float *gains, Panel to) {
    for (size_t unit = 0; unit < to.units; unit++)
        for (size_t row = 0; row < to.padded; row++)
            panel_unit(to, unit)[row] = gains[unit] * panel_unit(from, unit)[row];
}

void norm_forward(Pass *pass, size_t layer, const float *parameters, const Training *training) {
    if (pass->network->norm == NORM_BATCH)
        normalise_over_rows(pass, layer, parameters, training);
    else
        normalise_over_units(pass->panels[layer + 1], pass->normalised[layer],
                             pass->inverse_deviations[layer]);
    apply_gains(pass->normalised[layer], parameters + pass->network->layers[layer].gains,
                pass->panels[layer + 1]);
}

/* Either way, a slope loses its mean and its part along the normalised values, as moving all the values or
 * stretching them changes nothing. */
VECTORISED static void project_over_rows(Panel slopes, Panel normalised, const float *inverses) {
    for (size_t unit = 0; unit < slopes.units; unit++) {
        float *slope = panel_unit(slopes, unit), mean = mean_of(slope, slopes.rows);
        const float *value = panel_unit(normalised, unit);
        float along = sum_of_products(slope, 0, value, 0, slopes.rows) / (float)slopes.rows;
        for (size_t row = 0; row < slopes.rows; row++)
            slope[row] = inverses[unit] * (slope[row] - mean - along * value[row]);
    }
}

VECTORISED static void project_over_units(Panel slopes, Panel normalised, const float *inverses) {
    float means[MOST_PASS_ROWS] = {0}, along[MOST_PASS_ROWS] = {0}, share = 1 / (float)slopes.units;
    for (size_t unit = 0; unit < slopes.units; unit++)
        for (size_t row = 0; row < slopes.padded; row++) {
            means[row] += share * panel_unit(slopes, unit)[row];
            along[row] += share * panel_unit(slopes, unit)[row] * panel_unit(normalised, unit)[row];
        }
    for (size_t unit = 0; unit < slopes.units; unit++) {
        float *slope = panel_unit(slopes, unit);
        for (size_t row = 0; row < slopes.padded; row++)
            slope[row] =
                inverses[row] * (slope[row] - means[row] - along[row] * panel_unit(normalised, unit)[row]);
    }
}

VECTORISED static void add_gain_gradient(Panel slopes, Panel normalised, float *gradient) {
    for (size_t unit = 0; unit < slopes.units; unit++)
        gradient[unit] +=
            sum_of_products(panel_unit(slopes, unit), 0, panel_unit(normalised, unit), 0, slopes.rows);
}

void norm_backward(const Pass *pass, size_t layer, const float *parameters, Panel slopes, float *gradient) {
    size_t gains = pass->network->layers[layer].gains;
    add_gain_gradient(slopes, pass->normalised[layer], gradient + gains);
    apply_gains(slopes, parameters + gains, slopes);
    (pass->network->norm == NORM_BATCH ? project_over_rows : project_over_units)(
        slopes, pass->normalised[layer], pass->inverse_deviations[layer]);
}
