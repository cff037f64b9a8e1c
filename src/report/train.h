#ifndef REPORT_TRAIN_H
#define REPORT_TRAIN_H

#include "report/sections.h"

/* The verdict, the cure and the epochs of each fit of a `train` document. */
void write_traces(const Report *report);

/* Both losses of a single fit; of several, the validation loss of each, or else its training loss. */
void write_trace_chart(GString *page, Json *traces);

#endif
