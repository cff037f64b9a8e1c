#include "diagnose/columns.h"

#include <math.h>

#include "base/sort.h"

static const double FALSE_ALARMS = 0.05;
static const double SMALLEST_RISE = 0.005; /* of the validation loss */

static bool clear_rise(const Study *study, const Score *score, Estimate rise) {
    return rise.value > fmax(SMALLEST_RISE * score->validation, study->standard.negligible) &&
           estimate_chance(rise) * (double)study->lab.data->feature_count < FALSE_ALARMS;
}

/* A column feeds overfitting when the model leans on it for the rows it has seen, and new rows gain nothing.
 * Where the model is about as good as any, such leaning does no harm worth naming. */
ColumnRole column_role(const Study *study, const Score *score, size_t feature) {
    Estimate held_out = score->importance->held_out[feature], seen = score->importance->seen[feature];
    if (clear_rise(study, score, held_out))
        return ROLE_MATTERS;
    const Score *pick = study->choice.pick;
    bool helps_pick = pick->importance && pick->importance->held_out[feature].value >
                                              2 * pick->importance->held_out[feature].error;
    bool idle_on_new_rows = !helps_pick && held_out.value < fmin(2 * held_out.error, seen.value / 3);
    return idle_on_new_rows && clear_rise(study, score, seen) &&
                   study_rung_verdict(study, score) == VERDICT_OVERFIT
               ? ROLE_FEEDS_OVERFITTING
               : ROLE_IDLE;
}

const char *column_role_name(ColumnRole role) {
    return role == ROLE_MATTERS             ? "matters"
           : role == ROLE_FEEDS_OVERFITTING ? "feeds-overfitting"
                                            : "unclear";
}

const uint32_t *columns_by_importance(const Importance *importance, size_t features, Arena *arena) {
    uint64_t *keys = ARENA_NEW(arena, uint64_t, features);
    uint32_t *order = ARENA_NEW(arena, uint32_t, features);
    fl_error error;
    for (uint32_t feature = 0; !arena->failed && feature < features; feature++) {
        keys[feature] = sort_key(-importance->held_out[feature].value);
        order[feature] = feature;
    }
    return !arena->failed && sort_by_key(keys, order, features, &error) ? order : NULL;
}
