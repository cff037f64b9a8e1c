/* Cross-validation: every rung of a ladder on every cut of the plan. */
#ifndef MEASURE_VALIDATE_H
#define MEASURE_VALIDATE_H

#include "measure/ladder.h"

/* Queues the rungs not yet measured. `keep` asks for their held-out predictions, if those are small enough.
 */
void validate_queue(Lab *lab, Ladder *ladder, bool keep);

/* Nanoseconds of one core for what validate_queue would add. */
double validate_cost(Lab *lab, const Ladder *ladder);

/* Queues one rung again if its held-out predictions were not kept. */
void validate_queue_held_out(Lab *lab, Score *score);

/* Kept predictions, averaged over the cuts that scored each row: [output][row of the dataset], NaN where none
 * did. NULL if the arena fails. */
double *held_out_means(const Lab *lab, const Score *score, Arena *arena);

#endif
