/* What a Bayesian family believes after some rows, in the units of the table. */
#ifndef FAMILY_POSTERIOR_H
#define FAMILY_POSTERIOR_H

#include "base/matrix.h"
#include "family/family.h"

enum { CREDIBLE_PERCENT = 90, DRAWN_LINES = 20 };

/* A Gaussian over an intercept and a slope. */
typedef struct {
    double mean[2], deviation[2], correlation;
} LineBelief;

/* Learning from one row. The first step has no row, and its posterior is the prior. */
typedef struct {
    size_t rows;                 /* seen, with this one */
    double input, target, noise; /* its likelihood: target ~ N(intercept + slope * input, noise²) */
    LineBelief prior, posterior;
    double lines[DRAWN_LINES][2]; /* drawn from the posterior */
} LineStep;

/* The coefficients follow Student's t, or a Gaussian where `freedom` is infinite. */
typedef struct Posterior {
    Coefficients mean;
    Matrix root; /* times its own transpose, the scale matrix */
    double freedom;
    double reach; /* half the width of a credible interval, in scales */
    double noise;
    const char *noise_source; /* "given", "updated" from a guess, or "estimated" */
    bool default_prior;
    double log_evidence;
    LineStep *steps; /* for a straight line */
    size_t step_count;
} Posterior;

#endif
