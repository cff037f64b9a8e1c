/* Metrics. Inside the library everything is a loss: one number a row, smaller being better, and never
 * negative on average. A score is a mean loss in the unit that the user asked for. */
#ifndef METRIC_METRIC_H
#define METRIC_METRIC_H

#include "metric/costs.h"

typedef struct {
    const double *target, *weights; /* a row each; weights may be NULL */
    const double *predictions;      /* [output][row] */
    size_t rows, outputs;
    Decider decider; /* for the losses of a decision: LOSS_COST and LOSS_WRONG_CLASS */
} Outcomes;

static inline double outcome_weight(const Outcomes *outcomes, size_t row) {
    return outcomes->weights ? outcomes->weights[row] : 1;
}

typedef enum { LOSS_SQUARED, LOSS_ABSOLUTE, LOSS_LOG, LOSS_WRONG_CLASS, LOSS_RANK, LOSS_COST } Loss;
typedef enum { SCORE_MEAN, SCORE_ROOT, SCORE_COMPLEMENT, SCORE_EXPLAINED } ScoreForm;

typedef struct {
    const char *name, *label;
    Loss loss;
    ScoreForm form;
    bool for_classes;
    const Costs *costs; /* the user's, or NULL. Decisions follow them under any metric */
} Metric;

/* `name` may be NULL for the default: RMSE, or the log loss for classes. */
const Metric *metric_find(const char *name, bool for_classes, fl_error *error);

/* The same, with these --cost entries, which may be NULL. With any, the default is the cost. */
const Metric *metric_make(const char *name, const char *const *costs, const char *const *classes,
                          size_t class_count, Arena *arena, fl_error *error);

/* `variance` is that of the scored targets, which only R² needs. */
double metric_score(const Metric *metric, double loss, double variance);
bool metric_higher_is_better(const Metric *metric);

/* A loss for each row. LOSS_RANK compares rows with each other, so it needs all of a fold at once. */
bool row_losses(Loss loss, const Outcomes *outcomes, double *losses, fl_error *error);

#endif
