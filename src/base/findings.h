/* Facts about the data or the split that change how far the scores can be trusted. */
#ifndef BASE_FINDINGS_H
#define BASE_FINDINGS_H

#include <glib.h>

typedef struct Finding {
    struct Finding *next;
    char *code; /* stable: scripts may match on it */
    char *message;
} Finding;

typedef struct {
    Finding *first, *last;
} Findings;

void findings_add(Findings *findings, const char *code, const char *format, ...) G_GNUC_PRINTF(3, 4);
void findings_clear(Findings *findings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Findings, findings_clear)

#endif
