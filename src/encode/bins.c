#include "encode/bins.h"

#include <math.h>

#include "base/sort.h"

/* Walking past this many unused ranks costs about as much as sorting one row. */
enum { RANKS_PER_SORTED_ROW = 16 };

/* `index` is NULL for the first `count` rows. The ranks are by position in it. */
static bool rank_rows(const double *values, const uint32_t *index, size_t count, Ranks *ranks, Arena *arena,
                      fl_error *error) {
    g_auto(Arena) scratch = {0};
    uint64_t *keys = ARENA_NEW(&scratch, uint64_t, count);
    uint32_t *order = ARENA_NEW(&scratch, uint32_t, count), *rank = ARENA_ZEROED(arena, uint32_t, count);
    double *distinct = ARENA_NEW(arena, double, count + 1);
    if (scratch.failed || arena->failed)
        return fail_memory(error);
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = sort_key(values[index ? index[i] : i]);
        order[i] = i;
    }
    if (!sort_by_key(keys, order, count, error))
        return false;
    uint32_t last = 0;
    for (size_t i = 0; i < count && keys[i] != sort_key(NAN); i++) {
        if (i == 0 || keys[i] != keys[i - 1])
            distinct[++last] = values[index ? index[order[i]] : order[i]] + 0.0; /* one zero, not two */
        rank[order[i]] = last;
    }
    *ranks = (Ranks){rank, distinct, (size_t)last + 1};
    return true;
}

typedef struct {
    const Dataset *data;
    Ranks *ranks;
    Arena *arenas;
} Ranking;

static bool rank_one_feature(void *context, size_t index, Worker *worker G_GNUC_UNUSED, fl_error *error) {
    Ranking *ranking = context;
    const Feature *feature = &ranking->data->features[index];
    return feature->levels || rank_rows(feature->values, NULL, ranking->data->rows, &ranking->ranks[index],
                                        &ranking->arenas[index], error);
}

const Ranks *rank_features(const Dataset *data, const Crew *crew, Arena *arena, fl_error *error) {
    Ranking ranking = {data, ARENA_ZEROED(arena, Ranks, data->feature_count),
                       ARENA_ZEROED(arena, Arena, data->feature_count)};
    if (arena->failed) {
        fail_memory(error);
        return NULL;
    }
    bool done = parallel_for(crew, data->feature_count, rank_one_feature, &ranking, error);
    for (size_t feature = 0; feature < data->feature_count; feature++)
        arena_adopt(arena, &ranking.arenas[feature]);
    return done ? ranking.ranks : NULL;
}

/* Writes each row's rank to `codes`. A level's rank is its index plus 1, and levels have no `value`. */
static bool find_ranks(const Feature *feature, const Ranks *shared, Rows rows, uint32_t *codes, Ranks *ranks,
                       Arena *arena, fl_error *error) {
    if (feature->levels) {
        *ranks = (Ranks){.count = feature->level_count + 1};
        for (size_t i = 0; i < rows.count; i++) {
            double level = feature->values[rows.index[i]];
            codes[i] = isnan(level) ? 0 : (uint32_t)level + 1;
        }
    } else if (shared && shared->count <= RANKS_PER_SORTED_ROW * rows.count) {
        *ranks = *shared;
        for (size_t i = 0; i < rows.count; i++)
            codes[i] = shared->rank[rows.index[i]];
    } else {
        if (!rank_rows(feature->values, rows.index, rows.count, ranks, arena, error))
            return false;
        memcpy(codes, ranks->rank, rows.count * sizeof *codes);
    }
    return true;
}

/* The ranks that the fitting rows have, upwards, apart from 0. */
typedef struct {
    uint32_t *rank, *rows, *bin;
    size_t count, total_rows;
} Present;

