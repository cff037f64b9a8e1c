#include "split/plan.h"

#include <math.h>

#include "base/text.h"
#include "split/choose.h"
#include "split/seal.h"

enum { DEFAULT_FOLDS = 5 };

static const char *unit_word(const Plan *plan) {
    return !plan->ties.unit ? "rows" : plan->ties.time ? "moments in time" : "groups";
}

static bool allocate_cuts(Plan *plan, double count, Arena *arena, fl_error *error) {
    if (count > MOST_CUTS)
        return fail(error,
                    "this split has %s cuts and the limit is %s; use --folds 10, with --repeats if need be",
                    isfinite(count) ? rounded_text(count, 3).text : "countless", count_text(MOST_CUTS).text);
    plan->cut_count = (size_t)count;
    plan->cuts = ARENA_ZEROED(arena, Cut, plan->cut_count);
    return plan->cuts || fail_memory(error);
}

static bool line_up(const Plan *plan, size_t repeat, Lineup *lineup, Arena *arena, fl_error *error) {
    Random random = random_stream(plan->options.seed, repeat);
    return lineup_make(lineup, plan->pool, &plan->ties, plan->ties.time ? NULL : &random, arena, error);
}

/* Under a time order the first stretch is never scored, and each fold fits only on what came before it. */
static void deal_folds(Plan *plan, const Lineup *lineup, size_t repeat, Arena *arena) {
    size_t folds = plan->options.folds, unscored = plan->ties.time != NULL, stretches = folds + unscored;
    bool has_parts = repeat == 0 && stretches <= MOST_PARTS;
    for (size_t stretch = 0, from = 0; stretch < stretches; stretch++) {
        size_t to = lineup_place(lineup, (double)(stretch + 1) / (double)stretches, from + 1,
                                 lineup->count - (stretches - stretch - 1));
        Rows rows = lineup_inside(lineup, from, to, arena);
        from = to;
        if (has_parts)
            plan->parts[plan->part_count++] = rows;
        if (stretch < unscored)
            continue;
        Cut *cut = &plan->cuts[repeat * folds + stretch - unscored];
        cut->score = rows;
        for (size_t part = 0; has_parts && part < (unscored ? stretch : stretches); part++)
            cut->parts |= (uint64_t)(part != stretch) << part;
    }
}

static bool settle_folds(Plan *plan, size_t units, fl_error *error) {
    size_t most = units - (plan->ties.time != NULL);
    if (plan->options.folds > most)
        return fail(error, "%zu %s cannot make %zu folds; pass --folds %zu or fewer", units, unit_word(plan),
                    plan->options.folds, most);
    if (plan->options.folds == 0)
        plan->options.folds = MIN((size_t)DEFAULT_FOLDS, most);
    if (plan->ties.time || plan->options.folds == units)
        plan->options.repeats = 1; /* every repeat would be the same */
    return true;
}

static bool plan_folds(Plan *plan, size_t units, Arena *arena, fl_error *error) {
    if (!settle_folds(plan, units, error) ||
        !allocate_cuts(plan, (double)plan->options.folds * (double)plan->options.repeats, arena, error))
        return false;
    for (size_t repeat = 0; repeat < plan->options.repeats; repeat++) {
        g_auto(Arena) scratch = {0};
        Lineup lineup;
        if (!line_up(plan, repeat, &lineup, &scratch, error))
            return false;
        deal_folds(plan, &lineup, repeat, arena);
    }
    return true;
}

static bool plan_leave_out(Plan *plan, size_t units, Arena *arena, fl_error *error) {
    size_t leave = plan->options.leave;
    if (plan->ties.time)
        return fail(error, "leaving rows out would fit on their future; with --time, give --folds a number");
    if (leave >= units)
        return fail(error, "leaving out %zu of %zu %s leaves none to fit on; leave out fewer", leave, units,
                    unit_word(plan));
    g_auto(Arena) scratch = {0};
    Lineup lineup;
    uint32_t *chosen = ARENA_NEW(&scratch, uint32_t, leave);
    if (!allocate_cuts(plan, choice_count(units, leave), arena, error) ||
        !lineup_make(&lineup, plan->pool, &(RowTies){.unit = plan->ties.unit}, NULL, &scratch, error))
        return false;
    for (size_t cut = 0; cut < plan->cut_count; cut++) {
        size_t count = 0;
        choice_at(units, leave, cut, chosen);
        for (size_t i = 0; i < leave; i++)
            count += lineup.starts[chosen[i] + 1] - lineup.starts[chosen[i]];
        uint32_t *index = ARENA_NEW(arena, uint32_t, count);
        plan->cuts[cut].score = (Rows){index, count};
        for (size_t i = 0; index && i < leave; i++)
            for (uint32_t row = lineup.starts[chosen[i]]; row < lineup.starts[chosen[i] + 1]; row++)
                *index++ = row;
    }
    return true;
}

static bool plan_one_cut(Plan *plan, Arena *arena, fl_error *error) {
    g_auto(Arena) scratch = {0};
    Lineup lineup;
    if (!allocate_cuts(plan, 1, arena, error) || !line_up(plan, 0, &lineup, &scratch, error))
        return false;
    size_t first = lineup_place(&lineup, 1 - plan->options.validation, 1, lineup.count - 1);
    plan->cuts[0].score = lineup_inside(&lineup, first, lineup.count, arena);
    return true;
}

