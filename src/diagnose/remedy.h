/* Remedies are tried, not recited: each change runs on the same folds, and is listed only if it clearly
 * helped. */
#ifndef DIAGNOSE_REMEDY_H
#define DIAGNOSE_REMEDY_H

#include "diagnose/study.h"

/* Enters variations of the leading model, which may take the lead, and of the user's models that need them.
 */
void remedies_enter(Study *study);

/* Lists the best of each kind of change that clearly helped a misfit model. */
void remedies_list(Study *study, Diagnosis *diagnosis);

/* Whether the model does much better on rows it has seen, and no stiffer version of it does better on others.
 */
bool gap_is_harmless(const Study *study, const Score *score);

#endif
