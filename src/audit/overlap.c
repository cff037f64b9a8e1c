/* Training rows that a validation or test file has too: copies, the same groups, or moments that are not
 * earlier. */
#include <math.h>

#include "audit/suspects.h"
#include "base/sort.h"
#include "base/text.h"
#include "split/seal.h"

typedef enum { OVERLAP_GROUP, OVERLAP_TIME, OVERLAP_COPY } Overlap;

static uint64_t row_key(const Schema *schema, const Column *const *columns, const OrderRequest *file,
                        uint32_t row) {
    uint64_t key = sort_key(file->target[row]);
    for (size_t feature = 0; feature < schema->feature_count; feature++)
        key = key_mix(key, columns[feature] && !isnan(columns[feature]->values[row])
                               ? cell_key(columns[feature], row)
                               : 0);
    return key;
}

/* For each row, its group's key or else that of its features and target. */
static uint64_t *keys_of(const Schema *schema, const OrderRequest *file, Rows rows, Overlap overlap,
                         Arena *arena) {
    const Column **columns = ARENA_NEW(arena, const Column *, schema->feature_count);
    uint64_t *keys = ARENA_NEW(arena, uint64_t, rows.count);
    for (size_t feature = 0; !arena->failed && feature < schema->feature_count; feature++)
        columns[feature] = table_find(file->table, schema->features[feature].column);
    for (size_t at = 0; !arena->failed && at < rows.count; at++)
        keys[at] = overlap == OVERLAP_GROUP ? cell_key(file->group, rows.index[at])
                                            : row_key(schema, columns, file, rows.index[at]);
    return keys;
}

/* Lists the training rows that overlap in that way. */
static Rows find_overlap(const Audit *audit, const OtherFile *other, Overlap overlap, Arena *arena) {
    Rows all = audit->all;
    uint32_t *found = ARENA_NEW(arena, uint32_t, all.count);
    size_t count = 0;
    if (overlap == OVERLAP_TIME) {
        double begins = INFINITY;
        for (size_t at = 0; at < other->rows.count; at++)
            begins = fmin(begins, other->order->time->values[other->rows.index[at]]);
        for (size_t at = 0; found && at < all.count; at++)
            if (!is_before_gap(audit->order.time->values[all.index[at]], begins, other->gap))
                found[count++] = all.index[at];
        return (Rows){found, count};
    }
    uint64_t *theirs = keys_of(audit->schema, other->order, other->rows, overlap, arena),
             *ours = keys_of(audit->schema, &audit->order, all, overlap, arena);
    Dataset view = audit_view(audit, arena);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t at = 0; !arena->failed && at < other->rows.count; at++)
        g_hash_table_add(seen, &theirs[at]);
    for (size_t at = 0; !arena->failed && at < all.count; at++)
        if (g_hash_table_contains(seen, &ours[at]) &&
            (overlap == OVERLAP_GROUP || !is_commonplace(&view, all, all.index[at])))
            found[count++] = all.index[at];
    return (Rows){found, count};
}

static bool remove_overlap(const Audit *audit, const OtherFile *other, Overlap overlap, double *target,
                           bool *changed, fl_error *error) {
    g_auto(Arena) arena = {0};
    Rows rows = find_overlap(audit, other, overlap, &arena);
    if (arena.failed || rows.count == 0)
        return !arena.failed || fail_memory(error);
    const char *name = other->order->table->name;
    g_autofree char *fault =
        overlap == OVERLAP_GROUP
            ? g_strdup_printf("have a '%s' that %s has too", audit->order.group->name, name)
        : overlap == OVERLAP_TIME
            ? g_strdup_printf("do not come before %s in '%s'", name, audit->order.time->name)
            : g_strdup_printf("are in %s too", name);
    bool all = rows.count == audit->all.count;
    if (all && overlap != OVERLAP_COPY)
        return fail(error, "all the training rows %s; split the files that way, or leave out %s", fault,
                    overlap == OVERLAP_GROUP ? "--group" : "--time");
    /* One table given twice can only be meant to show the training error. */
    Finding *finding = findings_add_first(
        audit->findings, "leak-between-files", "%s training rows %s. %s", count_text(rows.count).text, fault,
        all ? "That is all of them, so scores on that file say nothing about new rows."
            : "They are left out of training, so that its scores are about new rows.");
    put_count(finding_evidence(finding), "rows", rows.count);
    for (size_t at = 0; !all && at < rows.count; at++)
        target[rows.index[at]] = NAN;
    *changed |= !all;
    return true;
}

bool audit_overlap(const Audit *audit, const OtherFile *other, double *target, bool *changed,
                   fl_error *error) {
    bool grouped = audit->order.group && other->order->group, timed = audit->order.time && other->order->time;
    return (!grouped || remove_overlap(audit, other, OVERLAP_GROUP, target, changed, error)) &&
           (!timed || remove_overlap(audit, other, OVERLAP_TIME, target, changed, error)) &&
           (grouped || timed || remove_overlap(audit, other, OVERLAP_COPY, target, changed, error));
}
