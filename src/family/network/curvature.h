/* How sharply the loss curves, and the learning rates that follow from that. Each is false when memory runs
 * out, and leaves the trainer's parameters and random stream as they were. */
#ifndef FAMILY_NETWORK_CURVATURE_H
#define FAMILY_NETWORK_CURVATURE_H

#include "family/network/trainer.h"

/* The Hessian's largest eigenvalue, from at most `rows` of the learning rows and `steps` products with it.
 * For a network it is taken at the current weights. A linear model's is the largest that it can be. */
bool curvature_measure(const Trainer *trainer, size_t rows, size_t steps, double *curvature);

/* Full-batch plain or momentum updates settle in a bowl of this curvature only at rates under this. */
double rate_limit(OptimiserKind optimiser, double curvature);

/* What `rate=auto` stands for, before any update. */
bool rate_automatic(const Trainer *trainer, double *rate);

#endif
