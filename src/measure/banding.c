#include "measure/banding.h"

#include <math.h>

#include "base/sort.h"
#include "base/text.h"

enum { SAMPLED_ROWS = 1024 };

/* Models most often go wrong at the ends of a range, so the outer bands are the narrow ones. */
static const double EDGE_SHARES[] = {0.1, 0.3, 0.5, 0.7, 0.9};

static void band_levels(Banding *banding, const double *sorted, size_t count) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && sorted[end] == sorted[first])
            end++;
        if ((end - first) * (MOST_BANDS - 1) >= count)
            banding->edges[banding->count++] = sorted[first];
    }
}

/* An edge is the shortest number between two neighbouring values, so that what is printed is what was used.
 */
static void band_numbers(Banding *banding, const double *sorted, size_t count) {
    banding->edges[banding->count++] = -INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(EDGE_SHARES); i++) {
        size_t at = MAX((size_t)(EDGE_SHARES[i] * (double)count), 1);
        while (at < count && sorted[at] == sorted[at - 1])
            at++;
        if (at >= count)
            break;
        double edge = sorted[at], slack = sorted[MIN(at + count / 50, count - 1)];
        for (int digits = 6; digits > 0; digits--) {
            double rounded = round_to_digits(sorted[at], digits);
            edge = rounded > sorted[at - 1 - MIN(at - 1, count / 50)] && rounded <= slack ? rounded : edge;
        }
        if (edge > banding->edges[banding->count - 1])
            banding->edges[banding->count++] = edge;
    }
}

void banding_make(Banding *banding, const Feature *feature, Rows rows) {
    double sorted[SAMPLED_ROWS];
    size_t count = 0, sampled = MIN(rows.count, (size_t)SAMPLED_ROWS);
    for (size_t i = 0; i < sampled; i++) {
        sorted[count] = feature->values[rows.index[i * rows.count / sampled]];
        count += isnan(sorted[count]) ? 0 : 1;
    }
    sort_doubles(sorted, count);
    *banding = (Banding){.feature = feature};
    (feature->levels ? band_levels : band_numbers)(banding, sorted, count);
    banding->count++;
}

size_t banding_find(const Banding *banding, uint32_t row) {
    double value = banding->feature->values[row];
    if (isnan(value))
        return banding->count - 1;
    size_t reached = 0;
    for (size_t band = 0; band + 1 < banding->count; band++)
        reached += value >= banding->edges[band];
    return reached == 0 || (banding->feature->levels && value != banding->edges[reached - 1]) ? NO_BAND
                                                                                              : reached - 1;
}

static NumberText edge_text(const Banding *banding, size_t band) {
    if (!banding->feature->is_date)
        return exact_text(banding->edges[band]);
    NumberText text = {{0}};
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc((gint64)(banding->edges[band] * 86400));
    g_autofree char *day = moment ? g_date_time_format(moment, "%F") : g_strdup("?");
    g_strlcpy(text.text, day, sizeof text.text);
    return text;
}

const char *banding_describe(const Banding *banding, size_t band, Arena *arena) {
    const Feature *feature = banding->feature;
    if (band + 1 == banding->count)
        return arena_printf(arena, "%s is missing", feature->name);
    if (feature->levels)
        return arena_printf(arena, "%s is %s", feature->name, feature->levels[(size_t)banding->edges[band]]);
    if (banding->count == 2)
        return arena_printf(arena, "%s is given", feature->name);
    if (band == 0)
        return arena_printf(arena, "%s < %s", feature->name, edge_text(banding, 1).text);
    if (band + 2 == banding->count)
        return arena_printf(arena, "%s >= %s", feature->name, edge_text(banding, band).text);
    return arena_printf(arena, "%s <= %s < %s", edge_text(banding, band).text, feature->name,
                        edge_text(banding, band + 1).text);
}
