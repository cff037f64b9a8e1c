/* One fit of a network, an epoch at a time. Ladders and `train` both drive it. */
#ifndef FAMILY_NETWORK_TRAINER_H
#define FAMILY_NETWORK_TRAINER_H

#include "family/network/augment.h"
#include "family/network/optimiser.h"
#include "family/network/stopping.h"

/* Losses are on the coded target. It points into itself, so it must not be moved. */
typedef struct {
    Recipe recipe; /* with its rate settled */
    Coding coding;
    Network network;
    Rows learning_rows;
    Examples learning, stopping;
    Pass *pass;
    Optimiser optimiser;
    Warper warper;
    Stopper stopper;
    Random random;
    Worker *worker;
    uint32_t *order;
    float *parameters, *gradient;
    float *best;             /* under early stopping, the parameters of the best epoch */
    float *before, *journey; /* the parameters before the last epoch, and how far it moved each */

    size_t epoch; /* how many are done */
    double first_loss, constant_loss;
    double peak_loss;            /* the highest mean of an epoch's batches */
    double update_size;          /* the length of the last epoch's journey */
    double reversal;             /* minus its cosine with the one before; NaN at first */
    double previous_update_size; /* NaN at first */
    bool overflowed;
} Trainer;

/* Only the coding goes in `lasting`. */
bool trainer_start(Trainer *trainer, const Recipe *recipe, const FitTask *task, Arena *lasting,
                   Arena *scratch, fl_error *error);

/* False only when the work is cancelled. */
bool trainer_run_epoch(Trainer *trainer, fl_error *error);

static inline bool trainer_done(const Trainer *trainer) {
    return trainer->epoch >= trainer->recipe.epochs || trainer->overflowed || stopper_done(&trainer->stopper);
}

/* The parameters to predict with: the best epoch's under early stopping, else the latest. */
static inline const float *trainer_result(const Trainer *trainer) {
    return trainer->stopper.best_epoch > 0 ? trainer->best : trainer->parameters;
}

/* Why the result is not a fit, as its updates were too large; NULL if it is one. */
const char *trainer_instability(const Trainer *trainer);

#endif
