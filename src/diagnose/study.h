/* One analysis from start to end: what was measured, and what it means. */
#ifndef DIAGNOSE_STUDY_H
#define DIAGNOSE_STUDY_H

#include "base/findings.h"
#include "diagnose/effort.h"
#include "diagnose/verdict.h"
#include "family/spec.h"
#include "measure/forecast.h"
#include "measure/wall.h"

enum { FORECASTS = 3, MOST_REMEDIES = 6 };
extern const double FORECAST_TIMES[FORECASTS];

typedef struct {
    const Spec *specs; /* the user's */
    size_t spec_count;
    bool is_check;  /* `check`: add the default ladders, and examine the models. Otherwise `ladder` */
    bool keep_pick; /* refit it, and keep its held-out predictions */
    Effort effort;
    bool judged;        /* there are requirements or costs, which need the subject's held-out predictions */
    size_t subset_rows; /* 0 for no --subsets */
} StudyRequest;

typedef struct {
    const Score *score;
    const char *change; /* in words, such as "lower depth to 7" */
} Remedy;

typedef struct {
    Score *score;
    Verdict verdict;
    /* The rest is set only where the score has its `growth`. */
    Parts parts;
    Forecast more_data[FORECASTS];
    Remedy remedies[MOST_REMEDIES]; /* the largest gain first */
    size_t remedy_count;
    Findings notes;
} Diagnosis;

typedef struct {
    double noise; /* in squared error; NaN when unknown */
    double loss;  /* in the metric's loss; NaN when unknown */
    bool rough;   /* the pick's variance is so large a part of its error that little is known of the rest */
    const char *method; /* "repeated-inputs" or "best-model" */
    const char *reason; /* why `loss` is unknown, or too rough to report; else NULL */
} Floor;

typedef struct {
    StudyRequest request;
    Lab lab;
    double allowance; /* nanoseconds for each costly step */
    Ladder *ladders;  /* the user's, in order, and then the rest */
    Score *constant;
    Choice choice;
    Standard standard;
    bool no_signal;
    Wall wall;
    Floor floor;
    Diagnosis *diagnoses;
    size_t diagnosis_count;
    Fitted fitted; /* the pick's final fit, if that was asked for and there is a pick */
} Study;

/* Borrows its arguments. study_clear is safe after a failure. */
bool study_run(Study *study, const StudyRequest *request, const Dataset *data, const Plan *plan,
               const Metric *metric, Crew crew, Findings *findings, fl_error *error);
void study_clear(Study *study);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Study, study_clear)

/* The model that decisions and requirements are about: the pick or, if that is none of the user's, their
 * best. */
Score *study_subject(const Study *study);

Verdict study_verdict(const Study *study);
Verdict study_rung_verdict(const Study *study, const Score *score);

/* What that forecast means for the model: "cannot-tell", "little", "some", or "enough" to match the pick. */
const char *more_data_help(const Study *study, const Diagnosis *diagnosis, size_t forecast);

/* The simplest, or the most flexible, other rung that gives the very same fit; NULL if there is none. */
const Score *rung_twin(const Study *study, const Score *score, bool more_flexible);

#endif
