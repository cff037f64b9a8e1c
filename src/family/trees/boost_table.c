#include "family/trees/boost_table.h"

#include <math.h>

#include "base/sort.h"

/* Bins of numbers are as LightGBM's. The limit on levels keeps a category's cost linear in the rows. */
enum { MOST_CUTS = BYTE_VALUES - 1, LEAST_BIN_ROWS = 3, MOST_COLUMNS_A_CATEGORY = 16 };

typedef struct {
    ByteColumn column;
    const uint8_t *bytes;
    bool category, has_missing;
} Draft;

typedef struct {
    const FitTask *task;
    Draft *drafts;
    size_t count;
    uint32_t *codes;
    Arena *arena, *scratch;
} Drafting;

/* Signs often matter, so a cut between them is put at 0 itself. */
static double cut_above(const Bins *bins, size_t bin) {
    if (bin + 1 == bins->count)
        return INFINITY;
    return bins->highest[bin] < 0 && bins->lowest[bin + 1] > 0 ? 0 : bins_threshold(bins, bin, bin + 1);
}

/* A column for as many bins after `skipped` as a byte can hold. */
static bool draft_column(Drafting *drafting, size_t feature, const Bins *bins, size_t skipped) {
    size_t rows = drafting->task->rows.count, count = MIN((size_t)MOST_CUTS, bins->count - 1 - skipped);
    bool category = drafting->task->data->features[feature].levels != NULL;
    double *cuts = ARENA_NEW(drafting->arena, double, count);
    uint8_t *bytes = ARENA_NEW(drafting->scratch, uint8_t, rows);
    if (!cuts || !bytes)
        return false;
    for (size_t cut = 0; cut < count; cut++)
        cuts[cut] = category ? bins->lowest[skipped + cut + 1] : cut_above(bins, cut + 1);
    const uint32_t *codes = drafting->codes;
    for (size_t i = 0; i < rows; i++)
        bytes[i] = codes[i] - (uint32_t)skipped <= count ? (uint8_t)(codes[i] - skipped) : 0;
    drafting->drafts[drafting->count++] =
        (Draft){{(uint32_t)feature, (uint32_t)count, cuts}, bytes, category, bins->rows[0] > 0};
    return true;
}

static bool draft_feature(Drafting *drafting, size_t feature, fl_error *error) {
    const FitTask *task = drafting->task;
    size_t leaf = (size_t)task->rungs[0].value[BOOST_LEAF], fullest = 0;
    BinRule rule = {MOST_CUTS, MIN((size_t)LEAST_BIN_ROWS, leaf), MOST_CUTS * MOST_COLUMNS_A_CATEGORY,
                    MIN((size_t)LEAST_LEVEL_ROWS, leaf), true};
    g_auto(Arena) arena = {0};
    Bins bins;
    if (!bin_feature(task->data, task->shared, feature, task->rows, rule, drafting->codes, &bins, &arena,
                     error))
        return false;
    for (size_t bin = 0; bin < bins.count; bin++)
        fullest = MAX(fullest, bins.rows[bin]);
    if (fullest + leaf > task->rows.count)
        return true;
    for (size_t skipped = 0; skipped + 1 < bins.count; skipped += MOST_CUTS)
        if (!draft_column(drafting, feature, &bins, skipped))
            return fail_memory(error);
    return worker_continue(task->worker, error);
}

/* Makes a group of the columns from `first` on that are of one kind, and returns how many it took. */
static size_t add_group(BoostTable *table, const Draft *drafts, const uint32_t *order, size_t first,
                        size_t count, uint64_t *restrict words) {
    const Draft *largest = &drafts[order[first]];
    ColumnGroup group = {.words = words,
                         .first_column = first,
                         .bins = largest->column.cut_count + 1,
                         .offset = table->total_bins,
                         .categories = largest->category};
    for (; group.lanes < LANES && first + group.lanes < count; group.lanes++) {
        const Draft *draft = &drafts[order[first + group.lanes]];
        if (draft->category != group.categories)
            break;
        for (size_t i = 0; i < table->rows; i++)
            words[i] |= (uint64_t)draft->bytes[i] << 8 * group.lanes;
        group.has_missing |= draft->has_missing;
    }
    table->groups[table->group_count++] = group;
    table->total_bins += group.bins;
    return group.lanes;
}

/* A group costs as much as its largest column, so columns are taken by kind and then by falling size. */
static bool group_columns(const Drafting *drafting, Boost *model, BoostTable *table, fl_error *error) {
    size_t count = model->column_count = drafting->count;
    Arena *scratch = drafting->scratch;
    uint64_t *keys = ARENA_NEW(scratch, uint64_t, count);
    uint32_t *order = ARENA_NEW(scratch, uint32_t, count);
    model->columns = ARENA_NEW(drafting->arena, ByteColumn, count);
    *table = (BoostTable){.rows = drafting->task->rows.count,
                          .bytes = ARENA_NEW(scratch, const uint8_t *, count),
                          .groups = ARENA_NEW(scratch, ColumnGroup, count / LANES + 2)};
    if (scratch->failed || !model->columns)
        return fail_memory(error);
    for (uint32_t i = 0; i < count; i++) {
        keys[i] =
            (drafting->drafts[i].category ? 2U : 1U) * BYTE_VALUES - drafting->drafts[i].column.cut_count;
        order[i] = i;
    }
    if (!sort_by_key(keys, order, count, error))
        return false;
    for (size_t column = 0; column < count; column++) {
        model->columns[column] = drafting->drafts[order[column]].column;
        table->bytes[column] = drafting->drafts[order[column]].bytes;
    }
    for (size_t column = 0; column < count;) {
        uint64_t *words = ARENA_ZEROED(scratch, uint64_t, table->rows);
        if (!words)
            return fail_memory(error);
        column += add_group(table, drafting->drafts, order, column, count, words);
    }
    return true;
}

bool boost_table_build(const FitTask *task, Boost *model, Arena *arena, BoostTable *table, Arena *scratch,
                       fl_error *error) {
    size_t most = 0;
    for (size_t feature = 0; feature < task->data->feature_count; feature++)
        most += task->data->features[feature].levels ? MOST_COLUMNS_A_CATEGORY : 1;
    Drafting drafting = {.task = task,
                         .drafts = ARENA_NEW(scratch, Draft, most),
                         .codes = ARENA_NEW(scratch, uint32_t, task->rows.count),
                         .arena = arena,
                         .scratch = scratch};
    if (scratch->failed)
        return fail_memory(error);
    for (size_t feature = 0; feature < task->data->feature_count; feature++)
        if (!draft_feature(&drafting, feature, error))
            return false;
    return group_columns(&drafting, model, table, error);
}