/* Bins of about equal size. A value that would fill a bin alone gets one, and the rest share what is left. */
static void group_values(Present *present, const double *values, BinRule rule) {
    size_t heavy = present->total_rows / rule.most_bins + 1, light_rows = 0, heavy_values = 0;
    for (size_t i = 0; i < present->count; i++) {
        heavy_values += present->rows[i] >= heavy;
        light_rows += present->rows[i] >= heavy ? 0 : present->rows[i];
    }
    bool crowded = present->count > rule.most_bins;
    for (size_t i = 0, bin = 1, filled = 0; i < present->count; i++) {
        bool is_heavy = present->rows[i] >= heavy;
        present->bin[i] = (uint32_t)bin;
        filled += present->rows[i];
        heavy_values -= is_heavy;
        light_rows -= is_heavy ? 0 : present->rows[i];
        size_t bins_left = rule.most_bins - bin;
        bool beside_heavy = is_heavy || (i + 1 < present->count && present->rows[i + 1] >= heavy);
        bool full = bins_left > heavy_values && filled * (bins_left - heavy_values) >= light_rows;
        bool at_zero = rule.edge_at_zero && i + 1 < present->count && values[present->rank[i]] < 0 &&
                       values[present->rank[i + 1]] > 0;
        if (bins_left > 0 && (at_zero || (filled >= rule.least_rows && (!crowded || beside_heavy || full)))) {
            bin++;
            filled = 0;
        }
    }
}

/* The commonest levels get a bin each. */
static bool group_levels(Present *present, BinRule rule, Arena *scratch, fl_error *error) {
    uint64_t *rarity = ARENA_NEW(scratch, uint64_t, present->count);
    uint32_t *order = ARENA_NEW(scratch, uint32_t, present->count);
    if (scratch->failed)
        return fail_memory(error);
    for (uint32_t i = 0; i < present->count; i++) {
        rarity[i] = present->total_rows - present->rows[i];
        order[i] = i;
    }
    if (!sort_by_key(rarity, order, present->count, error))
        return false;
    for (size_t i = 0; i < present->count; i++)
        present->bin[order[i]] = i < rule.most_levels && present->rows[order[i]] >= rule.least_level_rows;
    for (uint32_t i = 0, bin = 0; i < present->count; i++)
        present->bin[i] = present->bin[i] ? ++bin : 0;
    return true;
}

static void describe_bins(const Present *present, const Ranks *ranks, Bins *bins) {
    for (size_t i = 0; i < present->count; i++) {
        size_t bin = present->bin[i];
        double value = ranks->value ? ranks->value[present->rank[i]] : present->rank[i] - 1;
        if (bins->rows[bin] == 0)
            bins->lowest[bin] = value;
        bins->highest[bin] = value;
        bins->rows[bin] += present->rows[i];
    }
}

bool bin_feature(const Dataset *data, const Ranks *shared, size_t feature, Rows rows, BinRule rule,
                 uint32_t *codes, Bins *bins, Arena *arena, fl_error *error) {
    g_auto(Arena) scratch = {0};
    Ranks ranks;
    if (!find_ranks(&data->features[feature], shared ? &shared[feature] : NULL, rows, codes, &ranks, &scratch,
                    error))
        return false;
    uint32_t *by_rank = ARENA_ZEROED(&scratch, uint32_t, ranks.count); /* its rows, and later its bin */
    uint32_t *lists = ARENA_NEW(&scratch, uint32_t, 3 * ranks.count);
    if (scratch.failed)
        return fail_memory(error);
    for (size_t i = 0; i < rows.count; i++)
        by_rank[codes[i]]++;
    size_t missing = by_rank[0];
    Present present = {lists, lists + ranks.count, lists + 2 * ranks.count, 0, rows.count - missing};
    for (uint32_t rank = 1; rank < ranks.count; rank++) {
        present.rank[present.count] = rank;
        present.rows[present.count] = by_rank[rank];
        present.count += by_rank[rank] > 0;
    }
    if (ranks.value)
        group_values(&present, ranks.value, rule);
    else if (!group_levels(&present, rule, &scratch, error))
        return false;

    size_t count = 1;
    by_rank[0] = 0;
    for (size_t i = 0; i < present.count; i++) {
        by_rank[present.rank[i]] = present.bin[i];
        count = MAX(count, (size_t)present.bin[i] + 1);
    }
    for (size_t i = 0; i < rows.count; i++)
        codes[i] = by_rank[codes[i]];
    *bins = (Bins){ARENA_ZEROED(arena, uint32_t, count), ARENA_NEW(arena, double, count),
                   ARENA_NEW(arena, double, count), count};
    if (arena->failed)
        return fail_memory(error);
    bins->rows[0] = (uint32_t)missing;
    describe_bins(&present, &ranks, bins);
    return true;
}
