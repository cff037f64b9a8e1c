/* When to stop training, decided one point at a time, in constant time and memory. */
#ifndef CURVE_WATCHER_H
#define CURVE_WATCHER_H

#include <stdbool.h>
#include <stddef.h>

enum { WATCHER_MEMORY = 32 };

typedef enum {
    WATCH_GO_ON,
    WATCH_TURNED,     /* the curve has got worse by more than its noise explains */
    WATCH_STALLED,    /* nothing has been gained for a long time */
    WATCH_NOT_FINITE, /* the values have stopped being numbers */
} WatchCall;

/* Start from all zeros, with `higher_is_better` set if it is. */
typedef struct {
    bool higher_is_better;
    bool faults_only;    /* for a training loss, whose turns and stalls say nothing of the best step */
    WatchCall call;      /* once it is a stop, it stays */
    size_t seen;         /* points so far */
    size_t best_at;      /* the position of the best among them; keep the weights when this is seen - 1 */
    size_t finite;       /* finite points so far; the fields below count only those */
    size_t since_best;   /* points after the best */
    size_t since_gain;   /* points after the last gain that was large enough to matter */
    size_t broken;       /* values in a row that were not finite */
    double best, gained; /* the losses at those two points; a score is negated */
    double first;
    double recent[WATCHER_MEMORY];
} Watcher;

/* Takes the next validation value. */
WatchCall watcher_add(Watcher *watcher, double value);

#endif
