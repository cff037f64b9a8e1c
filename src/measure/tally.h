/* Scoring every rung of a fit on some rows, a block of rows at a time. */
#ifndef MEASURE_TALLY_H
#define MEASURE_TALLY_H

#include "measure/lab.h"

typedef struct {
    const Dataset *data;
    Loss loss;
    const Blocks *blocks; /* optional: also sum the loss by these */
    double *keep; /* optional: receives predictions[rung][output][row], each series `keep_stride` apart */
    size_t keep_stride;
} TallyRequest;

/* Weighted sums. */
typedef struct {
    double weight;
    double *loss, *squared; /* a rung each */
    size_t run_count;       /* blocks that the rows touch */
    uint32_t *run_block;
    double *run_loss; /* [rung][run] */
} Tally;

bool tally_rows(Tally *tally, const TallyRequest *request, const Fitted *fitted, Rows rows, Arena *arena,
                Worker *worker, fl_error *error);

/* The weighted variance of the target over those rows. */
double target_variance(const Dataset *data, Rows rows);

/* The same over the rows that the plan scores. */
double scored_variance(const Dataset *data, const Plan *plan);

/* The losses of one cut's rows, from the predictions[output][scored row] of all cuts. NULL on failure. */
const double *cut_losses(const Dataset *data, const Plan *plan, size_t cut, const double *held_out, Loss loss,
                         Decider decider, Arena *arena, fl_error *error);

#endif
