/* The posteriors of Bayesian models, as part of a document. docs/bayes.md describes the fields. */
#ifndef RUN_POSTERIORS_H
#define RUN_POSTERIORS_H

#include "run/document.h"

/* Fits each model on the sample's final rows, and adds the list "posteriors". Their families have one. */
bool document_posteriors(Json *document, const Model *models, size_t count, const Sample *sample, Crew crew,
                         fl_error *error);

/* Likewise for those of the user's rungs and the pick that are Bayesian, if any. */
bool document_study_posteriors(Json *document, const Study *study, const Sample *sample, fl_error *error);

/* That model's entry in the list, or NULL. */
Json *posterior_named(Json *document, const char *model);

/* The same rows in the order of their lines. */
bool rows_by_line(Rows *rows, const uint32_t *lines, Arena *arena, fl_error *error);

#endif
