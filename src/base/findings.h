/* Facts about the data or the split that change how far the scores can be trusted. */
#ifndef BASE_FINDINGS_H
#define BASE_FINDINGS_H

#include "base/json.h"

typedef struct Finding {
    struct Finding *next;
    char *code; /* stable: scripts may match on it */
    char *message;
    Json *evidence; /* the message's facts for scripts, or NULL */
} Finding;

typedef struct {
    Finding *first, *last;
    Finding *last_urgent;
} Findings;

Finding *findings_add(Findings *findings, const char *code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* For one that changed the analysis itself. These go ahead of the others, in the order that they were added.
 */
Finding *findings_add_first(Findings *findings, const char *code, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

bool findings_have(const Findings *findings, const char *code);

/* An object to fill in, which the finding owns. */
Json *finding_evidence(Finding *finding);

void findings_clear(Findings *findings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Findings, findings_clear)

#endif
