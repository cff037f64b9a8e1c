/* Which columns matter to a model, and which only feed its overfitting. */
#ifndef DIAGNOSE_COLUMNS_H
#define DIAGNOSE_COLUMNS_H

#include "diagnose/study.h"
#include "measure/importance.h"

typedef enum { ROLE_IDLE, ROLE_MATTERS, ROLE_FEEDS_OVERFITTING } ColumnRole;

/* For a score that has its `importance`. */
ColumnRole column_role(const Study *study, const Score *score, size_t feature);
const char *column_role_name(ColumnRole role);

/* Features by their held-out importance, the largest first. NULL if memory runs out. */
const uint32_t *columns_by_importance(const Importance *importance, size_t features, Arena *arena);

#endif
