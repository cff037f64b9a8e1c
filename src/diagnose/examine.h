/* The closer look that `check` takes at the pick and the user's models. */
#ifndef DIAGNOSE_EXAMINE_H
#define DIAGNOSE_EXAMINE_H

#include "diagnose/study.h"

/* Queues the refits behind learning curves, variance and the importance of columns. */
void examine_queue(Study *study);

/* Once those have run: weak slices, and each diagnosis's parts, verdict, forecasts, remedies and notes. */
bool examine_conclude(Study *study, fl_error *error);

#endif
