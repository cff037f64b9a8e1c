/* Metrics. Inside the library everything is a loss: one number a row, smaller being better, and never
 * negative on average. A score is a mean loss in the unit that the user asked for. */
#ifndef METRIC_METRIC_H
#define METRIC_METRIC_H

#include "base/error.h"

typedef struct {
    const double *target, *weights; /* a row each; weights may be NULL */
    const double *predictions;      /* [output][row] */
    size_t rows, outputs;
} Outcomes;

typedef enum { LOSS_SQUARED, LOSS_ABSOLUTE, LOSS_LOG, LOSS_WRONG_CLASS, LOSS_RANK } Loss;
typedef enum { SCORE_MEAN, SCORE_ROOT, SCORE_COMPLEMENT, SCORE_EXPLAINED } ScoreForm;

typedef struct {
    const char *name, *label;
    Loss loss;
    ScoreForm form;
    bool for_classes;
} Metric;

/* `name` may be NULL for the default: RMSE, or the log loss for classes. */
const Metric *metric_find(const char *name, bool for_classes, fl_error *error);

/* `variance` is that of the scored targets, which only R² needs. */
double metric_score(const Metric *metric, double loss, double variance);
bool metric_higher_is_better(const Metric *metric);

/* A loss for each row. LOSS_RANK compares rows with each other, so it needs all of a fold at once. */
bool row_losses(Loss loss, const Outcomes *outcomes, double *losses, fl_error *error);

/* The most probable class of one row; the earlier of two that tie. */
size_t likeliest_class(const double *predictions, size_t stride, size_t outputs);

/* The probability of any class, from predictions that leave out the first of two. */
static inline double class_probability(const double *predictions, size_t stride, size_t outputs,
                                       size_t class) {
    return outputs > 1 ? predictions[class * stride] : class == 1 ? *predictions : 1 - *predictions;
}

#endif
