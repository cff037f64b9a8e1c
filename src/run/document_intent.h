/* The parts of a study's document about the job that the model has: its decisions, and what is required of
 * it. */
#ifndef RUN_DOCUMENT_INTENT_H
#define RUN_DOCUMENT_INTENT_H

#include "diagnose/requirement.h"
#include "run/document.h"

void document_decisions(Json *document, const Study *study, const Sample *sample);
void document_requirements(Json *document, const Study *study, const Requirement *requirements, size_t count);

#endif
