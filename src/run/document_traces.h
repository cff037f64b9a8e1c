/* The `traces` of a `train` document. */
#ifndef RUN_DOCUMENT_TRACES_H
#define RUN_DOCUMENT_TRACES_H

#include "base/json.h"
#include "diagnose/course.h"

/* The caller owns either array. The second has only the losses, thinned, and may be made during the fits. */
Json *traces_document(const Course *courses, size_t count);
Json *traces_so_far(const Course *courses, size_t count);

/* Turns the document of a ladder of the same models into that of `train`. */
void document_add_traces(Json *document, Json *traces);

#endif
