/* The counter that a log's curves are drawn against. */
#ifndef LOG_AXIS_H
#define LOG_AXIS_H

#include "log/choose.h"

/* A counter that follows the judged series most closely, or NULL if none advances. */
const Track *axis_choose(const Logbook *book, const LogChoice *choice);

/* The step of each of a track's values: the counter's value in the same record, or else its last before.
 * Where that says nothing, as when `counter` is NULL, they are 0, 1, 2, ... */
void axis_steps(const Logbook *book, const Track *counter, const Track *track, size_t count, double *steps);

#endif
