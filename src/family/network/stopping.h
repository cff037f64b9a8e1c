/* Early stopping: which rows decide, and when they say to stop. */
#ifndef FAMILY_NETWORK_STOPPING_H
#define FAMILY_NETWORK_STOPPING_H

#include "family/family.h"

/* Cuts the task's rows in two, keeping groups whole and the stopping rows last in time. `stopping` is empty
 * where the rows are too few to spare any. */
bool stopping_split(const FitTask *task, Rows *learning, Rows *stopping, Arena *arena, fl_error *error);

/* Start from all zeros but `patience`. */
typedef struct {
    size_t patience;
    size_t epochs, best_epoch, last_gain; /* counted from 1; 0 before any finite loss */
    double best, trend, best_trend;
} Stopper;

/* Takes the next epoch's loss. True if it is the best so far, whose weights are the ones to keep. */
bool stopper_add(Stopper *stopper, double loss);

static inline bool stopper_done(const Stopper *stopper) {
    return stopper->patience > 0 && stopper->epochs >= stopper->last_gain + stopper->patience;
}

#endif
