/* Whether a target holds numbers or classes, and which classes. */
#ifndef ENCODE_SELECT_TARGET_H
#define ENCODE_SELECT_TARGET_H

#include "encode/select.h"

bool select_target(Source *target, const Table *table, const Selection *selection, Findings *findings,
                   Arena *arena, fl_error *error);

/* A source for the whole of a column, with its own copy of the names. Check the arena afterwards. */
Source source_of(const Column *column, Arena *arena);

#endif
