/* The methods that `mlp` and `sgd` have in common. */
#ifndef FAMILY_NETWORK_MODEL_H
#define FAMILY_NETWORK_MODEL_H

#include "family/family.h"

const void *network_fit(const Family *family, const FitTask *task, Arena *arena, Unsettled *unsettled,
                        fl_error *error);
bool network_predict(const void *model, const Dataset *data, Rows rows, double *out, fl_error *error);
void network_save(const void *model, GVariantDict *record);
const void *network_load(GVariant *record, const Dataset *data, Arena *arena);

#endif
