#include "run/familiar.h"

#include <math.h>

#include "base/record.h"
#include "base/sort.h"

enum { MOST_LANDMARKS = 256, MOST_PROBES = 1024, FEWEST_ROWS = 30, MOST_NAMED = 3 };

/* New rows from the same source pass the old extremes now and then, but seldom by this much. The
 * extremes of a few rows are further in, so they get more room. */
static const double RANGE_MARGIN = 0.1, FEW_ROWS_MARGIN = 2, DISTANCE_MARGIN = 1.5;

static size_t count_levels(const Dataset *data) {
    size_t levels = 0;
    for (size_t feature = 0; feature < data->feature_count; feature++)
        levels += data->features[feature].level_count;
    return levels;
}

static void learn_columns(const Dataset *data, Rows rows, double *ranges, uint8_t *seen) {
    for (const Feature *feature = data->features; feature < data->features + data->feature_count;
         seen += feature++->level_count, ranges += 2) {
        double least = INFINITY, most = -INFINITY;
        for (size_t at = 0; at < rows.count; at++) {
            double value = feature->values[rows.index[at]];
            least = value < least ? value : least;
            most = value > most ? value : most;
            if (feature->levels && !isnan(value))
                seen[(size_t)value] = 1;
        }
        double margin = RANGE_MARGIN + FEW_ROWS_MARGIN / sqrt((double)rows.count);
        margin = feature->levels ? NAN : margin * most - margin * least;
        ranges[0] = least - margin;
        ranges[1] = most + margin;
    }
}

/* To the nearest landmark but one given; it stops at any that is within `near_enough`. */
static double distance_to_landmarks(const Familiar *familiar, const float *point, size_t skipped,
                                    double near_enough) {
    double least = INFINITY;
    for (size_t landmark = 0; landmark < familiar->landmark_count && least > near_enough; landmark++)
        if (landmark != skipped)
            least = fmin(least, ruler_squared_distance(&familiar->ruler, point,
                                                       familiar->landmarks + landmark * RULER_AXES));
    return least;
}

/* Far is well past the furthest that the fitting rows themselves lie from the landmarks, bar a few strays. */
static void learn_landmarks(Familiar *familiar, const Dataset *data, Rows rows, Arena *arena) {
    Rows probes = rows_thinned(rows, MOST_PROBES, arena);
    size_t step = (probes.count + MOST_LANDMARKS - 1) / MOST_LANDMARKS;
    familiar->landmarks = ARENA_NEW(arena, float, (size_t)MOST_LANDMARKS *RULER_AXES);
    double distances[MOST_PROBES];
    if (arena->failed || rows.count < FEWEST_ROWS)
        return;
    for (size_t at = 0; at < probes.count; at += step)
        ruler_place(&familiar->ruler, data, probes.index[at],
                    familiar->landmarks + familiar->landmark_count++ * RULER_AXES);
    for (size_t at = 0; at < probes.count; at++) {
        float point[RULER_AXES];
        ruler_place(&familiar->ruler, data, probes.index[at], point);
        distances[at] = distance_to_landmarks(familiar, point, at % step ? SIZE_MAX : at / step, -1);
    }
    sort_doubles(distances, probes.count);
    /* With few possible inputs every row sits on a landmark, and one step from them is not far. */
    familiar->far =
        DISTANCE_MARGIN * DISTANCE_MARGIN * fmax(distances[probes.count - 1 - probes.count / 200], 0.25);
}

