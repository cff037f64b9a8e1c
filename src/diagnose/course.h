/* The course of a fit, and what it needs. A curve that has gone flat looks the same whether the model has
 * reached its limit, is crawling, or is being shaken by its own updates. So the fit is repeated at another
 * rate, and held against models of other kinds. */
#ifndef DIAGNOSE_COURSE_H
#define DIAGNOSE_COURSE_H

#include "curve/curve.h"
#include "measure/lab.h"
#include "measure/trace.h"

typedef enum { CURE_NONE, CURE_TRAIN_LONGER, CURE_STOP_EARLIER, CURE_LOWER_RATE, CURE_RICHER_MODEL } Cure;

const char *cure_name(Cure cure); /* "lower-rate" */

/* Losses are on the trace's scale. */
typedef struct {
    Model model; /* the caller sets this, and leaves the rest all zeros */
    Arena arena;
    Trace trace;
    Judgement judgement; /* of the curves alone */
    CurveVerdict verdict;
    Cure cure;
    double working_rate, working_loss; /* the best rate that was tried, and its last training loss; or NaN */
    double rival_loss; /* the best that another kind of model gets on the validation rows; or NaN */
    const char *rival;
} Course;

/* Follows each model on the plan's first cut. The caller clears each course's arena. */
bool courses_follow(Course *courses, size_t count, const Dataset *data, const Plan *plan, Crew crew,
                    fl_error *error);

#endif
