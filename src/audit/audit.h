/* Before any model is compared: is the target among the inputs, and would shuffled folds flatter the scores?
 */
#ifndef AUDIT_AUDIT_H
#define AUDIT_AUDIT_H

#include "base/findings.h"
#include "encode/schema.h"
#include "metric/metric.h"
#include "split/order.h"

typedef struct {
    OrderRequest order; /* the table and its target */
    Rows all, open; /* rows of the table: every usable one in their keyed order, and those outside the seal */
    Schema *schema;
    const Metric *metric;
    uint64_t seed;
    Crew crew;
    Findings *findings;
    Arena *arena;
    bool may_order_by_time; /* false for a split that has no time-ordered form */
} Audit;

/* Takes copies of the target, and columns that add up to it, out of the schema, unless `keep` them. */
bool audit_giveaways(const Audit *audit, bool keep, fl_error *error);

/* Something that ties rows together, so that one says more about another than about a new row. */
typedef enum { TIE_COPIES, TIE_NEAR_COPIES, TIE_SUBJECT, TIE_TIME } TieKind;

typedef struct {
    TieKind kind;
    const Column *column; /* of the table, or one that numbers the sets of copies */
    size_t sets, tied_rows;
    bool needs_other_signs; /* it may be an ordinary category, so it only counts if other columns give it away
                             */
} Tie;

/* Tries each suspect tie. If folds that respect one score clearly worse, *found is it. Otherwise
 * found->column is NULL. */
bool audit_ties(const Audit *audit, Tie *found, fl_error *error);

typedef struct {
    const OrderRequest *order;
    Rows rows;
    double gap;
} OtherFile;

/* Sets training rows aside that overlap with a validation or test file, by making their `target` NaN. */
bool audit_overlap(const Audit *audit, const OtherFile *other, double *target, bool *changed,
                   fl_error *error);

/* Adds a finding for each number that seems to stand for a missing cell. */
void audit_codes(const Audit *audit);

/* The schema's columns and the target, by rows of the table and without copying them. Check the arena. */
Dataset audit_view(const Audit *audit, Arena *arena);

#endif
