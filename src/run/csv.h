/* Writing predictions as CSV. */
#ifndef RUN_CSV_H
#define RUN_CSV_H

#include "encode/schema.h"
#include "metric/costs.h"

/* Quotes the text if need be. Text that a spreadsheet would run as a formula gets an apostrophe first. */
void csv_append_text(GString *out, const char *text);

/* `prediction`, and `p(CLASS)` for each class. */
void csv_append_prediction_header(GString *out, const Source *target);
void csv_append_prediction(GString *out, const Source *target, Decider decider, const double *predictions,
                           size_t stride);

/* A number, or the name of that class. */
void csv_append_target(GString *out, const Source *target, double value);

#endif
