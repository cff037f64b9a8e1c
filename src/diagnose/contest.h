/* Entering ladders into a study, and measuring them until none wants to grow. */
#ifndef DIAGNOSE_CONTEST_H
#define DIAGNOSE_CONTEST_H

#include "diagnose/study.h"

/* The user's ladders, and for a check every family's default ones. */
bool contest_enter_all(Study *study, fl_error *error);

/* Adds a ladder unless all of it is there already, or it would cost more than *budget, which it draws on. */
void contest_enter_variant(Study *study, const Model *models, size_t count, double share, double *budget);

/* Measures what is new, extends default ladders whose best rung is at an edge for up to `budget` nanoseconds,
 * and chooses. */
bool contest_run(Study *study, const char *stage, double budget, fl_error *error);

#endif