static size_t count_units(const Plan *plan) {
    const uint32_t *unit = plan->ties.unit;
    size_t units = unit ? 1 : plan->pool.count;
    for (size_t row = 1; unit && row < plan->pool.count; row++)
        units += unit[row] != unit[row - 1];
    return units;
}

static bool make_cuts(Plan *plan, size_t file_rows, Arena *arena, fl_error *error) {
    SplitKind kind = plan->options.kind;
    if (kind != SPLIT_FOLDS)
        plan->options.repeats = 1;
    if (kind == SPLIT_FILE || kind == SPLIT_NONE) {
        if (!allocate_cuts(plan, 1, arena, error))
            return false;
        plan->cuts[0].score = rows_range(plan->pool.count, file_rows, arena);
        return true;
    }
    size_t units = count_units(plan);
    if (units < 2)
        return fail(error, "validation needs at least two %s, and there is one; add more, or pass --folds 0",
                    unit_word(plan));
    return kind == SPLIT_FOLDS ? plan_folds(plan, units, arena, error)
           : kind == SPLIT_CUT ? plan_one_cut(plan, arena, error)
                               : plan_leave_out(plan, units, arena, error);
}

/* Under a time order the gap, or groups that overlap, may take rows out of a fit or leave it none. */
static bool count_rows(Plan *plan, fl_error *error) {
    size_t fitted = 0;
    for (Cut *cut = plan->cuts; cut < plan->cuts + plan->cut_count; cut++) {
        cut->offset = plan->scored;
        plan->scored += cut->score.count;
        if (!plan->ties.time) {
            fitted += plan->pool.count - (plan->options.kind == SPLIT_FILE ? 0 : cut->score.count);
            continue;
        }
        g_auto(Arena) scratch = {0};
        Resample resample;
        if (!plan_resample(plan, (size_t)(cut - plan->cuts), &scratch, &resample, error))
            return false;
        if (resample.fit.count == 0)
            return fail(error, "no row comes before a fold's validation rows: " NOTHING_EARLIER_ADVICE);
        if (cut->parts && resample.fit.count != cut->score.index[0])
            cut->parts = 0;
        fitted += resample.fit.count;
    }
    plan->fit_rows = fitted / MAX(plan->cut_count, 1);
    return true;
}

bool plan_make(Plan *plan, const SplitOptions *options, size_t rows, const RowTies *ties, size_t file_rows,
               const RowTies *file_ties, Arena *arena, fl_error *error) {
    *plan = (Plan){.options = *options, .ties = *ties, .pool = rows_range(0, rows, arena)};
    if (arena->failed)
        return fail_memory(error);
    if (!make_cuts(plan, file_rows, arena, error))
        return false;
    if (arena->failed)
        return fail_memory(error);
    return count_rows(plan, error) &&
           (file_rows ? blocks_make(&plan->blocks, rows, file_rows, file_ties, arena, error)
                      : blocks_make(&plan->blocks, 0, rows, ties, arena, error));
}

static Rows pool_without(Rows pool, Rows held_out, Arena *arena) {
    uint32_t *index = ARENA_NEW(arena, uint32_t, pool.count);
    size_t count = 0;
    for (uint32_t row = 0, passed = 0; index && row < pool.count; row++) {
        bool held = passed < held_out.count && held_out.index[passed] == row;
        index[count] = row;
        count += !held;
        passed += held;
    }
    return (Rows){index, count};
}

bool plan_resample(const Plan *plan, size_t cut, Arena *arena, Resample *resample, fl_error *error) {
    Rows score = plan->cuts[cut].score, fit = plan->pool;
    if (plan->options.kind != SPLIT_FILE)
        fit = rows_before_gap(pool_without(fit, score, arena), score, plan->ties.time, plan->options.gap,
                              arena);
    *resample = (Resample){fit, score, key_mix(plan->options.seed, cut), plan->cuts[cut].parts};
    return !arena->failed || fail_memory(error);
}

bool plan_final(const Plan *plan, Arena *arena, Resample *resample, fl_error *error) {
    *resample = (Resample){.fit = plan->pool, .key = key_mix(plan->options.seed, 0)};
    for (size_t part = 0; part < plan->part_count; part++)
        resample->parts |= (uint64_t)1 << part;
    if (plan->options.kind == SPLIT_CUT && !plan_resample(plan, 0, arena, resample, error))
        return false;
    resample->score = (Rows){0};
    return true;
}

bool resample_narrow(Resample *resample, const Plan *plan, Stretch stretch, Arena *arena, fl_error *error) {
    g_auto(Arena) scratch = {0};
    Random random = random_stream(resample->key, stretch.shuffle);
    Lineup lineup;
    if (!lineup_make(&lineup, resample->fit, &plan->ties, &random, &scratch, error))
        return false;
    size_t from = lineup_place(&lineup, stretch.from, 0, lineup.count);
    size_t to = lineup_place(&lineup, stretch.to, MIN(from + 1, lineup.count), lineup.count);
    resample->fit = (stretch.outside ? lineup_outside : lineup_inside)(&lineup, from, to, arena);
    resample->key = key_mix(key_mix(random_bits(&random), from), 2 * to + stretch.outside);
    resample->parts = 0;
    return !arena->failed || fail_memory(error);
}
