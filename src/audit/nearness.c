#include "audit/nearness.h"

#include <math.h>

#include "base/sort.h"
#include "encode/ruler.h"

enum { SAMPLED_PAIRS = 2048, SLAB_ROWS = 2048, PROBES = 96, NEIGHBOURS = 40, MOST_COMPARED = 256 };

double chance_of_equal_cells(const Feature *feature, Rows rows) {
    double equal = 0;
    for (size_t pair = 0; pair < SAMPLED_PAIRS; pair++) {
        size_t one = pair % rows.count, other = (one + 1 + pair / rows.count) % rows.count;
        equal += sort_key(feature->values[rows.index[one]]) == sort_key(feature->values[rows.index[other]]);
    }
    return fmax(equal, 0.5) / SAMPLED_PAIRS;
}

/* Columns that take about twenty values or more: those in which rows can be near without being equal. */
static size_t count_continuous(const Ruler *ruler, const Dataset *data, Rows rows, size_t *finest) {
    size_t count = 0;
    double least_chance = 1;
    for (size_t axis = 0; axis < ruler->count; axis++) {
        const Feature *feature = &data->features[ruler->features[axis]];
        double chance = feature->levels ? 1 : chance_of_equal_cells(feature, rows);
        count += chance < 0.05;
        if (chance < least_chance) {
            least_chance = chance;
            *finest = axis;
        }
    }
    return count;
}

/* Rows sorted along one axis. Near rows are near in that order, and a stretch of it is as dense as the table.
 */
typedef struct {
    const Ruler *ruler;
    size_t axis;
    uint32_t *positions;
    float *points;
    size_t count;
} Line;

/* Only the middle `most` rows are kept; a large table is cut down by value first, which needs no sorting. */
static bool line_up_rows(Line *line, const Dataset *data, Rows rows, size_t most, Arena *arena,
                         fl_error *error) {
    const double *values = data->features[line->ruler->features[line->axis]].values;
    uint64_t *keys = ARENA_NEW(arena, uint64_t, rows.count), low = 0, high = UINT64_MAX;
    line->positions = ARENA_NEW(arena, uint32_t, rows.count);
    if (arena->failed)
        return fail_memory(error);
    if (rows.count > 2 * most) {
        for (uint32_t at = 0; at < most; at++)
            keys[line->positions[at] = at] = sort_key(values[rows.index[at]]);
        if (!sort_by_key(keys, line->positions, most, error))
            return false;
        size_t reach = most * most / rows.count / 2 + 1;
        low = keys[most / 2 - reach];
        high = keys[most / 2 + reach];
    }
    line->count = 0;
    for (uint32_t at = 0; at < rows.count; at++) {
        keys[line->count] = sort_key(values[rows.index[at]]);
        line->positions[line->count] = at;
        line->count += keys[line->count] >= low && keys[line->count] <= high;
    }
    if (!sort_by_key(keys, line->positions, line->count, error))
        return false;
    line->count = MIN(line->count, 2 * most);
    line->points = ARENA_NEW(arena, float, line->count *RULER_AXES);
    for (size_t at = 0; line->points && at < line->count; at++)
        ruler_place(line->ruler, data, rows.index[line->positions[at]], line->points + at * RULER_AXES);
    return line->points || fail_memory(error);
}

/* The distances to a row's nearest others, ascending. */
static size_t nearest_distances(const Line *line, size_t probe, double *nearest) {
    size_t count = 0, most = MIN((size_t)NEIGHBOURS, line->count / 4);
    for (size_t other = 0; other < line->count; other++) {
        double squared = ruler_squared_distance(line->ruler, line->points + probe * RULER_AXES,
                                                line->points + other * RULER_AXES);
        if (other == probe || most == 0 || (count == most && squared >= nearest[most - 1]))
            continue;
        size_t at = count < most ? count++ : most - 1;
        for (; at > 0 && nearest[at - 1] > squared; at--)
            nearest[at] = nearest[at - 1];
        nearest[at] = squared;
    }
    for (size_t at = 0; at < count; at++)
        nearest[at] = sqrt(nearest[at]);
    return count;
}

/* A row in a huddle has a few neighbours, then empty space, then the rest. Among scattered points in d
 * dimensions the next neighbour is r times as far with a chance of r^-d, so the jump is set where that is 1
 * in 30. Returns the distance under which rows count as near, or 0 if too few rows are in huddles. */
static double huddle_radius(const Line *line, size_t dimensions) {
    const double jump = fmax(pow(30, 1 / (double)dimensions), 2), fewest_huddled = 0.15;
    double inner[PROBES], outer[PROBES];
    size_t probes = MIN((size_t)PROBES, line->count), huddled = 0;
    for (size_t probe = 0; probe < probes; probe++) {
        double nearest[NEIGHBOURS];
        size_t at = nearest_distances(line, (2 * probe + 1) * line->count / (2 * probes), nearest);
        while (at > 1 && nearest[at - 1] <= jump * nearest[at - 2])
            at--;
        if (at > 1 && nearest[at - 2] > 0) {
            inner[huddled] = nearest[at - 2];
            outer[huddled++] = nearest[at - 1];
        }
    }
    if ((double)huddled < fewest_huddled * (double)probes || huddled == 0)
        return 0;
    sort_doubles(inner, huddled);
    sort_doubles(outer, huddled);
    return fmin(sqrt(inner[huddled / 2] * outer[huddled / 2]), 3 * inner[huddled / 2]);
}

bool join_near_rows(const Dataset *data, Rows rows, void (*join)(void *, uint32_t, uint32_t), void *context,
                    bool *found, fl_error *error) {
    g_auto(Arena) arena = {0};
    Ruler ruler = ruler_learn(data, rows);
    Line line = {&ruler};
    size_t dimensions = count_continuous(&ruler, data, rows, &line.axis);
    if (dimensions < 2)
        return true;
    if (!line_up_rows(&line, data, rows, SLAB_ROWS, &arena, error))
        return false;
    double radius = huddle_radius(&line, dimensions);
    *found = radius > 0;
    if (*found && line.count < rows.count && !line_up_rows(&line, data, rows, rows.count, &arena, error))
        return false;
    for (size_t one = 0; *found && one < line.count; one++) {
        const float *point = line.points + one * RULER_AXES;
        for (size_t ahead = 1; ahead <= MOST_COMPARED && one + ahead < line.count &&
                               point[ahead * RULER_AXES + line.axis] - point[line.axis] < radius;
             ahead++)
            if (ruler_squared_distance(&ruler, point, point + ahead * RULER_AXES) < radius * radius)
                join(context, line.positions[one], line.positions[one + ahead]);
    }
    return true;
}
