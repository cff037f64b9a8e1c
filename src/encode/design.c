/* Using a design: encoding rows, naming columns, saving and loading. */
#include "encode/design.h"

#include <math.h>
#include <string.h>

#include "base/record.h"
#include "base/vector.h"

G_STATIC_ASSERT(DESIGN_MOST_LEVELS + 2 <= UINT8_MAX);

static bool find_positions(DesignGroup *group, const DesignColumn *columns, Arena *arena) {
    uint8_t *positions = ARENA_NEW(arena, uint8_t, group->level_count + 2);
    if (!positions)
        return false;
    size_t other = 0;
    while (other < group->count && columns[other].level != DESIGN_OTHER)
        other++;
    memset(positions, (int)other, group->level_count + 1);
    positions[group->level_count + 1] = (uint8_t)group->count;
    for (size_t i = 0; i < group->count; i++)
        if (i != other)
            positions[columns[i].level == DESIGN_MISSING ? group->level_count + 1 : columns[i].level] =
                (uint8_t)i;
    group->positions = positions;
    return true;
}

bool design_group(Design *design, const Dataset *data, Arena *arena) {
    DesignGroup *groups = ARENA_NEW(arena, DesignGroup, design->width - design->numbers);
    if (!groups)
        return false;
    design->groups = groups;
    design->group_count = 0;
    for (size_t first = design->numbers, end = first; first < design->width; first = end) {
        size_t feature = design->columns[first].feature;
        while (end < design->width && design->columns[end].feature == feature)
            end++;
        DesignGroup *group = &groups[design->group_count++];
        *group = (DesignGroup){feature, first, end - first, data->features[feature].level_count, NULL};
        if (!find_positions(group, design->columns + first, arena))
            return false;
    }
    return true;
}

/* Halving first keeps the difference of two huge numbers finite. */
VECTORISED static void standardise(double *values, size_t count, double centre, double scale) {
    for (size_t i = 0; i < count; i++) {
        double value = (values[i] * 0.5 - centre * 0.5) * scale * 2;
        value = value == value ? value : 0;
        value = value < DESIGN_FARTHEST ? value : DESIGN_FARTHEST;
        values[i] = value > -DESIGN_FARTHEST ? value : -DESIGN_FARTHEST;
    }
}

void design_encode_number(const DesignColumn *column, const Dataset *data, Rows rows, double *out) {
    const double *values = data->features[column->feature].values;
    for (size_t i = 0; i < rows.count; i++)
        out[i] = values[rows.index[i]];
    standardise(out, rows.count, column->centre, column->scale);
}

static void encode_group(const DesignGroup *group, const DesignColumn *columns, const Feature *feature,
                         Rows rows, double *out) {
    for (size_t column = 0; column < group->count; column++)
        for (size_t i = 0; i < rows.count; i++)
            out[column * rows.count + i] = -columns[column].centre * columns[column].scale;
    for (size_t i = 0; i < rows.count; i++) {
        size_t position = design_position(group, feature->values[rows.index[i]]);
        if (position < group->count)
            out[position * rows.count + i] += columns[position].scale;
        else if (feature->levels)
            for (size_t column = 0; column < group->count; column++)
                out[column * rows.count + i] = 0;
    }
}

void design_encode(const Design *design, const Dataset *data, Rows rows, double *out) {
    for (size_t column = 0; column < design->numbers; column++)
        design_encode_number(&design->columns[column], data, rows, out + column * rows.count);
    for (const DesignGroup *group = design->groups; group < design->groups + design->group_count; group++)
        encode_group(group, design->columns + group->first, &data->features[group->feature], rows,
                     out + group->first * rows.count);
}

const char *design_column_name(const Design *design, size_t column, const Dataset *data, Arena *arena) {
    const Feature *feature = &data->features[design->columns[column].feature];
    uint32_t level = design->columns[column].level;
    if (level == DESIGN_NUMBER)
        return arena_printf(arena, "%s", feature->name);
    if (level == DESIGN_MISSING || level == DESIGN_OTHER)
        return arena_printf(arena, "%s=(%s)", feature->name, level == DESIGN_MISSING ? "missing" : "other");
    return arena_printf(arena, "%s=%s", feature->name, feature->levels[level]);
}

/* Columns are stored as they lie in memory: two 32-bit integers and two doubles, with no padding. */
G_STATIC_ASSERT(sizeof(DesignColumn) == 24);

void design_save(const Design *design, GVariantDict *record) {
    record_put(record, "design", RECORD_BYTES, design->columns, design->width * sizeof(DesignColumn));
}

static bool column_suits(const DesignColumn *column, const Dataset *data) {
    if (column->feature >= data->feature_count || !isfinite(column->centre) || !isfinite(column->scale) ||
        column->scale <= 0)
        return false;
    const Feature *feature = &data->features[column->feature];
    if (column->level == DESIGN_NUMBER)
        return !feature->levels;
    if (column->centre < 0 || column->centre > 1 || column->scale > DESIGN_FARTHEST)
        return false;
    return column->level == DESIGN_MISSING ||
           (feature->levels && (column->level == DESIGN_OTHER || column->level < feature->level_count));
}

/* Counts the numbers, and checks what `design_group` relies on. */
static bool check_columns(Design *design, const Dataset *data) {
    for (size_t i = 0, run = 0, others = 0; i < design->width; i++) {
        const DesignColumn *column = &design->columns[i];
        bool continues = i > design->numbers && column[-1].feature == column->feature;
        run = continues ? run + 1 : 1;
        others = (continues ? others : 0) + (column->level == DESIGN_OTHER);
        if (!column_suits(column, data) || run > DESIGN_MOST_LEVELS + 2 || others > 1)
            return false;
        if (column->level == DESIGN_NUMBER && design->numbers++ != i)
            return false;
    }
    return true;
}

bool design_load(GVariant *record, const Dataset *data, Arena *arena, Design *design) {
    *design = (Design){.width = record_count(record, "design", RECORD_BYTES) / sizeof(DesignColumn)};
    design->columns = record_get(record, "design", RECORD_BYTES, design->width * sizeof(DesignColumn), arena);
    return design->columns && check_columns(design, data) && design_group(design, data, arena);
}
