/* Will more data help? A diagnosed model's learning curve, carried on. */
#ifndef MEASURE_OUTLOOK_H
#define MEASURE_OUTLOOK_H

#include "measure/forecast.h"
#include "measure/parts.h"

/* The validation loss of a score that has its `growth`, were the table this many times as long. */
Forecast outlook_at(const Lab *lab, const Score *score, Parts parts, double times);

#endif
