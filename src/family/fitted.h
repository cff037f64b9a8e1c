/* Models after fitting. This wraps a family's methods with what all families have in common. */
#ifndef FAMILY_FITTED_H
#define FAMILY_FITTED_H

#include "family/model.h"
#include "metric/costs.h"

/* Models that one fit serves, simplest first. */
typedef struct {
    const Family *family;
    const Rung *rungs;
    size_t count;
    bool log_target;
} Strand;

static inline Strand model_strand(const Model *model) {
    return (Strand){model->family, &model->rung, 1, model->log_target};
}

typedef struct {
    const Family *family;
    const void *state;
    size_t rung_count;
    Unsettled *unsettled;
    /* Under `target=log` a prediction p stands for scale * exp(p) - shift, with a scale a rung; else NULL. */
    double *log_scales;
    double log_shift;
    const Costs *costs;  /* that its decisions follow, or NULL */
    double *adjustments; /* to those decisions, a rung each; NULL for none */
} Fitted;

static inline Decider fitted_decider(const Fitted *fitted, size_t rung) {
    return (Decider){fitted->costs, fitted->adjustments ? fitted->adjustments[rung] : 0};
}

/* `task` lacks only its rungs. */
bool fitted_make(Fitted *fitted, const Strand *strand, FitTask task, Arena *arena, fl_error *error);

static inline bool fitted_settled(const Fitted *fitted, size_t rung) {
    return fitted->unsettled[rung].reason[0] == '\0';
}

/* Fills out[rung][output][row] for any number of rows. An unsettled rung predicts zeros. */
bool fitted_predict(const Fitted *fitted, const Dataset *data, Rows rows, double *out, Worker *worker,
                    fl_error *error);

/* For a fit of one settled rung. Loading is false for a record that is damaged. */
GVariant *fitted_save(const Fitted *fitted);
bool fitted_load(Fitted *fitted, const Model *model, GVariant *record, const Dataset *data, Arena *arena);

#endif
