#ifndef RUN_PREDICT_H
#define RUN_PREDICT_H

#include "base/json.h"
#include "table/table.h"

typedef struct {
    const char *run, *table;
    ReadOptions read;        /* its hints are replaced by what the run learnt */
    const char *const *keep; /* columns to copy to the output; NULL for those that the run named */
    fl_writer *write;
    void *context;
} PredictRequest;

/* Writes a CSV line for each row of the table, in its order. The caller owns the summary that is returned. */
Json *run_predict(const PredictRequest *request, Crew crew, fl_error *error);

#endif
