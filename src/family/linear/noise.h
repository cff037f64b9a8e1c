/* The noise of a Bayesian linear model and the evidence for it, with the coefficients integrated out. */
#ifndef FAMILY_LINEAR_NOISE_H
#define FAMILY_LINEAR_NOISE_H

#include <stddef.h>

/* The rows along the directions in which both they and the prior are uncorrelated. */
typedef struct {
    double *strengths; /* how far the prior lets the predictions vary along each */
    double *surprises; /* how far the targets lie from the prior's predictions along each */
    size_t count;
    double residual; /* the length of what lies along none */
    double observations;
} Spectrum;

typedef struct {
    double balance; /* the deviation at which the rows are weighed against the prior */
    double deviation, freedom;
    double log_evidence;
} Noise;

/* A deviation that is believed as firmly as so many rows would show it: known if that is infinite, and
 * otherwise the conjugate normal-inverse-gamma. */
Noise noise_given(const Spectrum *spectrum, double deviation, double firmness);

/* The most probable deviation, for a standardised target. As in least squares, each direction that the rows
 * settle costs a degree of freedom (MacKay's effective number of parameters). */
Noise noise_estimated(const Spectrum *spectrum);

/* Half the width of the credible interval of Student's t, to nine digits, from one degree of freedom on. */
double student_reach(double freedom);

#endif
