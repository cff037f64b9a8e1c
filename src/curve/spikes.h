/* Sudden jumps in a loss, and whether it came back down. */
#ifndef CURVE_SPIKES_H
#define CURVE_SPIKES_H

#include "curve/curve.h"

typedef struct {
    size_t count;
    double step, peak, level; /* of the highest, and the level that it rose from */
    bool recovered;           /* from the last one */
} Spikes;

Spikes spikes_find(Series losses);

#endif
