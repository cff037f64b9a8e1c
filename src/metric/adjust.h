#ifndef METRIC_ADJUST_H
#define METRIC_ADJUST_H

#include "metric/metric.h"

/* The adjustment that makes a model's decisions cheapest, from its predictions for rows that it was not
 * fitted on. For a number or two classes; `outcomes->decider` gives the costs. */
bool adjustment_learn(const Outcomes *outcomes, double *adjustment, fl_error *error);

#endif
