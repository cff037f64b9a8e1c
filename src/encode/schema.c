#include "encode/schema.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* Each unknown value is held against every level in turn, so other spellings are sought only among this many.
 */
enum { MOST_FOLDED_LEVELS = 1000 };

static int compare_level(const void *name, const void *level) {
    return strcmp(name, *(const char *const *)level);
}

static size_t find_level(const Source *source, const char *name, bool any_spelling) {
    if (source->level_count == 0)
        return 0;
    const char *const *found =
        bsearch(name, source->levels, source->level_count, sizeof *found, compare_level);
    if (found || !any_spelling)
        return found ? (size_t)(found - source->levels) : source->level_count;
    g_autofree char *folded = table_fold(name);
    for (size_t level = 0; level < source->level_count; level++) {
        g_autofree char *other = table_fold(source->levels[level]);
        if (strcmp(folded, other) == 0)
            return level;
    }
    return source->level_count;
}

size_t source_level(const Source *source, const char *name) {
    return find_level(source, name, source->level_count <= MOST_FOLDED_LEVELS);
}

void schema_remove(Schema *schema, const char *column) {
    size_t kept = 0;
    for (size_t feature = 0; feature < schema->feature_count; feature++)
        if (strcmp(schema->features[feature].column, column) != 0)
            schema->features[kept++] = schema->features[feature];
    schema->feature_count = kept;
}

/* The schema's number for each of the column's levels. */
static double *level_codes(const Source *source, const Column *column, Arena *arena) {
    double *codes = ARENA_NEW(arena, double, column->level_count);
    for (size_t level = 0; codes && level < column->level_count; level++)
        codes[level] =
            (double)find_level(source, column->levels[level],
                               MAX(source->level_count, column->level_count) <= MOST_FOLDED_LEVELS);
    return codes;
}

double *schema_target(const Schema *schema, const Table *table, Arena *arena, fl_error *error) {
    const Source *source = &schema->target;
    const Column *column = table_require(table, source->column, error);
    if (!column)
        return NULL;
    g_auto(Arena) scratch = {0};
    double *target = arena_copy(arena, column->values, table->rows, sizeof *target);
    const double *codes = level_codes(source, column, &scratch);
    if (!target || !codes) {
        fail_memory(error);
        return NULL;
    }
    double known_value = NAN, known_class = NAN; /* spares printing each of a run of equal numbers */
    for (size_t row = 0; source->level_count && row < table->rows; row++) {
        if (isnan(target[row]))
            continue;
        if (target[row] != known_value) {
            known_value = target[row];
            known_class = column->levels ? codes[(size_t)known_value]
                                         : (double)source_level(source, exact_text(known_value).text);
        }
        target[row] = known_class;
    }
    return target;
}

const char *date_part_name(DatePart part) {
    static const char *const names[PART_COUNT] = {"whole", "hour", "weekday", "month"};
    return names[part];
}

double date_part(double days, DatePart part) {
    enum { JULIAN_1970 = 719163 };
    if (isnan(days))
        return NAN;
    if (part == PART_HOUR)
        return round((days - floor(days)) * 86400) / 3600;
    GDate date = {0};
    g_date_set_julian(&date, (guint32)MAX(floor(days) + JULIAN_1970, 1));
    return part == PART_WEEKDAY ? (double)g_date_get_weekday(&date) : (double)g_date_get_month(&date);
}

typedef struct {
    const Schema *schema;
    const Segment *segments;
    size_t segment_count, rows;
    double *values; /* [feature][row] */
} Gathering;

static bool gather_column(const Source *source, const Segment *segment, double *out, fl_error *error) {
    const Column *column = table_require(segment->table, source->column, error);
    if (!column)
        return false;
    Rows rows = segment->rows;
    for (size_t at = 0; at < rows.count; at++)
        out[at] = column->values[rows.index[at]];
    if (!column->levels && source->part == PART_WHOLE)
        return true;
    g_auto(Arena) scratch = {0};
    const double *codes = level_codes(source, column, &scratch);
    for (size_t at = 0; codes && at < rows.count; at++)
        if (!isnan(out[at]))
            out[at] = column->levels ? codes[(size_t)out[at]] : date_part(out[at], source->part);
    return codes || fail_memory(error);
}

