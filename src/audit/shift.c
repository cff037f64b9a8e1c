#include "audit/shift.h"

#include <math.h>

#include "base/sort.h"

enum { SAMPLED_ROWS = 4096, FEWEST_ROWS = 10, MOST_NAMED = 6 };
static const double FALSE_ALARMS = 0.01;
static const double SMALLEST_SHIFT =
    0.1; /* a tenth of the rows would have to move: a quarter of a deviation */

static bool sorted_keys(const double *values, Rows rows, uint64_t *keys, uint32_t *spare) {
    for (size_t at = 0; at < rows.count; at++)
        keys[at] = sort_key(values[spare[at] = rows.index[at]]);
    return sort_by_key(keys, spare, rows.count, &(fl_error){0});
}

/* The largest difference between the two sides' shares of the rows: up to any value for numbers (Kolmogorov
 * and Smirnov), or at any one level for categories. Missing cells count as a value above all others. */
static double largest_difference(uint64_t *const keys[2], const size_t counts[2], bool by_level) {
    double largest = 0, difference = 0;
    for (size_t at[2] = {0, 0}; at[0] < counts[0] || at[1] < counts[1];) {
        uint64_t key = MIN(at[0] < counts[0] ? keys[0][at[0]] : UINT64_MAX,
                           at[1] < counts[1] ? keys[1][at[1]] : UINT64_MAX);
        difference = by_level ? 0 : difference;
        for (size_t side = 0; side < 2; side++)
            for (; at[side] < counts[side] && keys[side][at[side]] == key; at[side]++)
                difference += (side ? -1 : 1) / (double)counts[side];
        largest = fmax(largest, fabs(difference));
    }
    return largest;
}

static void report(const char **names, const double *differences, size_t count, const char *side,
                   const char *code, Findings *findings) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t at = 0; at < MIN(count, (size_t)MOST_NAMED); at++)
        g_string_append_printf(list, "%s'%s'", at ? ", " : "", names[at]);
    if (count > MOST_NAMED)
        g_string_append_printf(list, " and %zu more", count - MOST_NAMED);
    Finding *finding =
        findings_add(findings, code,
                     "%s differ from the training rows in %s. A score on them then measures that change as "
                     "well as the model. If new rows will be like these, train on such rows too.",
                     side, list->str);
    Json *columns = put_array(finding_evidence(finding), "columns");
    for (size_t at = 0; at < count; at++) {
        Json *column = put_object(columns, NULL);
        put_string(column, "name", names[at]);
        put_number(column, "share_moved", differences[at]);
    }
}

void audit_shift(Side training, Side other, const char *target, const char *code, Findings *findings) {
    g_auto(Arena) arena = {0};
    const Dataset *data[2] = {training.data, other.data};
    Rows rows[2] = {rows_thinned(training.rows, SAMPLED_ROWS, &arena),
                    rows_thinned(other.rows, SAMPLED_ROWS, &arena)};
    size_t features = data[0]->feature_count, columns = features + (target != NULL),
           counts[2] = {rows[0].count, rows[1].count}, shifted = 0;
    uint64_t *keys[2] = {ARENA_NEW(&arena, uint64_t, counts[0]), ARENA_NEW(&arena, uint64_t, counts[1])};
    uint32_t *spare = ARENA_NEW(&arena, uint32_t, SAMPLED_ROWS);
    const char **names = ARENA_NEW(&arena, const char *, columns);
    double *differences = ARENA_NEW(&arena, double, columns);
    if (arena.failed || MIN(counts[0], counts[1]) < FEWEST_ROWS)
        return;
    /* The tail of the Kolmogorov distribution, shared out among the columns. */
    double least =
        sqrt(log(2 * (double)columns / FALSE_ALARMS) / 2 * (1 / (double)counts[0] + 1 / (double)counts[1]));
    for (size_t column = 0; column < columns; column++) {
        bool is_target = column == features;
        for (size_t side = 0; side < 2; side++)
            if (!sorted_keys(is_target ? data[side]->target : data[side]->features[column].values, rows[side],
                             keys[side], spare))
                return;
        double difference = largest_difference(
            keys, counts, is_target ? data[0]->classes > 0 : data[0]->features[column].levels != NULL);
        if (difference <= fmax(least, SMALLEST_SHIFT))
            continue;
        size_t at = shifted++;
        for (; at > 0 && differences[at - 1] < difference; at--) {
            differences[at] = differences[at - 1];
            names[at] = names[at - 1];
        }
        differences[at] = difference;
        names[at] = is_target ? target : data[0]->features[column].name;
    }
    if (shifted > 0)
        report(names, differences, shifted, other.name, code, findings);
}
