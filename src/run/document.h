/* A study as the JSON document that is stored, printed, and turned into every other output. */
#ifndef RUN_DOCUMENT_H
#define RUN_DOCUMENT_H

#include "base/json.h"
#include "diagnose/study.h"
#include "run/sample.h"

/* The caller owns it. It has nothing of the machine, the clock or the threads. */
Json *document_study(const Study *study, const Sample *sample, const Findings *findings);

/* Starts any command's document. */
Json *document_new(const char *command);
void document_metric(Json *document, const Metric *metric);
void document_findings(Json *parent, const char *key, const Findings *findings);

#endif
