#ifndef METRIC_RANK_H
#define METRIC_RANK_H

#include "metric/metric.h"

/* Row losses whose weighted mean is 1 - AUC, and whose spread gives its standard error (DeLong, DeLong and
 * Clarke-Pearson 1988). Many classes get the mean of each against the rest. One class alone counts as 0.5. */
bool rank_losses(const Outcomes *outcomes, double *losses, fl_error *error);

#endif
