/* The final fit: on all unsealed rows or, with one cut, on its training rows. */
#ifndef MEASURE_REFIT_H
#define MEASURE_REFIT_H

#include "measure/ladder.h"

/* Queues the fit of one rung into `fitted`, which lives in the lab's arena, and records its coefficients. */
void refit_queue(Lab *lab, Score *score, Fitted *fitted);

/* Queues fits for the coefficients of every rung, if the family has any and that is quick and small. */
void refit_queue_coefficients(Lab *lab, const Ladder *ladder);

#endif
