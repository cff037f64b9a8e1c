/* What a training curve shows. The trainer's own curves and other frameworks' logs meet this one judge. */
#ifndef CURVE_CURVE_H
#define CURVE_CURVE_H

#include <stdbool.h>
#include <stddef.h>

/* Borrowed arrays. A value may be NaN or infinite. All zeros stands for no series. */
typedef struct {
    const double *values;
    size_t count;
    const double *steps; /* rising, or NULL for 0, 1, 2, ... */
} Series;

typedef enum { TRAIN_SAME_MEASURE, TRAIN_OTHER_LOSS, TRAIN_OTHER_SCORE } TrainMeasure;

typedef struct {
    Series train, validation; /* either may be absent; they need share only the unit of their steps */
    bool higher_is_better;
    bool has_goal; /* a run that settles short of `goal` underfits */
    double goal;

    /* Optional, one for each training point, NaN where unknown (as before the first update). */
    const double *update_sizes; /* how far the weights moved to reach the point */
    const double *reversals;    /* minus the cosine of that update with the one before: 1 is straight back */

    TrainMeasure train_measure; /* such as a training loss beside a validation accuracy */
} Curves;

typedef enum {
    CURVE_INCONCLUSIVE,
    CURVE_IMPROVING,
    CURVE_CONVERGED,
    CURVE_OVERFIT,
    CURVE_UNDERFIT,
    CURVE_OSCILLATING,
    CURVE_DIVERGED,
} CurveVerdict;

/* The evidence behind a verdict, as one verdict can call for different cures. */
typedef enum {
    CAUSE_TOO_SHORT,      /* inconclusive: too few points */
    CAUSE_JUST_TURNED,    /* inconclusive: worse at the end, but too briefly to tell from noise */
    CAUSE_DRIFTING,       /* inconclusive: the loss is flat while the weights travel on */
    CAUSE_STILL_GAINING,  /* improving */
    CAUSE_LEVELLED,       /* converged */
    CAUSE_TURNED,         /* overfit: validation got worse while training did not */
    CAUSE_NEVER_LEARNT,   /* underfit */
    CAUSE_SHORT_OF_GOAL,  /* underfit */
    CAUSE_LOSS_SWINGS,    /* oscillating */
    CAUSE_WEIGHTS_BOUNCE, /* oscillating: each update undoes the last */
    CAUSE_SETBACK,        /* oscillating: training itself lost ground */
    CAUSE_NOT_FINITE,     /* diverged */
    CAUSE_BLEW_UP,        /* diverged: finite, but most of what was learnt is gone */
} CurveCause;

/* The figures are of the validation series, or else of the training series; NaN where there is none. */
typedef struct {
    CurveVerdict verdict;
    CurveCause cause;
    bool validated;               /* the validation series has a finite value */
    double best_step, best_value; /* as logged: the step whose weights to keep */
    double final_value;           /* the level at the end, with noise smoothed away */
    double lost;                  /* how much worse that is than the best smoothed level; never negative */
    double noise;                 /* the standard deviation of one point, late in the run */
    double confidence;            /* 0 to 1: that `lost` is more than noise */
    double stop_at;               /* where a watcher (watcher.h) would have called a stop, or NaN */
} Judgement;

/* Takes time in proportion to the points, and allocates nothing. Multiplying the losses by a positive
 * number changes no verdict. */
Judgement curve_judge(const Curves *curves);

const char *curve_verdict_name(CurveVerdict verdict); /* "overfit" */
const char *curve_cause_name(CurveCause cause);       /* "never-learnt" */

static inline double series_step(Series series, size_t at) {
    return series.steps ? series.steps[at] : (double)at;
}

/* The position of the first best finite value, or `series.count` if there is none. */
size_t series_best(Series series, bool higher_is_better);

#endif
