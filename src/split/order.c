#include "split/order.h"

#include <math.h>

#include "base/sort.h"

enum { HASH_CHUNK = 16384 };

static uint64_t text_key(const char *text) {
    uint64_t key = 0;
    for (; *text; text++)
        key = key_mix(key, (unsigned char)*text);
    return key;
}

/* In lower case, and without spaces or, unless they are wanted, punctuation. Such a key outlives retyping,
 * and a spreadsheet's TRUE for true. */
static uint64_t loose_key(const char *text, bool with_punctuation) {
    uint64_t key = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        bool ascii = (unsigned char)*text < 128;
        gunichar letter = ascii ? (gunichar)g_ascii_tolower(*text) : g_unichar_tolower(g_utf8_get_char(text));
        if (ascii ? g_ascii_isalnum(*text) || (with_punctuation && g_ascii_ispunct(*text))
                  : !g_unichar_isspace(letter))
            key = key_mix(key, letter);
    }
    return key;
}

uint64_t cell_key(const Column *column, size_t row) {
    double value = column->values[row];
    return column->levels ? text_key(column->levels[(size_t)value]) : sort_key(value);
}

typedef struct {
    const OrderRequest *request;
    const uint32_t *rows;
    uint64_t *keys;
    size_t count;
} Hashing;

/* The target stays out, so that its units cannot move the split; row numbers, as saving may rewrite them. */
static bool hash_chunk(void *context, size_t chunk, Worker *worker G_GNUC_UNUSED,
                       fl_error *error G_GNUC_UNUSED) {
    const Hashing *hashing = context;
    const Table *table = hashing->request->table;
    size_t first = chunk * HASH_CHUNK, end = MIN(first + HASH_CHUNK, hashing->count);
    for (const Column *column = table->columns; column < table->columns + table->column_count; column++) {
        if (column == hashing->request->target_column || column->use == USE_ROW_NUMBER)
            continue;
        uint64_t name = loose_key(column->name, false);
        for (size_t at = first; at < end; at++) {
            double value = column->values[hashing->rows[at]];
            if (!isnan(value))
                hashing->keys[at] += key_mix(
                    column->levels ? loose_key(column->levels[(size_t)value], true) : sort_key(value), name);
        }
    }
    return true;
}

static bool hash_rows(Hashing *hashing, const Crew *crew, fl_error *error) {
    return parallel_for(crew, (hashing->count + HASH_CHUNK - 1) / HASH_CHUNK, hash_chunk, hashing, error);
}

/* Equal rows are numbered by their targets, and the number joins the key: copies do not travel together. */
static bool sort_with_occurrences(uint64_t *keys, uint32_t *rows, size_t count, const double *target,
                                  fl_error *error) {
    if (!sort_by_key(keys, rows, count, error))
        return false;
    bool any_equal = false;
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint64_t key = keys[first];
        for (end = first + 1; end < count && keys[end] == key;)
            end++;
        if (end - first == 1)
            continue;
        any_equal = true;
        for (size_t at = first; at < end; at++)
            keys[at] = sort_key(target[rows[at]]);
        if (!sort_by_key(keys + first, rows + first, end - first, error))
            return false;
        for (size_t at = first; at < end; at++)
            keys[at] = at == first ? key : key_mix(key, at - first);
    }
    return !any_equal || sort_by_key(keys, rows, count, error);
}

/* Leaves the rows of a unit together: by group, then by the time at which the group, or the row, begins. */
static bool sort_into_units(const OrderRequest *request, uint64_t *keys, uint32_t *rows, size_t count,
                            fl_error *error) {
    const Column *group = request->group, *time = request->time;
    for (size_t at = 0; group && at < count; at++)
        keys[at] = key_mix(cell_key(group, rows[at]), 0);
    if (group && !sort_by_key(keys, rows, count, error))
        return false;
    for (size_t first = 0, end = 0; time && first < count; first = end) {
        double begins = time->values[rows[first]];
        for (end = first + 1; group && end < count && keys[end] == keys[first]; end++)
            begins = fmin(begins, time->values[rows[end]]);
        for (size_t at = first; at < end; at++)
            keys[at] = sort_key(begins);
    }
    return !time || sort_by_key(keys, rows, count, error);
}

static const uint32_t *gathered_numbers(const uint32_t *numbers, Rows rows, Arena *arena) {
    uint32_t *taken = numbers ? ARENA_NEW(arena, uint32_t, rows.count) : NULL;
    for (size_t at = 0; taken && at < rows.count; at++)
        taken[at] = numbers[rows.index[at]];
    return taken;
}

static const uint32_t *numbered_units(const Column *column, Rows rows, Arena *arena) {
    uint32_t *unit = column ? ARENA_ZEROED(arena, uint32_t, rows.count) : NULL;
    for (size_t at = 1; unit && at < rows.count; at++)
        unit[at] = unit[at - 1] + (column->values[rows.index[at]] != column->values[rows.index[at - 1]]);
    return unit;
}

bool order_rows(Ordered *ordered, const OrderRequest *request, const Crew *crew, Arena *arena,
                fl_error *error) {
    g_auto(Arena) scratch = {0};
    uint32_t *rows = ARENA_NEW(arena, uint32_t, request->table->rows);
    uint64_t *keys = ARENA_ZEROED(&scratch, uint64_t, request->table->rows);
    if (!rows || !keys)
        return fail_memory(error);
    size_t count = 0;
    for (uint32_t row = 0; row < request->table->rows; row++)
        if (!isnan(request->target[row]))
            rows[count++] = row;
    Hashing hashing = {request, rows, keys, count};
    if (!hash_rows(&hashing, crew, error) ||
        !sort_with_occurrences(keys, rows, count, request->target, error) ||
        !sort_into_units(request, keys, rows, count, error))
        return false;
    ordered->rows = (Rows){rows, count};
    ordered->ties = (RowTies){
        .unit = numbered_units(request->group ? request->group : request->time, ordered->rows, arena),
        .time = rows_gather(ordered->rows, request->time ? request->time->values : NULL, arena),
        .stratum =
            rows_gather(ordered->rows, request->classes && !request->time ? request->target : NULL, arena),
        .strata = request->classes};
    return !arena->failed || fail_memory(error);
}

uint64_t *row_fingerprints(const Table *table, Rows rows, const Crew *crew, Arena *arena, fl_error *error) {
    uint32_t *order = arena_copy(arena, rows.index, rows.count, sizeof *order);
    Hashing hashing = {&(OrderRequest){.table = table}, order, ARENA_ZEROED(arena, uint64_t, rows.count),
                       rows.count};
    bool done = (!arena->failed || fail_memory(error)) && hash_rows(&hashing, crew, error) &&
                sort_by_key(hashing.keys, order, rows.count, error);
    return done ? hashing.keys : NULL;
}

Ordered ordered_take(const Ordered *ordered, Rows positions, Arena *arena) {
    return (Ordered){.rows = {gathered_numbers(ordered->rows.index, positions, arena), positions.count},
                     .ties = {.unit = gathered_numbers(ordered->ties.unit, positions, arena),
                              .time = rows_gather(positions, ordered->ties.time, arena),
                              .stratum = rows_gather(positions, ordered->ties.stratum, arena),
                              .strata = ordered->ties.strata}};
}
