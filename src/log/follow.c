/* A growing log is read afresh when it changes, because writers rewrite their files as well as append. */
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "log/collect.h"
#include "log/read.h"
#include "table/source.h"

enum { PAUSE_MILLISECONDS = 50, PIPE_BYTES = 1 << 20 };
enum { REST_PER_WORK = 9 }; /* so that watching takes at most a tenth of a core from the training */

typedef struct {
    const char *path;
    const LogRequest *request;
    Crew crew;
    int pipe; /* -1 for a file or folder */
    Bytes piped;
    bool ended, stale;
    uint64_t version; /* differs when the files have changed */
    int64_t changed_at, due_at;
    LogRuns *runs;
    fl_error fault; /* why there are no runs yet */
} Follower;

static void note_change(Follower *follower) {
    follower->stale = true;
    follower->changed_at = g_get_monotonic_time();
}

static bool drain_pipe(Follower *follower, fl_error *error) {
    Bytes *piped = &follower->piped;
    if (poll(&(struct pollfd){follower->pipe, POLLIN}, 1, PAUSE_MILLISECONDS) <= 0)
        return true;
    if (!bytes_reserve(piped, PIPE_BYTES, error))
        return false;
    ssize_t count = read(follower->pipe, piped->data + piped->size, PIPE_BYTES);
    if (count < 0)
        return errno == EINTR || errno == EAGAIN ||
               fail(error, "cannot read %s: %s", follower->path, g_strerror(errno));
    piped->size += (size_t)count;
    follower->ended = count == 0;
    note_change(follower);
    return true;
}

static LogRuns *read_piped(Follower *follower) {
    Logbook *book = logbook_new();
    log_read(book, bytes_closed(&follower->piped), "value", !follower->ended);
    if (!book->failed)
        return log_runs_new(book, follower->request,
                            follower->pipe == STDIN_FILENO ? "standard input" : follower->path,
                            &follower->fault);
    logbook_free(book);
    fail_memory(&follower->fault);
    return NULL;
}

static int newest_first(const void *left, const void *right) {
    const Log *one = *(Log *const *)left, *other = *(Log *const *)right;
    return (one->changed < other->changed) - (one->changed > other->changed);
}

/* In a folder, the run to watch is the one written last. */
static LogRuns *read_files(Follower *follower) {
    g_autoptr(GPtrArray) logs = logs_find(follower->path, &follower->fault);
    uint64_t version = 1;
    for (size_t i = 0; logs && i < logs->len; i++)
        version += (uint64_t)((Log *)logs->pdata[i])->changed + ((Log *)logs->pdata[i])->bytes;
    if (!logs || version == follower->version)
        return NULL;
    follower->version = version;
    note_change(follower);
    g_ptr_array_sort(logs, newest_first);
    LogRuns *runs = NULL;
    for (size_t i = 0; !runs && i < logs->len; i++)
        runs = log_read_runs(logs->pdata[i], follower->request, &follower->fault);
    return runs;
}

/* True once stopping is warranted. A file caught in the middle of being rewritten changes nothing. */
static bool look(Follower *follower) {
    int64_t start = g_get_monotonic_time();
    if ((start < follower->due_at && !follower->ended) || (follower->pipe >= 0 && !follower->stale))
        return false;
    LogRuns *runs = follower->pipe >= 0 ? read_piped(follower) : read_files(follower);
    bool stop = runs && !isnan(log_run_judge(runs, &runs->runs[runs->count - 1], NAN).stop_at);
    if (runs) {
        log_runs_free(follower->runs);
        follower->runs = runs;
    }
    follower->stale = false;
    follower->due_at = start + (1 + REST_PER_WORK) * (g_get_monotonic_time() - start);
    return stop;
}

static bool report_progress(const Follower *follower, fl_error *error) {
    Crew crew = follower->crew;
    crew.stage = follower->runs ? "watching" : "waiting for the series to appear";
    return crew_continue(&crew, error);
}

static bool watch(Follower *follower, fl_error *error) {
    double idle = follower->request->idle_seconds ? (double)follower->request->idle_seconds : INFINITY;
    while (!look(follower) && !follower->ended) {
        if (!report_progress(follower, error) ||
            (follower->fault.status == FL_NO_MEMORY && !fail_memory(error)))
            return false;
        follower->ended = (double)(g_get_monotonic_time() - follower->changed_at) > idle * G_USEC_PER_SEC;
        if (follower->pipe < 0)
            g_usleep(PAUSE_MILLISECONDS * 1000);
        else if (!drain_pipe(follower, error))
            return false;
    }
    if (!follower->runs)
        *error = follower->fault;
    return follower->runs != NULL;
}

static int open_pipe(const char *path) {
    struct stat status;
    if (strcmp(path, "-") == 0)
        return STDIN_FILENO;
    return stat(path, &status) == 0 && S_ISFIFO(status.st_mode)
               ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)
               : -1;
}

LogRuns *log_follow(const char *path, const LogRequest *request, const Crew *crew, fl_error *error) {
    Follower follower = {path, request, *crew, open_pipe(path), .changed_at = g_get_monotonic_time()};
    error_set(&follower.fault, FL_BAD_INPUT, "no training log appeared at %s; check the path", path);
    bool done = watch(&follower, error);
    if (follower.pipe > STDIN_FILENO)
        close(follower.pipe);
    g_free(follower.piped.data);
    if (!done)
        g_clear_pointer(&follower.runs, log_runs_free);
    return follower.runs;
}
