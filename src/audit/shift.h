#ifndef AUDIT_SHIFT_H
#define AUDIT_SHIFT_H

#include "base/findings.h"
#include "base/rows.h"
#include "encode/dataset.h"

/* Rows of a dataset, and what to call them. */
typedef struct {
    const Dataset *data;
    Rows rows;
    const char *name;
} Side;

/* Adds a finding if `other` clearly differs from the training rows, and names the columns. The target is
 * compared only if `target` names it. */
void audit_shift(Side training, Side other, const char *target, const char *code, Findings *findings);

#endif
