/* A run's fitting rows followed by those of another table, which may bring new levels. */
#ifndef RUN_APPEND_H
#define RUN_APPEND_H

#include "run/sample.h"
#include "run/stored.h"

typedef struct {
    Sample read;    /* the new table, with a schema of its own */
    Dataset unseen; /* its rows as the run's model reads them */
    Sample joined;  /* all the rows, numbered as lines in their order of arrival; none is sealed */
} Appended;

/* `stored` has its rows loaded. `appended` borrows from it, must be zeroed, and is to be cleared in any case.
 */
bool append_table(Appended *appended, const Stored *stored, const char *path, ReadOptions read, Crew crew,
                  Findings *findings, fl_error *error);
void appended_clear(Appended *appended);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Appended, appended_clear)

#endif
