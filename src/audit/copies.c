/* Rows that were copied, exactly or nearly. Rows that repeat because few inputs are possible are not copies.
 */
#include <math.h>

#include "audit/nearness.h"
#include "audit/suspects.h"
#include "base/sort.h"
#include "measure/repeats.h"

static const double FEWEST_COPIED = 0.02;    /* of the rows: fewer cannot move a score by much */
static const double BEYOND_COINCIDENCE = 20; /* times the equal pairs that independent columns would give */

/* Union-find over positions in the keyed order; the earliest member names a set. */
static uint32_t find_set(uint32_t *parent, uint32_t position) {
    while (parent[position] != position)
        position = parent[position] = parent[parent[position]];
    return position;
}

static void join_sets(void *parent, uint32_t one, uint32_t other) {
    one = find_set(parent, one);
    other = find_set(parent, other);
    ((uint32_t *)parent)[MAX(one, other)] = MIN(one, other);
}

/* A very large set is one common input, such as a row of zeros, and is left to be shuffled. */
static size_t largest_set(size_t rows) {
    return MAX(rows / 25, 12);
}

bool is_commonplace(const Dataset *data, Rows all, uint32_t row) {
    enum { SAMPLED_ROWS = 1024 };
    const double surprising = 1e-3;
    size_t sampled = MIN(all.count, (size_t)SAMPLED_ROWS);
    double twins = (double)all.count;
    for (const Feature *feature = data->features;
         feature < data->features + data->feature_count && twins >= surprising; feature++) {
        double equal = 0;
        for (size_t at = 0; at < sampled; at++)
            equal += sort_key(feature->values[all.index[at]]) == sort_key(feature->values[row]);
        /* Where the sample is a small part of the table, a value that it misses is rarer than it can show. */
        twins *= fmax(equal / (double)sampled, 1 / (double)all.count);
    }
    return twins >= surprising;
}

/* Joins rows with equal inputs and targets, and counts the pairs. */
static bool join_exact_copies(const Dataset *data, Rows all, uint32_t *parent, double *pairs,
                              fl_error *error) {
    g_auto(Arena) arena = {0};
    Repeats repeats;
    uint32_t *position = ARENA_NEW(&arena, uint32_t, data->rows);
    if (!repeats_find(&repeats, data, all, &arena, error))
        return false;
    for (uint32_t at = 0; repeats.count > 0 && at < all.count; at++)
        position[all.index[at]] = at;
    for (size_t at = 0; at < repeats.count; at++)
        repeats.keys[at] = key_mix(repeats.keys[at], sort_key(data->target[repeats.rows[at]]));
    if (!sort_by_key(repeats.keys, repeats.rows, repeats.count, error))
        return false;
    for (size_t first = 0, end = 0; first < repeats.count; first = end) {
        while (end < repeats.count && repeats.keys[end] == repeats.keys[first])
            end++;
        bool copied = end - first > 1 && end - first <= largest_set(all.count) &&
                      !is_commonplace(data, all, repeats.rows[first]);
        for (size_t at = first + 1; copied && at < end; at++) {
            join_sets(parent, position[repeats.rows[first]], position[repeats.rows[at]]);
            *pairs += (double)(at - first);
        }
    }
    return true;
}

static void add_suspect(const Audit *audit, TieKind kind, uint32_t *parent, Suspects *suspects) {
    Rows all = audit->all;
    g_auto(Arena) scratch = {0};
    Column *column = ARENA_ZEROED(audit->arena, Column, 1);
    double *sets = ARENA_ZEROED(audit->arena, double, audit->order.table->rows);
    uint32_t *sizes = ARENA_ZEROED(&scratch, uint32_t, all.count);
    if (!column || !sets || !sizes)
        return;
    for (uint32_t at = 0; at < all.count; at++)
        sizes[find_set(parent, at)]++;
    Tie tie = {kind, column};
    for (uint32_t at = 0; at < all.count; at++) {
        uint32_t set = find_set(parent, at);
        bool copied = sizes[set] > 1 &&
                      sizes[set] <= MAX(largest_set(all.count), kind == TIE_NEAR_COPIES ? all.count / 8 : 0);
        sets[all.index[at]] = copied ? set : at;
        tie.tied_rows += copied;
        tie.sets += copied && set == at;
    }
    *column = (Column){.name = "set of copies", .values = sets};
    if ((double)(tie.tied_rows - tie.sets) >= FEWEST_COPIED * (double)all.count)
        suspects_add(suspects, tie);
}

bool suspect_copies(const Audit *audit, Suspects *suspects, fl_error *error) {
    g_auto(Arena) arena = {0};
    Rows all = audit->all;
    Dataset data = audit_view(audit, &arena);
    uint32_t *parent = ARENA_NEW(&arena, uint32_t, all.count);
    if (arena.failed)
        return fail_memory(error);
    double coincidences = (double)all.count * (double)all.count / 2, pairs = 0;
    for (size_t feature = 0; feature < data.feature_count && coincidences > 1e-3; feature++)
        coincidences *= chance_of_equal_cells(&data.features[feature], all);
    /* A single column repeats exactly as often as its own values say. */
    if (data.feature_count < 2 || coincidences > (double)all.count)
        return true;
    for (uint32_t at = 0; at < all.count; at++)
        parent[at] = at;
    bool near = false;
    if (!join_exact_copies(&data, all, parent, &pairs, error))
        return false;
    if (pairs > BEYOND_COINCIDENCE * coincidences && pairs > 0)
        add_suspect(audit, TIE_COPIES, parent, suspects);
    if (BEYOND_COINCIDENCE * coincidences < (double)all.count &&
        !join_near_rows(&data, all, join_sets, parent, &near, error))
        return false;
    if (near)
        add_suspect(audit, TIE_NEAR_COPIES, parent, suspects);
    return !audit->arena->failed || fail_memory(error);
}
