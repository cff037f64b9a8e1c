/* Verdicts, as pure functions of measurements. */
#ifndef DIAGNOSE_VERDICT_H
#define DIAGNOSE_VERDICT_H

#include "measure/parts.h"
#include "measure/pick.h"

typedef enum {
    VERDICT_INCONCLUSIVE,
    VERDICT_BALANCED,
    VERDICT_UNDERFIT,
    VERDICT_OVERFIT,
    VERDICT_NO_SIGNAL,
    VERDICT_UNSTABLE
} Verdict;

const char *verdict_name(Verdict verdict);

/* What a model is held against. */
typedef struct {
    const Lab *lab;
    const Score *pick;
    double negligible; /* a difference in loss that counts as none */
    bool in_doubt;     /* the pick itself may be luck, so matching it proves nothing */
} Standard;

/* Whether there are enough independent held-out rows to tell any two models apart. */
bool can_rank(const Lab *lab);

/* Whether `score` is worse than `rival` by more than chance, and by at least this share of the rival's loss.
 */
bool clearly_worse(const Standard *standard, const Score *score, const Score *rival, double share);

/* The best narrower network on the ladder, if it is clearly better though it fits its own rows less closely.
 * Then `score` is past a rise, and overfits even if wider ones are better again. */
const Score *first_dip(const Standard *standard, const Score *score);

/* Tells the direction of a misfit from the rung's place on its ladder. */
Verdict verdict_by_position(const Standard *standard, const Score *score);

/* Tells it from bias and variance. */
Verdict verdict_by_parts(const Standard *standard, const Score *score, Parts parts);

/* "calibrated", "overconfident", "underconfident" or "off". `error` is the typical miss of the probabilities
 * beyond chance, and `boldness` their mean miss away from even odds. */
const char *calibration_verdict(double error, double boldness);

#endif
