/* Ladders of models, and what has been measured of each rung. */
#ifndef MEASURE_LADDER_H
#define MEASURE_LADDER_H

#include "measure/lab.h"

typedef struct Ladder Ladder;

/* Losses are weighted means, and NaN until measured or where there is no fit. */
typedef struct Score {
    Model model;
    const char *name;
    Ladder *ladder;
    struct Score *next; /* in the ladder's order */
    bool measured;
    const char *unsettled; /* why there is no fit, or NULL */
    bool unstable;         /* in some fit, that was because the updates did not settle */
    double train, validation;
    double train_squared, squared;  /* the same in squared error, or the Brier score */
    double *block_loss;             /* weighted sums, a block of the plan each */
    double *cut_loss, *cut_squared; /* means, a cut each */
    double *cut_adjustment;         /* of each cut's decisions, under costs */
    double *held_out;               /* predictions[output][scored row]; NULL unless they were kept */
    Coefficients coefficients;      /* of the final fit, if it was made and has any */
    double final_squared_sum;       /* of that fit on its own rows, or NaN */
    bool examined;                  /* chosen for the measurements below, each NULL until made */
    struct Growth *growth;
    struct Importance *importance;
    struct Slices *slices;
    struct Subsets *subsets;
} Score;

typedef enum { ORIGIN_USER, ORIGIN_DEFAULT, ORIGIN_REMEDY } Origin;

struct Ladder {
    Ladder *next;
    Origin origin;
    Model pattern;   /* the first model asked for */
    bool open_ended; /* its rungs are the family's choice, so it may grow; they run from the simplest up */
    double share;    /* of each cut's rows that it is fitted on */
    Score *scores;
    size_t count;
};

#define EACH_LADDER(ladder, first) for (Ladder * (ladder) = (first); (ladder); (ladder) = (ladder)->next)
#define EACH_RUNG(score, ladder) for (Score * (score) = (ladder)->scores; (score); (score) = (score)->next)
#define EACH_SCORE(score, ladders)                                                                           \
    EACH_LADDER (score##_ladder, ladders)                                                                    \
        EACH_RUNG (score, score##_ladder)

/* Any of `models` may stand for a default ladder. NULL when the lab's arena fails. */
Ladder *ladder_new(Lab *lab, const Model *models, size_t count, Origin origin);

static inline bool score_validated(const Score *score) {
    return score->validation == score->validation;
}

/* The lower validation loss wins, and between equals the simpler model. */
static inline bool score_beats(const Score *score, const Score *rival) {
    return score->validation < rival->validation ||
           (score->validation == rival->validation && model_compare(&score->model, &rival->model) < 0);
}

/* NULL if no rung has a validation loss. */
Score *ladder_best(const Ladder *ladder);

/* The nearest rung that differs from `score` only by a simpler (or more flexible) first option, or NULL. */
Score *ladder_neighbour(const Score *score, bool more_flexible);

/* What the last step gained, if the best rung is at an edge that its family can go past; else 0. */
double ladder_edge_gain(const Ladder *ladder);

/* Writes the first options that lie beyond the best rung, if it is at an edge and still improving there. */
size_t ladder_beyond(const Lab *lab, const Ladder *ladder, double values[LADDER_STEP_RUNGS]);

/* Adds those rungs to an open-ended ladder, unmeasured, drawing on *budget nanoseconds. False for none.
 */
bool ladder_extend(Lab *lab, Ladder *ladder, double *budget);

/* Rungs that one fit serves. */
typedef struct Bundle {
    struct Bundle *next;
    Strand strand;
    Score **scores; /* in the strand's order */
} Bundle;

/* Groups the rungs that `wanted` accepts, or all. NULL for none, and when the lab's arena fails. */
Bundle *ladder_bundles(Lab *lab, const Ladder *ladder, bool (*wanted)(const Score *));

#endif
