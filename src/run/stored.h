/* A run's model and rows, read back. */
#ifndef RUN_STORED_H
#define RUN_STORED_H

#include "encode/schema.h"
#include "family/fitted.h"
#include "metric/metric.h"
#include "run/folder.h"
#include "split/plan.h"

typedef struct {
    Arena arena;
    Folder folder;
    Json *description; /* model.json; the schema points into it */
    Schema schema;
    Dataset data; /* has no rows until stored_load_rows */
    const Metric *metric;
    const char *name; /* of the pick; empty if no rung could be fitted */
    Fitted fitted;
    GBytes *bytes;
    const uint32_t *open_lines, *sealed_lines;
    const uint64_t *sealed_keys; /* the sealed rows' fingerprints, ascending */
    guint64 targets_key;         /* of the whole table */
    RowTies ties;                /* 0 in rows from another file */
    size_t unit_limit;           /* above every row and unit */
    Resample test;               /* the final fit's rows, and the sealed ones */
    double gap;
    Blocks blocks;
} Stored;

/* stored_clear is safe after a failure. A run without a pick is refused. */
bool stored_open(Stored *stored, const char *path, fl_error *error);
/* Its two steps. */
bool stored_describe(Stored *stored, const char *path, fl_error *error);
bool stored_load_model(Stored *stored, fl_error *error);

bool stored_load_rows(Stored *stored, fl_error *error);
void stored_clear(Stored *stored);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stored, stored_clear)

/* The other half of stored_open. */
void put_schema(Json *parent, const Schema *schema);

/* What a refit needs beside its rows, if it is to stop early and to warp pictures as the first fit did. */
void put_fit_context(GVariantDict *record, const Plan *plan, ImageShape image);

#endif
