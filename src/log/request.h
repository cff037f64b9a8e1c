/* What the user asked of the log reader. All zeros asks for nothing special. */
#ifndef LOG_REQUEST_H
#define LOG_REQUEST_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { BETTER_UNSAID, BETTER_LOWER, BETTER_HIGHER } Better;

typedef struct {
    const char *train, *validation; /* a name, names joined by +, or "none" */
    const char *step, *encoding;
    Better better;
    bool follow;
    size_t idle_seconds; /* after which following ends; 0 for never */
} LogRequest;

#endif
