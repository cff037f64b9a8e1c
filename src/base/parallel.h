/* Numbered jobs on threads that are created and joined within the call. */
#ifndef BASE_PARALLEL_H
#define BASE_PARALLEL_H

#include <stddef.h>

#include "base/error.h"

typedef struct {
    size_t threads; /* at least 1 */
    /* Optional. Called only on the caller's thread, about ten times a second; false cancels. */
    bool (*watch)(void *watcher, const char *stage, double done);
    void *watcher;
    const char *stage;
} Crew;

/* Asks the watcher, between steps that run no jobs. False once it has cancelled. */
bool crew_continue(const Crew *crew, fl_error *error);

typedef struct Worker Worker;
typedef bool (*Job)(void *context, size_t index, Worker *worker, fl_error *error);

/* Runs jobs 0 to count - 1, started in that order. On failure, `error` is that of the lowest failed job. */
bool parallel_for(const Crew *crew, size_t count, Job job, void *context, fl_error *error);

/* Long jobs call this every few milliseconds; it costs about 30 ns. It is false once the work is cancelled,
 * and it lets jobs take turns, so that five folds keep two cores busy to the end. `worker` may be NULL. */
bool worker_continue(Worker *worker, fl_error *error);

#endif
