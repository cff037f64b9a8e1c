#ifndef VERIFY_VERIFY_H
#define VERIFY_VERIFY_H

#include "base/json.h"
#include "base/parallel.h"

/* Rechecks a run. A check that fails is a result, not an error. The caller owns the document. */
Json *run_verify(const char *path, Crew crew, fl_error *error);

#endif
