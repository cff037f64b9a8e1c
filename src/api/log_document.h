/* Logged runs, judged, as the JSON document of `log`. */
#ifndef API_LOG_DOCUMENT_H
#define API_LOG_DOCUMENT_H

#include "base/json.h"

/* `logs` holds LogRuns, at least one. `goal` is NaN for none. The caller owns the document. */
Json *log_document(const GPtrArray *logs, double goal);

#endif