GVariant *familiar_learn(const Dataset *data, Rows rows) {
    g_auto(Arena) arena = {0};
    Familiar familiar = {.ranges = ARENA_NEW(&arena, double, 2 * data->feature_count),
                         .ruler = ruler_learn(data, rows),
                         .far = INFINITY};
    uint8_t *seen = ARENA_ZEROED(&arena, uint8_t, count_levels(data));
    learn_landmarks(&familiar, data, rows, &arena);
    if (arena.failed)
        return NULL;
    learn_columns(data, rows, familiar.ranges, seen);
    GVariantDict record;
    g_variant_dict_init(&record, NULL);
    record_put(&record, "ranges", RECORD_DOUBLES, familiar.ranges, 2 * data->feature_count);
    record_put(&record, "seen", RECORD_BYTES, seen, count_levels(data));
    record_put(&record, "axes", RECORD_UINT32S, familiar.ruler.features, familiar.ruler.count);
    record_put(&record, "means", RECORD_DOUBLES, familiar.ruler.means, familiar.ruler.count);
    record_put(&record, "deviations", RECORD_DOUBLES, familiar.ruler.deviations, familiar.ruler.count);
    record_put(&record, "landmarks", RECORD_BYTES, familiar.landmarks,
               familiar.landmark_count * RULER_AXES * sizeof(float));
    record_put(&record, "far", RECORD_DOUBLES, &familiar.far, 1);
    return g_variant_ref_sink(g_variant_dict_end(&record));
}

static bool load_ruler(Ruler *ruler, GVariant *record, const Dataset *data, Arena *arena) {
    size_t count = ruler->count = record_count(record, "axes", RECORD_UINT32S);
    const uint32_t *axes = record_get(record, "axes", RECORD_UINT32S, count, arena);
    const double *means = record_get(record, "means", RECORD_DOUBLES, count, arena);
    const double *deviations = record_get(record, "deviations", RECORD_DOUBLES, count, arena);
    bool valid = axes && means && deviations && count <= RULER_AXES;
    for (size_t axis = 0; valid && axis < count; axis++) {
        valid = (ruler->features[axis] = axes[axis]) < data->feature_count;
        ruler->means[axis] = means[axis];
        ruler->deviations[axis] = deviations[axis];
    }
    ruler_finish(ruler);
    return valid;
}

bool familiar_load(Familiar *familiar, GVariant *record, const Dataset *data, Arena *arena) {
    size_t landmark_size = RULER_AXES * sizeof(float),
           landmarks = record_count(record, "landmarks", RECORD_BYTES) / landmark_size;
    uint8_t *seen = record_get(record, "seen", RECORD_BYTES, count_levels(data), arena);
    const double *far = record_get(record, "far", RECORD_DOUBLES, 1, arena);
    *familiar = (Familiar){
        .ranges = record_get(record, "ranges", RECORD_DOUBLES, 2 * data->feature_count, arena),
        .seen = ARENA_NEW(arena, uint8_t *, data->feature_count),
        .landmarks = record_get(record, "landmarks", RECORD_BYTES, landmarks * landmark_size, arena),
        .landmark_count = landmarks};
    if (!seen || !far || !familiar->ranges || !familiar->seen || !familiar->landmarks)
        return false;
    familiar->far = *far;
    for (size_t feature = 0; feature < data->feature_count; seen += data->features[feature++].level_count)
        familiar->seen[feature] = data->features[feature].levels ? seen : NULL;
    return load_ruler(&familiar->ruler, record, data, arena);
}

void familiar_describe(const Familiar *familiar, const Dataset *data, uint32_t row, GString *out) {
    size_t reasons = 0;
    for (size_t feature = 0; feature < data->feature_count && reasons <= MOST_NAMED; feature++) {
        const double *range = familiar->ranges + 2 * feature;
        double value = data->features[feature].values[row];
        const uint8_t *seen = familiar->seen[feature];
        if (isnan(value) || (seen ? seen[(size_t)value] : !(value < range[0] || value > range[1])))
            continue;
        g_string_append(out, reasons++ ? "; " : "");
        if (reasons > MOST_NAMED)
            g_string_append(out, "and more");
        else
            g_string_append_printf(out, "%s: %s", seen ? "new category" : "out of range",
                                   data->features[feature].name);
    }
    float point[RULER_AXES];
    ruler_place(&familiar->ruler, data, row, point);
    if (reasons == 0 && distance_to_landmarks(familiar, point, SIZE_MAX, familiar->far) > familiar->far)
        g_string_append(out, "far from all rows");
}
