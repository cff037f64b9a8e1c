#ifndef MEASURE_TUNE_H
#define MEASURE_TUNE_H

#include "measure/lab.h"

/* Under costs, learns each rung's threshold or shift inside the trial's fitting rows: a second fit on three
 * quarters of them is judged on the last quarter. Without costs it does nothing. */
bool tune_decisions(const Lab *lab, const Strand *strand, Trial *trial, fl_error *error);

#endif
