/* Reading `family:option=value,...`, where a range (0..5) or a list (1/3/10) makes a ladder. */
#ifndef FAMILY_SPEC_H
#define FAMILY_SPEC_H

#include "family/model.h"

enum { MOST_RUNGS = 2000 };

typedef struct {
    Model *models; /* distinct and in the order given; the last option named varies fastest */
    size_t count;
} Spec;

bool spec_parse(Spec *spec, const char *text, Arena *arena, fl_error *error);

#endif
