/* The runs at a path, read once or for as long as they grow. */
#ifndef LOG_COLLECT_H
#define LOG_COLLECT_H

#include "base/parallel.h"
#include "log/find.h"
#include "log/runs.h"

/* NULL, with the reason, if the files hold no run. */
LogRuns *log_read_runs(const Log *log, const LogRequest *request, fl_error *error);

/* Adds a LogRuns for each log at the path, at least one, to an array that frees them. */
bool logs_collect(GPtrArray *logs, const char *path, const LogRequest *request, const Crew *crew,
                  fl_error *error);

/* Returns once stopping is warranted, the pipe has closed, or the log has been idle as long as allowed. */
LogRuns *log_follow(const char *path, const LogRequest *request, const Crew *crew, fl_error *error);

#endif
