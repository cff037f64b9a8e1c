#include "run/document_evidence.h"

#include <math.h>

#include "diagnose/columns.h"
#include "measure/slices.h"
#include "measure/subsets.h"

void put_interval(Json *parent, const Scale *scale, Interval losses) {
    put_pair(parent, "interval", validation_score(scale, losses.low), validation_score(scale, losses.high));
}

/* With two classes, the one output is about the second. */
static void put_class_of_output(Json *parent, const Scale *scale, size_t output) {
    const Source *target = &scale->sample->schema.target;
    if (target->level_count > 0)
        put_string(parent, "class", target->levels[target->level_count == 2 ? 1 : output]);
}

static Json *put_term(Json *list, const Scale *scale, const Coefficients *coefficients, size_t at) {
    Json *entry = put_object(list, NULL);
    put_string(entry, "term", coefficients->terms[at % coefficients->count]);
    put_class_of_output(entry, scale, at / coefficients->count);
    return entry;
}

void put_coefficients(Json *parent, const Scale *scale, const Score *score) {
    const Coefficients *coefficients = &score->coefficients;
    if (coefficients->count == 0)
        return;
    Json *list = put_array(parent, "coefficients");
    for (size_t at = 0; at < coefficients->count * dataset_outputs(scale->study->lab.data); at++)
        put_number(put_term(list, scale, coefficients, at), "value", coefficients->values[at]);
    if (scale->study->lab.data->classes)
        return;
    const Wall *wall = &scale->study->wall;
    Json *fit = put_object(parent, "final_fit");
    put_count(fit, "rows", wall->rows);
    put_number(fit, "squared_error", score->final_squared_sum);
    put_number(fit, "r2", 1 - score->final_squared_sum / wall->weight / scale->train_variance);
    put_number(fit, "above_wall", fmax(score->final_squared_sum - wall->squared_sum, 0));
}

static void put_curve(Json *parent, const Scale *scale, const Growth *growth) {
    Json *list = put_array(parent, "learning_curve");
    for (const Level *level = growth->levels; level < growth->levels + LEVEL_COUNT; level++) {
        Json *point = put_object(list, NULL);
        put_count(point, "rows", (size_t)lround(level->rows));
        if (level->lacks_class || !isfinite(level->validation)) {
            put_string(point, "skipped",
                       level->lacks_class ? "a class is too rare to be in every subset of this size"
                                          : "this many rows cannot settle the model");
        } else {
            put_number(point, "train", train_score(scale, level->train));
            put_number(point, "validation", validation_score(scale, level->validation));
        }
        put_number(point, "squared_error", level->squared);
        put_number(point, "disagreement", level->disagreement);
    }
}

static void put_columns(Json *parent, const Scale *scale, const Score *score) {
    enum { MOST_LISTED = 100 };
    const Dataset *data = scale->study->lab.data;
    g_auto(Arena) arena = {0};
    const uint32_t *order = columns_by_importance(score->importance, data->feature_count, &arena);
    Json *list = put_array(parent, "columns");
    for (size_t at = 0, listed = 0; order && at < data->feature_count && listed < MOST_LISTED; at++) {
        ColumnRole role = column_role(scale->study, score, order[at]);
        if (role == ROLE_IDLE && data->feature_count > MOST_LISTED)
            continue;
        Json *column = put_object(list, NULL);
        put_string(column, "name", data->features[order[at]].name);
        put_string(column, "role", column_role_name(role));
        put_number(column, "validation",
                   validation_score(
                       scale, fmax(score->validation + score->importance->held_out[order[at]].value, 0)));
        put_number(column, "train",
                   train_score(scale, fmax(score->train + score->importance->seen[order[at]].value, 0)));
        listed++;
    }
}

static void put_slices(Json *parent, const Scale *scale, const Slices *slices) {
    const char *const *classes = scale->sample->schema.target.levels;
    put_count(parent, "slices_examined", slices->examined);
    Json *list = put_array(parent, "slices");
    for (const Slice *slice = slices->found; slice < slices->found + slices->count; slice++) {
        Json *entry = put_object(list, NULL);
        put_string(entry, "column", slice->column);
        put_string(entry, "where", slice->where);
        put_count(entry, "rows", slice->rows);
        if (classes)
            put_string(entry, "class", classes[slice->class_id]);
        if (classes && slice->mix_up)
            put_string(entry, "taken_for", classes[slice->taken_for]);
        put_number(entry, slice->mix_up ? "share" : "predicted", slice->predicted);
        put_number(entry,
                   !slice->mix_up ? "actual"
                   : slice->where ? "share_elsewhere"
                                  : "reverse_share",
                   slice->actual);
    }
}

static void put_moments(Json *entry, const Moments *moments, size_t at) {
    put_number(entry, "mean", moments->mean[at]);
    put_number(entry, "sd", moments->deviation[at]);
}

static void put_subsets(Json *parent, const Scale *scale, const Score *score) {
    const Subsets *subsets = score->subsets;
    const Dataset *data = scale->study->lab.data;
    Json *entry = put_object(parent, "subsets");
    put_count(entry, "rows", subsets->rows);
    put_count(entry, "tried", subsets->tried);
    put_count(entry, "solved", subsets->solved);
    put_flag(entry, "all", subsets->all);
    if (subsets->solved == 0)
        return;
    Json *terms = put_array(entry, "coefficients"), *curve = put_array(entry, "curve");
    for (size_t at = 0; at < subsets->coefficients.count; at++)
        put_moments(put_term(terms, scale, &score->coefficients, at), &subsets->coefficients, at);
    double variance = 0;
    for (size_t at = 0; at < subsets->curve.count; at++) {
        Json *point = put_object(curve, NULL);
        uint32_t row = subsets->probe.index[at % subsets->probe.count];
        put_count(point, "line", scale->sample->open_lines[row]);
        if (data->feature_count == 1 && !data->features[0].levels)
            put_number(point, "input", data->features[0].values[row]);
        put_class_of_output(point, scale, at / subsets->probe.count);
        put_moments(point, &subsets->curve, at);
        variance += pow(subsets->curve.deviation[at], 2) / (double)subsets->curve.count;
    }
    put_number(entry, "prediction_sd", sqrt(variance));
}

void put_evidence(Json *parent, const Scale *scale, const Score *score) {
    if (score->growth)
        put_curve(parent, scale, score->growth);
    if (score->importance)
        put_columns(parent, scale, score);
    if (score->slices)
        put_slices(parent, scale, score->slices);
    if (score->subsets)
        put_subsets(parent, scale, score);
}
