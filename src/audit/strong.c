#include <math.h>

#include "audit/labels.h"
#include "base/sort.h"
#include "base/text.h"
#include "measure/repeats.h"
#include "measure/tally.h"
#include "measure/validate.h"

enum { FEWEST_ROWS = 50, SAMPLED_ROWS = 4096, ROWS_A_BIN = 16, MOST_BINS = 64 };
static const double NEARLY_DECIDES =
    0.08; /* the share of the constant's squared error that the column leaves */

/* The squared error of predicting by bins of one column, allowing for the means that were fitted. Equal
 * values share a bin, and each level is one. */
static double error_from_bins(const Dataset *data, const Feature *feature, Rows sample) {
    g_auto(Arena) arena = {0};
    uint64_t *keys = ARENA_NEW(&arena, uint64_t, sample.count);
    uint32_t *rows = arena_copy(&arena, sample.index, sample.count, sizeof *rows);
    for (size_t at = 0; !arena.failed && at < sample.count; at++)
        keys[at] = sort_key(feature->values[rows[at]]);
    if (arena.failed || !sort_by_key(keys, rows, sample.count, &(fl_error){0}))
        return INFINITY;
    size_t least =
        feature->levels ? 1 : MAX(sample.count / MOST_BINS, MIN((size_t)ROWS_A_BIN, sample.count / 10));
    double squares = 0, freedom = 0;
    for (size_t first = 0, end = 0; first < sample.count; first = end) {
        for (end = MIN(first + least, sample.count); end < sample.count && keys[end] == keys[end - 1];)
            end++;
        Scatter scatter = scatter_of(data, (Rows){rows + first, end - first});
        squares += scatter.squares;
        freedom += scatter.freedom;
    }
    return 2 * freedom > scatter_of(data, sample).freedom ? squares / freedom : INFINITY;
}

static bool score_without(const Study *study, size_t left_out, double *loss, fl_error *error) {
    const Lab *whole = &study->lab;
    const Score *pick = study->choice.pick;
    g_auto(Arena) arena = {0};
    Dataset data = *whole->data;
    Feature *features = arena_copy(&arena, data.features, data.feature_count--, sizeof *features);
    if (!features)
        return fail_memory(error);
    memmove(features + left_out, features + left_out + 1, (data.feature_count - left_out) * sizeof *features);
    data.features = features;
    Lab lab;
    bool done = lab_init(&lab, &data, whole->plan, whole->metric, whole->crew, error);
    Ladder *ladder = done ? ladder_new(&lab, &pick->model, 1, ORIGIN_REMEDY) : NULL;
    if (ladder) {
        ladder->share = pick->ladder->share;
        validate_queue(&lab, ladder, false);
    }
    done = done && lab_run(&lab, "scoring without the strongest column", error);
    *loss = done && ladder ? ladder->scores->validation : NAN;
    lab_clear(&lab);
    return done;
}

bool audit_strong_column(const Study *study, Findings *findings, fl_error *error) {
    const Lab *lab = &study->lab;
    const Dataset *data = lab->data;
    const Score *pick = study->choice.pick;
    if (!study->request.is_check || findings_have(findings, "target-in-features") || !study->choice.best ||
        data->feature_count < 2 || lab->plan->pool.count < FEWEST_ROWS ||
        !(pick->squared < 2 * NEARLY_DECIDES * study->constant->squared))
        return true;
    g_auto(Arena) arena = {0};
    Rows sample = rows_thinned(lab->plan->pool, SAMPLED_ROWS, &arena);
    if (arena.failed)
        return fail_memory(error);
    Scatter all = scatter_of(data, sample);
    double least = NEARLY_DECIDES, without = NAN;
    size_t strongest = data->feature_count;
    for (size_t feature = 0; feature < data->feature_count; feature++) {
        double left = error_from_bins(data, &data->features[feature], sample) / (all.squares / all.freedom);
        if (left < least) {
            least = left;
            strongest = feature;
        }
    }
    if (strongest == data->feature_count || !score_without(study, strongest, &without, error))
        return strongest == data->feature_count;
    double variance = scored_variance(data, lab->plan),
           with = metric_score(lab->metric, pick->validation, variance);
    without = metric_score(lab->metric, without, variance);
    const char *name = data->features[strongest].name;
    Json *evidence = finding_evidence(
        findings_add(findings, "strong-column",
                     "'%s' alone explains %.0f%% of the target. The pick's %s is %s with it and %s without. "
                     "If it is only known once the answer is, pass --ignore for it; otherwise all is well.",
                     name, floor(100 * (1 - least)), lab->metric->label, rounded_text(with, 3).text,
                     isfinite(without) ? rounded_text(without, 3).text : "unknown"));
    put_string(evidence, "column", name);
    put_number(evidence, "explained", 1 - least);
    put_number(evidence, "with", with);
    put_number(evidence, "without", without);
    return true;
}
