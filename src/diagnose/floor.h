#ifndef DIAGNOSE_FLOOR_H
#define DIAGNOSE_FLOOR_H

#include "diagnose/study.h"

/* The error that no model on these columns can go under, as far as the study's measurements show it. */
Floor floor_estimate(const Study *study);

#endif