static bool gather_feature(void *context, size_t feature, Worker *worker G_GNUC_UNUSED, fl_error *error) {
    const Gathering *gathering = context;
    double *out = gathering->values + feature * gathering->rows;
    for (size_t i = 0; i < gathering->segment_count; i++) {
        if (!gather_column(&gathering->schema->features[feature], &gathering->segments[i], out, error))
            return false;
        out += gathering->segments[i].rows.count;
    }
    return true;
}

static Feature describe_feature(const Source *source, const double *values, Arena *arena) {
    Feature feature = {.name = source->column, .values = values};
    feature.is_date = source->type == COLUMN_DATE && source->part == PART_WHOLE;
    if (source->part != PART_WHOLE)
        feature.name = arena_printf(arena, "%s(%s)", date_part_name(source->part), source->column);
    if (source->type == COLUMN_CATEGORY || source->type == COLUMN_TEXT) {
        const char **levels = ARENA_NEW(arena, const char *, source->level_count + 1);
        for (size_t level = 0; levels && level <= source->level_count; level++)
            levels[level] = level < source->level_count ? source->levels[level] : "(new)";
        feature.levels = levels;
        feature.level_count = source->level_count + 1;
    }
    return feature;
}

static bool gather_outcomes(const Gathering *gathering, Arena *arena, Dataset *data, fl_error *error) {
    Source weight = {.column = gathering->schema->weight};
    double *target = ARENA_NEW(arena, double, data->rows);
    double *weights = weight.column ? ARENA_NEW(arena, double, data->rows) : NULL;
    if (arena->failed)
        return fail_memory(error);
    for (size_t i = 0, first = 0; i < gathering->segment_count;
         first += gathering->segments[i++].rows.count) {
        const Segment *segment = &gathering->segments[i];
        for (size_t at = 0; at < segment->rows.count; at++)
            target[first + at] = segment->target[segment->rows.index[at]];
        if (weights && !gather_column(&weight, segment, weights + first, error))
            return false;
    }
    data->target = target;
    data->weights = weights;
    return true;
}

bool schema_dataset(const Schema *schema, const Segment *segments, size_t segment_count, const Crew *crew,
                    Arena *arena, Dataset *data, fl_error *error) {
    size_t rows = 0;
    for (size_t i = 0; i < segment_count; i++)
        rows += segments[i].rows.count;
    Gathering gathering = {schema, segments, segment_count, rows,
                           ARENA_NEW(arena, double, rows * schema->feature_count)};
    Feature *features = ARENA_NEW(arena, Feature, schema->feature_count);
    for (size_t i = 0; !arena->failed && i < schema->feature_count; i++)
        features[i] = describe_feature(&schema->features[i], gathering.values + i * rows, arena);
    if (arena->failed)
        return fail_memory(error);
    *data = (Dataset){.rows = rows,
                      .features = features,
                      .feature_count = schema->feature_count,
                      .classes = schema->target.level_count};
    if (rows == 0)
        return true;
    return parallel_for(crew, schema->feature_count, gather_feature, &gathering, error) &&
           (!segments[0].target || gather_outcomes(&gathering, arena, data, error));
}

ColumnHint *schema_hints(const Schema *schema, size_t spare, size_t *count, Arena *arena) {
    ColumnHint *hints = ARENA_NEW(arena, ColumnHint, schema->feature_count + spare);
    *count = 0;
    for (const Source *source = schema->features; hints && source < schema->features + schema->feature_count;
         source++)
        if (source->part == PART_WHOLE)
            hints[(*count)++] = (ColumnHint){source->column, source->type, source->spelling, true};
    return hints;
}
