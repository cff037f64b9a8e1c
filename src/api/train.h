/* What `train` adds to a ladder of the same models. */
#ifndef API_TRAIN_H
#define API_TRAIN_H

#include "api/settings.h"
#include "base/json.h"

/* Fills in the defaults of `train`, in a copy that borrows from the settings and from `arena`. */
bool train_settings(fl_settings *copy, const fl_settings *settings, Arena *arena, fl_error *error);

/* Follows every model, drawing as it goes. The caller owns the traces. */
Json *train_follow(const fl_settings *settings, const Sample *sample, fl_error *error);

#endif
