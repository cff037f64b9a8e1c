/* Will more data help? A diagnosed model's learning curve, carried on. */
#ifndef MEASURE_OUTLOOK_H
#define MEASURE_OUTLOOK_H

#include "measure/forecast.h"
#include "measure/parts.h"

/* The validation loss of a score that has its `growth`, were the table that many `times` as long. `floor` is
 * the loss that no model goes under. */
Forecast outlook_at(const Lab *lab, const Score *score, Parts parts, double floor, double times);

#endif
