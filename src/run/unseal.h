#ifndef RUN_UNSEAL_H
#define RUN_UNSEAL_H

#include "base/json.h"
#include "base/parallel.h"

/* Scores the pick, or every rung, on a run's sealed rows, and records the first time. The caller owns the
 * result. */
Json *run_unseal(const char *path, bool all, Crew crew, fl_error *error);

#endif
