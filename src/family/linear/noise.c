#include "family/linear/noise.h"

#include <math.h>

#include "family/posterior.h"

/* An unknown deviation has a gamma prior with this shape, and the target's own deviation for its mean. That
 * is proper, so the evidence exists from the first row on, and it weighs as a quarter of a row. */
static const double VAGUE_SHAPE = 0.25;

/* Logarithms of the deviations that are searched: from an exact fit's rounding to far past the target's. */
static const double LOWEST = -28, HIGHEST = 12, STRIDE = 0.25;

/* This far below its peak, in logarithms, a density adds nothing to an integral. */
static const double NEGLIGIBLE = 36;

/* Past this, Student's t is Gaussian to six digits, and differences of lgamma start to lose as many. */
static const double MOST_FREEDOM = 1e6;

enum { HALVINGS = 52, PANELS = 512, NEWTON_STEPS = 10 };

static double square(double value) {
    return value * value;
}

static double log_gamma(double value) {
    int sign = 0;
    return lgamma_r(value, &sign);
}

/* The targets' Gaussian density at one deviation, in parts. */
typedef struct {
    double log_volume, distance; /* half the log determinant, and the squared Mahalanobis distance */
    double settled, misfit;      /* the effective number of parameters, and the squared errors over σ² */
} Density;

static Density density_at(const Spectrum *spectrum, double deviation) {
    double misfit = square(spectrum->residual / deviation);
    Density density = {spectrum->observations * log(deviation), misfit, 0, misfit};
    for (size_t i = 0; i < spectrum->count; i++) {
        double total = hypot(deviation, spectrum->strengths[i]), surprise = spectrum->surprises[i] / total;
        density.log_volume += log(total / deviation);
        density.distance += square(surprise);
        density.settled += square(spectrum->strengths[i] / total);
        density.misfit += square(surprise * (deviation / total));
    }
    return density;
}

static double log_likelihood(const Spectrum *spectrum, double deviation) {
    Density density = density_at(spectrum, deviation);
    return -spectrum->observations / 2 * log(2 * M_PI) - density.log_volume - density.distance / 2;
}

Noise noise_given(const Spectrum *spectrum, double deviation, double firmness) {
    if (isinf(firmness))
        return (Noise){deviation, deviation, INFINITY, log_likelihood(spectrum, deviation)};
    Density density = density_at(spectrum, deviation);
    double freedom = firmness + spectrum->observations;
    return (Noise){deviation, deviation * sqrt((firmness + density.distance) / freedom), freedom,
                   log_gamma(freedom / 2) - log_gamma(firmness / 2) -
                       spectrum->observations / 2 * log(firmness * M_PI) - density.log_volume -
                       freedom / 2 * log1p(density.distance / firmness)};
}

/* Of the targets and the deviation's logarithm. */
static double log_joint(const Spectrum *spectrum, double logarithm) {
    double deviation = exp(logarithm);
    return log_likelihood(spectrum, deviation) + VAGUE_SHAPE * (log(VAGUE_SHAPE) + logarithm - deviation) -
           log_gamma(VAGUE_SHAPE);
}

static double joint_slope(const Spectrum *spectrum, double logarithm) {
    Density density = density_at(spectrum, exp(logarithm));
    return density.misfit + density.settled - spectrum->observations + VAGUE_SHAPE * (1 - exp(logarithm));
}

/* A prior that the rows contradict makes a second peak, so the whole range is searched. */
static double find_peak(const Spectrum *spectrum) {
    double peak = LOWEST, height = -INFINITY;
    for (int stride = 0; LOWEST + stride * STRIDE <= HIGHEST; stride++) {
        double found = log_joint(spectrum, LOWEST + stride * STRIDE);
        if (found > height)
            height = found, peak = LOWEST + stride * STRIDE;
    }
    double low = fmax(peak - STRIDE, LOWEST), high = peak + STRIDE;
    for (int halving = 0; halving < HALVINGS; halving++) {
        double middle = (low + high) / 2;
        *(joint_slope(spectrum, middle) > 0 ? &low : &high) = middle;
    }
    return low;
}

/* The trapezoid rule is all but exact for a bell, in steps no wider than its deviation. */
static double log_integral(const Spectrum *spectrum, double peak) {
    double step = fmin(STRIDE, 0.5 / sqrt(spectrum->observations)), height = log_joint(spectrum, peak),
           sum = 1;
    for (int side = -1; side <= 1; side += 2)
        for (int steps = side; peak + steps * step >= LOWEST; steps += side) {
            double fall = fmax(height - log_joint(spectrum, peak + steps * step), 0);
            if (fall > NEGLIGIBLE || peak + steps * step > HIGHEST)
                break;
            sum += exp(-fall);
        }
    return height + log(sum * step);
}

Noise noise_estimated(const Spectrum *spectrum) {
    double peak = find_peak(spectrum), deviation = exp(peak);
    double freedom = spectrum->observations - density_at(spectrum, deviation).settled;
    return (Noise){deviation, deviation, fmax(freedom, 1), log_integral(spectrum, peak)};
}

/* Its density over that at 0. */
static double student_shape(double t, double freedom) {
    return exp(isinf(freedom) ? -t * t / 2 : -(freedom + 1) / 2 * log1p(t * t / freedom));
}

/* Newton's method on Simpson's rule. The area is concave, so from 0 the steps rise to the answer. */
double student_reach(double freedom) {
    freedom = freedom > MOST_FREEDOM ? INFINITY : freedom;
    double whole = isinf(freedom)
                       ? sqrt(2 * M_PI)
                       : sqrt(freedom * M_PI) * exp(log_gamma(freedom / 2) - log_gamma((freedom + 1) / 2));
    double reach = 0;
    for (int step = 0; step < NEWTON_STEPS; step++) {
        double sum = 1 + student_shape(reach, freedom);
        for (int panel = 1; panel < PANELS; panel++)
            sum += (panel % 2 ? 4 : 2) * student_shape(reach * panel / PANELS, freedom);
        reach +=
            (whole * CREDIBLE_PERCENT / 200 - sum * reach / (3 * PANELS)) / student_shape(reach, freedom);
    }
    return reach;
}
