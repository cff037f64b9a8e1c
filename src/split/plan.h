/* How the unsealed rows are cut into rows to fit on and rows to score. */
#ifndef SPLIT_PLAN_H
#define SPLIT_PLAN_H

#include "split/blocks.h"

enum { MOST_CUTS = 50000 };

typedef enum { SPLIT_FOLDS, SPLIT_LEAVE_OUT, SPLIT_CUT, SPLIT_FILE, SPLIT_NONE } SplitKind;

typedef struct {
    SplitKind kind;
    size_t folds;      /* 0 for five, or as many as the rows allow */
    size_t repeats;    /* at least 1 */
    size_t leave;      /* rows or groups held out at a time */
    double validation; /* the share of the rows that one cut holds out */
    double gap;
    uint64_t seed;
} SplitOptions;

typedef struct {
    Rows score;
    size_t offset;  /* rows scored by earlier cuts */
    uint64_t parts; /* the parts that make up its fitting rows, a bit each; 0 if none do */
} Cut;

typedef struct {
    SplitOptions options; /* with what was left open settled */
    RowTies ties;
    Rows pool; /* the rows that may be fitted on: all but a validation file's */
    Cut *cuts; /* at least one; without validation it scores no rows */
    size_t cut_count;
    size_t scored;   /* rows, over all cuts */
    size_t fit_rows; /* in an average cut */
    Rows parts[MOST_PARTS];
    size_t part_count;
    Blocks blocks; /* cover every scored row */
} Plan;

/* A fold, a subset for a learning curve and the final fit are all one of these. */
typedef struct {
    Rows fit, score;
    uint64_t key, parts;
} Resample;

/* A validation file's rows, if any, follow the `rows` that `ties` describes. */
bool plan_make(Plan *plan, const SplitOptions *options, size_t rows, const RowTies *ties, size_t file_rows,
               const RowTies *file_ties, Arena *arena, fl_error *error);

bool plan_resample(const Plan *plan, size_t cut, Arena *arena, Resample *resample, fl_error *error);

/* What the pick is refitted on: every unsealed row or, with one cut, its training rows. It scores none. */
bool plan_final(const Plan *plan, Arena *arena, Resample *resample, fl_error *error);

/* A stretch of a cut's fitting rows, as shares of a lineup. Stretches of one shuffle nest or are disjoint. */
typedef struct {
    double from, to;
    bool outside; /* take everything else instead */
    uint64_t shuffle;
} Stretch;

/* May leave no rows to fit on, when there are few groups. */
bool resample_narrow(Resample *resample, const Plan *plan, Stretch stretch, Arena *arena, fl_error *error);

#endif
