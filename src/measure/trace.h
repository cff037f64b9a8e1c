/* One fit of a network, measured after every epoch. */
#ifndef MEASURE_TRACE_H
#define MEASURE_TRACE_H

#include <stdatomic.h>

#include "family/model.h"

enum { MOST_TRACED_WEIGHTS = 6 };

typedef struct {
    const Model *model;
    FitTask task; /* lacks its rungs */
    Rows scored;  /* may be empty */
    bool find_rates;
} TraceRequest;

/* Point 0 is before any update. Losses are measured with dropout and augmentation off, and on the scaled
 * target. Another thread may read the first `count` points while the fit goes on. */
typedef struct {
    atomic_size_t count;
    double *loss, *validation; /* the latter is NULL without validation rows */
    double *update_sizes, *reversals;
    double unit; /* squared, it turns a loss into the target's own */
    double constant_loss;

    size_t weight_count; /* 0 unless they are few */
    const char *weight_names[MOST_TRACED_WEIGHTS];
    double *weights; /* [point][weight] */

    double rate;
    size_t kept_epoch; /* whose weights early stopping restored; 0 without it */
    bool overflowed;   /* the point after the last was not finite */

    /* Only with `find_rates`. The limit is NaN where there is none. */
    double automatic_rate, rate_limit;
    bool limit_is_exact;
} Trace;

bool family_learns_in_steps(const Family *family);

/* `trace` starts as all zeros. */
bool trace_run(Trace *trace, const TraceRequest *request, Arena *arena, fl_error *error);

#endif
