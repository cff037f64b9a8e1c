/* Teaching a Bayesian run more rows. A run keeps its rows, and the new posterior comes from all of them: for
 * a fixed prior that is Bayes' rule, and it also lets a default prior, the means that stand in for missing
 * cells and the list of levels come out as one fit would have them. */
#ifndef RUN_UPDATE_H
#define RUN_UPDATE_H

#include "run/save.h"

typedef struct {
    const char *run;
    SaveRequest save; /* has the table */
    bool saving;
    ReadOptions read; /* its hints are replaced by what the run learnt */
} UpdateRequest;

/* The caller owns the result. */
Json *run_update(const UpdateRequest *request, Crew crew, fl_error *error);

#endif
