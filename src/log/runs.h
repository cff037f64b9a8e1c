/* The training runs in a log. A counter that goes back marks a resumed run or a new one. */
#ifndef LOG_RUNS_H
#define LOG_RUNS_H

#include "curve/curve.h"
#include "log/pieces.h"

enum { MOST_RUNS = 1000 };

typedef struct {
    Points train, validation;
    size_t rewinds;   /* resumptions from an earlier step, whose later points were dropped */
    size_t recounts;  /* resumptions with the counter reset, whose steps are counted on */
    double afterword; /* a last validation value made after training ended, and set aside; or NaN */
    bool batched;     /* validation was logged batch by batch, and is averaged */
    bool stretched;   /* training was counted in another unit, and its steps are scaled to validation's */
} LogRun;

typedef struct {
    Arena arena;
    Logbook *book;
    LogChoice choice;
    const char *name, *step_name;
    LogRun *runs; /* in the order logged; at least one */
    size_t count;
} LogRuns;

/* Takes the logbook over, even on failure. The caller frees the runs. */
LogRuns *log_runs_new(Logbook *book, const LogRequest *request, const char *name, fl_error *error);
void log_runs_free(LogRuns *runs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogRuns, log_runs_free)

/* Whether `whole` tells all that `part` does: the same run in another format, or at a later checkpoint. */
bool log_runs_cover(const LogRuns *whole, const LogRuns *part);

/* `goal` is NaN for none. */
Judgement log_run_judge(const LogRuns *runs, const LogRun *run, double goal);

static inline Series points_series(Points curve) {
    return (Series){curve.values, curve.count, curve.steps};
}

static inline Points run_judged(const LogRun *run) {
    return run->validation.count ? run->validation : run->train;
}

#endif
