#include "log/collect.h"

/* Among the files of a folder, a log must show what it is: two points or more, under a telling name. */
static bool is_convincing(const LogRuns *runs, const LogRequest *request) {
    const Track *judged = choice_judged(&runs->choice)->parts[0];
    bool telling =
        judged->meaning.kind == KIND_LOSS || request->train || request->validation ||
        (strcmp(runs->step_name, "point") != 0 && (is_measure(judged->meaning.kind) || judged->meaning.role));
    return telling && MAX(sum_length(&runs->choice.train), judged->count) > 1;
}

LogRuns *log_read_runs(const Log *log, const LogRequest *request, fl_error *error) {
    const char *name = strcmp(log->path, "-") == 0 ? "standard input" : log->path;
    Logbook *book = log_load(log, request->encoding, request->follow, error);
    g_autoptr(LogRuns) runs = book ? log_runs_new(book, request, name, error) : NULL;
    if (runs && !log->named && !is_convincing(runs, request)) {
        error_set(error, FL_BAD_INPUT, "%s has no curve of a loss or a score", name);
        return NULL;
    }
    return g_steal_pointer(&runs);
}

/* A folder often holds one run several times: in two formats, or once in each checkpoint. */
static void add_unless_covered(GPtrArray *logs, size_t first, LogRuns *runs) {
    for (size_t i = first; i < logs->len; i++)
        if (log_runs_cover(logs->pdata[i], runs)) {
            log_runs_free(runs);
            return;
        }
    for (size_t i = logs->len; i > first; i--)
        if (log_runs_cover(runs, logs->pdata[i - 1]))
            g_ptr_array_remove_index(logs, (guint)i - 1);
    g_ptr_array_add(logs, runs);
}

bool logs_collect(GPtrArray *logs, const char *path, const LogRequest *request, const Crew *crew,
                  fl_error *error) {
    g_autoptr(GPtrArray) found = logs_find(path, error);
    size_t first = logs->len;
    for (size_t i = 0; found && i < found->len; i++) {
        const Log *log = found->pdata[i];
        LogRuns *runs = crew_continue(crew, error) ? log_read_runs(log, request, error) : NULL;
        if (runs)
            add_unless_covered(logs, first, runs);
        else if (found->len == 1 || error->status != FL_BAD_INPUT)
            return false;
    }
    return found &&
           (logs->len > first ||
            fail(error,
                 "%s holds no training log that has the series wanted; name a file to see what is in it",
                 path));
}
