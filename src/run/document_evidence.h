/* The parts of a study's document that describe one examined model. */
#ifndef RUN_DOCUMENT_EVIDENCE_H
#define RUN_DOCUMENT_EVIDENCE_H

#include "run/document.h"

/* Turns losses into scores. R² needs the variance of the rows that were scored. */
typedef struct {
    const Study *study;
    const Sample *sample;
    double train_variance, validation_variance;
} Scale;

static inline double train_score(const Scale *scale, double loss) {
    return metric_score(scale->study->lab.metric, loss, scale->train_variance);
}

static inline double validation_score(const Scale *scale, double loss) {
    return metric_score(scale->study->lab.metric, loss, scale->validation_variance);
}

void put_interval(Json *parent, const Scale *scale, Interval losses);
void put_coefficients(Json *parent, const Scale *scale, const Score *score);

/* Whichever of the learning curve, the columns, the slices and the subsets were measured. */
void put_evidence(Json *parent, const Scale *scale, const Score *score);

#endif
