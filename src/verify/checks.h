/* What the parts of a verification share. */
#ifndef VERIFY_CHECKS_H
#define VERIFY_CHECKS_H

#include "run/stored.h"

typedef struct {
    Stored stored;
    Json *result;
    Crew crew;
    Plan plan;      /* rebuilt from the stored predictions; it has no cuts if there are none */
    Json *document; /* "groups" has an entry for each kind of check */
    size_t checks, failures;
} Verification;

void checks_begin(Verification *verification, const char *group, const char *title);

/* Counts one check in the latest group. The message says what is wrong if it does not hold. Returns `holds`.
 */
bool check(Verification *verification, bool holds, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The split, and the pick's validation score, from predictions.csv. */
bool verify_predictions(Verification *verification, fl_error *error);

/* Least squares and linear gradient descent, redone in rational arithmetic. */
bool verify_exactly(Verification *verification, fl_error *error);

#endif
