#ifndef DIAGNOSE_CAVEATS_H
#define DIAGNOSE_CAVEATS_H

#include "diagnose/study.h"

/* Adds a finding for each thing about the split or the ladders that limits what the study can say. */
void caveats_add(const Study *study, Findings *findings);

#endif
