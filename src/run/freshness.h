/* Whether a test can be believed: were its rows opened before, and does it agree with validation? */
#ifndef RUN_FRESHNESS_H
#define RUN_FRESHNESS_H

#include "base/findings.h"
#include "run/stored.h"

/* Whether another run in the same folder has opened these sealed rows. If so, adds a finding that names it.
 */
bool opened_elsewhere(const Stored *stored, Findings *findings);

/* Adds a finding if the pick's `test` score is clearly worse than its `validation`. Both have an "interval".
 */
void compare_with_validation(const Stored *stored, Json *test, Json *validation, Findings *findings);

#endif
