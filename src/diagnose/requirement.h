/* What the user needs of a model, such as mae<=3 or recall(poisonous)>=0.999, judged on the interval. */
#ifndef DIAGNOSE_REQUIREMENT_H
#define DIAGNOSE_REQUIREMENT_H

#include "diagnose/study.h"
#include "measure/decisions.h"

typedef enum { REQUIREMENT_TOO_FEW_ROWS, REQUIREMENT_MET, REQUIREMENT_NOT_MET } Fulfilment;

typedef struct {
    const char *text;
    const Metric *metric; /* NULL for a class's recall or precision */
    ShareKind share;
    size_t class_id;
    bool at_least;
    double bound;
    /* Set by requirement_judge. */
    double value;
    Interval interval;
    Fulfilment fulfilment;
} Requirement;

/* `metric` is the study's own, which knows the costs. Borrows `text`. */
bool requirement_parse(Requirement *requirement, const char *text, const Metric *metric,
                       const char *const *classes, size_t class_count, fl_error *error);

/* On the study's subject. */
bool requirement_judge(Requirement *requirement, const Study *study, fl_error *error);

#endif
