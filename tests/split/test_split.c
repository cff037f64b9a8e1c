#include <criterion/criterion.h>
#include <math.h>

#include "split/choose.h"
#include "split/plan.h"

enum { ROWS = 300, CLASSES = 3 };

typedef struct {
    uint32_t unit[ROWS];
    double time[ROWS], stratum[ROWS];
} Columns;

static RowTies draw_ties(Columns *columns, uint64_t seed, bool grouped, bool timed) {
    Random random = random_stream(seed, 0);
    for (size_t row = 0; row < ROWS; row++) {
        columns->unit[row] = row ? columns->unit[row - 1] + (random_uniform(&random) < 0.3) : 0;
        columns->time[row] = columns->unit[row];
        columns->stratum[row] = floor(CLASSES * pow(random_uniform(&random), 4));
    }
    return (RowTies){grouped || timed ? columns->unit : NULL, timed ? columns->time : NULL,
                     timed ? NULL : columns->stratum, CLASSES};
}

static Plan folds_of(const RowTies *ties, size_t folds, double gap, Arena *arena) {
    Plan plan;
    fl_error error;
    cr_assert(plan_make(&plan, &(SplitOptions){.folds = folds, .repeats = 1, .gap = gap}, ROWS, ties, 0, NULL,
                        arena, &error),
              "%s", error.message);
    return plan;
}

static size_t units_on_both_sides(const RowTies *ties, Rows one, Rows other) {
    bool seen[ROWS] = {false};
    size_t both = 0;
    for (size_t at = 0; at < one.count; at++)
        seen[ties->unit ? ties->unit[one.index[at]] : one.index[at]] = true;
    for (size_t at = 0; at < other.count; at++)
        both += seen[ties->unit ? ties->unit[other.index[at]] : other.index[at]];
    return both;
}

Test(split, folds_score_each_row_once_and_never_fit_on_it) {
    for (uint64_t seed = 0; seed < 40; seed++) {
        g_auto(Arena) arena = {0};
        Columns columns;
        RowTies ties = draw_ties(&columns, seed, seed % 2, false);
        Plan plan = folds_of(&ties, 2 + seed % 9, 0, &arena);
        int times_scored[ROWS] = {0};
        for (size_t cut = 0; cut < plan.cut_count; cut++) {
            Resample resample;
            cr_assert(plan_resample(&plan, cut, &arena, &resample, &(fl_error){0}));
            cr_assert_eq(resample.fit.count + resample.score.count, ROWS);
            cr_assert_eq(units_on_both_sides(&ties, resample.fit, resample.score), 0);
            size_t in_parts = 0;
            for (size_t part = 0; part < plan.part_count; part++)
                if (resample.parts >> part & 1)
                    in_parts +=
                        plan.parts[part].count + units_on_both_sides(&ties, plan.parts[part], resample.score);
            cr_assert_eq(in_parts, resample.fit.count);
            for (size_t at = 0; at < resample.score.count; at++)
                times_scored[resample.score.index[at]]++;
        }
        for (size_t row = 0; row < ROWS; row++)
            cr_assert_eq(times_scored[row], 1);
    }
}

Test(split, each_fold_gets_its_share_of_each_class) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        g_auto(Arena) arena = {0};
        Columns columns;
        RowTies ties = draw_ties(&columns, seed, false, false);
        Plan plan = folds_of(&ties, 5, 0, &arena);
        for (const Cut *cut = plan.cuts; cut < plan.cuts + plan.cut_count; cut++) {
            double surplus[CLASSES] = {0};
            for (size_t row = 0; row < ROWS; row++)
                surplus[(size_t)columns.stratum[row]] -= 0.2;
            for (size_t at = 0; at < cut->score.count; at++)
                surplus[(size_t)columns.stratum[cut->score.index[at]]]++;
            for (size_t class_id = 0; class_id < CLASSES; class_id++)
                cr_assert_lt(fabs(surplus[class_id]), 2);
        }
    }
}

Test(split, time_ordered_folds_fit_only_before_the_gap) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        g_auto(Arena) arena = {0};
        Columns columns;
        RowTies ties = draw_ties(&columns, seed, false, true);
        double gap = (double)(seed % 3);
        Plan plan = folds_of(&ties, 4, gap, &arena);
        for (size_t cut = 0; cut < plan.cut_count; cut++) {
            Resample resample;
            cr_assert(plan_resample(&plan, cut, &arena, &resample, &(fl_error){0}));
            cr_assert_eq(columns.time[resample.score.index[0]] -
                             columns.time[resample.fit.index[resample.fit.count - 1]],
                         gap + 1);
            cr_assert_eq(resample.parts != 0, gap == 0);
        }
    }
}

Test(split, halves_of_a_cut_share_no_group) {
    g_auto(Arena) arena = {0};
    Columns columns;
    RowTies ties = draw_ties(&columns, 1, true, false);
    Plan plan = folds_of(&ties, 5, 0, &arena);
    Resample whole, halves[2];
    fl_error error;
    cr_assert(plan_resample(&plan, 2, &arena, &whole, &error));
    for (size_t side = 0; side < 2; side++) {
        halves[side] = whole;
        cr_assert(resample_narrow(&halves[side], &plan, (Stretch){0, 0.5, side, 3}, &arena, &error));
        cr_assert_eq(units_on_both_sides(&ties, halves[side].fit, whole.score), 0);
    }
    cr_assert_eq(halves[0].fit.count + halves[1].fit.count, whole.fit.count);
    cr_assert_eq(units_on_both_sides(&ties, halves[0].fit, halves[1].fit), 0);
    cr_assert_neq(halves[0].key, halves[1].key);
}

Test(split, choices_come_in_dictionary_order) {
    size_t rank = 0;
    for (uint32_t a = 0; a < 7; a++)
        for (uint32_t b = a + 1; b < 7; b++)
            for (uint32_t c = b + 1; c < 7; c++) {
                uint32_t chosen[3];
                choice_at(7, 3, rank++, chosen);
                cr_assert(chosen[0] == a && chosen[1] == b && chosen[2] == c);
            }
    cr_assert_eq(choice_count(7, 3), (double)rank);
    cr_assert_eq(choice_count(52, 5), 2598960);
}
