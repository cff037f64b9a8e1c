/* The method table that every kind of model fills in. A family fits a whole ladder at once. */
#ifndef FAMILY_FAMILY_H
#define FAMILY_FAMILY_H

#include "base/arena.h"
#include "base/parallel.h"
#include "base/rows.h"
#include "encode/dataset.h"
#include "split/lineup.h"

enum { RUNG_OPTIONS = 20, OPTION_CURES = 2, LADDER_STEP_RUNGS = 64, PREDICT_BLOCK = 2048 };

/* One `name=value` of a model. A family's first option is its rung: the one that default ladders vary. */
typedef struct {
    const char *name;
    const char *help;
    double fallback; /* when not given. NAN, for the first option only, asks for the default ladder */
    double least, most;
    bool whole;
    int flexibility; /* +1 if larger values fit the rows more closely, -1 if less closely, else 0 */
    bool shared;     /* one fit serves every value of it */

    /* The rest is optional. */
    const char *alias;          /* another name that is accepted */
    const char *const *words;   /* ended by NULL; the value is a word's position */
    const char *infinity;       /* the word for INFINITY; without one, "none" stands for such a fallback */
    bool is_widths;             /* the value is a code from widths.h, written as 64x32 */
    double cures[OPTION_CURES]; /* to try against overfitting while it is at its fallback; 0 ends the list */
} ModelOption;

/* A value for each of the family's options, in their order. */
typedef struct {
    double value[RUNG_OPTIONS];
} Rung;

/* Everything that one fit may learn from. It reads no row of `data` outside `rows`. */
typedef struct {
    const Dataset *data;
    Rows rows;             /* ascending, distinct, at least one; a class may be absent */
    const double *weights; /* one for each of `rows`, positive; NULL for all ones. Replaces data->weights */
    const Rung *rungs;     /* distinct, simplest first, and differing only in shared options */
    size_t rung_count;
    uint64_t key;       /* for random streams */
    const void *shared; /* from the family's `share`, or NULL: a fit must work without */
    uint64_t parts;     /* if not 0, `rows` is the union of these parts (a bit each), with data->weights */
    Worker *worker;
    RowTies ties; /* what a fit must respect if it holds out some of its own rows */
    double gap;   /* the time to leave before those */
} FitTask;

/* Why the rows cannot settle a rung, with the counts; empty for a rung that was fitted. */
typedef struct {
    char reason[160];
    bool unstable; /* the fault is not in the rows: the fit's updates did not settle */
} Unsettled;

/* The size of the fits to come, from which default ladders and costs follow. */
typedef struct {
    const Dataset *data;
    Rows rows;          /* all the rows that any fit may use */
    size_t fit_rows;    /* in one fit */
    size_t scored_rows; /* predicted after one fit */
} FitSize;

/* A linear model in the units of the table. Terms have names such as "(intercept)", "x^2*z", "colour=red". */
typedef struct {
    const char **terms;
    double *values; /* [output][term]; log odds for classes */
    size_t count;
} Coefficients;

struct Posterior;

/* Methods run on many threads at once. A model is plain data in the arena that it was given, and points to
 * nothing in the task. A rung's fit does not depend, beyond solver tolerance, on the other rungs. */
typedef struct {
    const char *name;
    const char *help;
    const ModelOption *options;
    size_t option_count;
    bool on_request; /* not one of the default ladders of `check` */

    /* Why a model that was asked for makes no sense on this table, and the next step; or NULL. It is then
     * never fitted. Optional. */
    const char *(*objection)(const Rung *rung, const Dataset *data, bool log_target);

    /* Values of the first option, simplest first and short in print, for a model whose other options are
     * `base`. Writes at least one and at most LADDER_STEP_RUNGS, and returns how many. */
    size_t (*ladder)(const FitSize *size, const Rung *base, double *values);
    /* Likewise, but going on past `edge`; 0 where nothing useful lies there. Optional. */
    size_t (*extend)(const FitSize *size, const Rung *edge, bool more_flexible, double *values);
    /* Rough nanoseconds of one core to fit these rungs and score them: it orders jobs and sizes the effort.
     */
    double (*cost)(const FitSize *size, const Rung *rungs, size_t rung_count);

    /* Optional work that many fits reuse, such as sorting or sums over disjoint parts of the rows (there may
     * be none). It must not let a row change a fit that leaves that row out. May leave *shared NULL. */
    bool (*share)(const Dataset *data, const Rows *parts, size_t part_count, const Crew *crew, Arena *arena,
                  const void **shared, fl_error *error);
    /* `unsettled` has one empty entry a rung. NULL only on failure; unsettled rungs are not a failure. */
    const void *(*fit)(const FitTask *task, Arena *arena, Unsettled *unsettled, fl_error *error);
    /* Fills out[rung][output][row] for at most PREDICT_BLOCK rows of any dataset with the same features.
     * What it writes for an unsettled rung is ignored. */
    bool (*predict)(const void *model, const Dataset *data, Rows rows, double *out, fl_error *error);
    /* Optional. */
    bool (*coefficients)(const void *model, size_t rung, const Dataset *data, Arena *arena, Coefficients *out,
                         fl_error *error);

    /* A Bayesian family has both of these. The first fits one rung, on rows in their order of arrival, and
     * gives no coefficients if it is unsettled. */
    bool (*posterior)(const FitTask *task, Arena *arena, struct Posterior *out, fl_error *error);
    /* Half the width of each row's predictive interval, for one settled rung and rows as for `predict`. */
    bool (*margins)(const void *model, const Dataset *data, Rows rows, double *out, fl_error *error);

    /* For a model of one settled rung. What `save` writes is part of the run format. `load` gets a dataset
     * with the same features and classes, and returns NULL for a record that is not safe to predict from. */
    void (*save)(const void *model, GVariantDict *record);
    const void *(*load)(GVariant *record, const Dataset *data, Arena *arena);
} Family;

static inline double task_weight(const FitTask *task, size_t position) {
    return task->weights ? task->weights[position] : 1;
}

#endif
