#ifndef MEASURE_SIGNAL_H
#define MEASURE_SIGNAL_H

#include "measure/compare.h"

/* Whether any rung beats the constant by more than the best of that many would by luck. */
bool signal_found(const Lab *lab, Ladder *ladders, const Score *constant);

#endif
