#include "run/append.h"

#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "base/sort.h"
#include "run/posteriors.h"

/* Some rows, with the schema that their levels are numbered by. */
typedef struct {
    const Schema *schema;
    const Dataset *data;
    Rows rows;
} Part;

/* The table's features come in its own order, and without the parts of dates that it is too short for. */
static size_t whole_column(const Schema *schema, const char *column) {
    g_autofree char *wanted = table_fold(column);
    size_t found = 0;
    for (size_t feature = 0; feature < schema->feature_count; feature++) {
        if (schema->features[feature].part != PART_WHOLE)
            continue;
        if (strcmp(schema->features[feature].column, column) == 0)
            return feature;
        g_autofree char *name = table_fold(schema->features[feature].column);
        found = strcmp(name, wanted) == 0 ? feature : found;
    }
    return found;
}

static bool read_rows(Sample *sample, const Schema *schema, const char *path, ReadOptions read, Crew crew,
                      Findings *findings, fl_error *error) {
    g_auto(Arena) arena = {0};
    ColumnHint *hints = schema_hints(schema, 2, &read.hint_count, &arena);
    const char **features = ARENA_ZEROED(&arena, const char *, schema->feature_count + 1);
    if (arena.failed)
        return fail_memory(error);
    for (size_t hint = 0; hint < read.hint_count; hint++)
        features[hint] = hints[hint].name;
    hints[read.hint_count++] =
        (ColumnHint){schema->target.column, COLUMN_NUMBER, schema->target.spelling, true};
    if (schema->weight)
        hints[read.hint_count++] = (ColumnHint){schema->weight, COLUMN_NUMBER, .required = true};
    read.hints = hints;
    read.hash = true;
    SampleRequest request = {
        .paths = {path},
        .read = read,
        .selection = {schema->target.column, schema->weight, .features = features, .task = TASK_REGRESSION},
        .split = {.kind = SPLIT_NONE, .repeats = 1}};
    return sample_make(sample, &request, crew, findings, error);
}

static void add_levels(Source *source, const Source *other, Arena *arena) {
    const char **levels = ARENA_NEW(arena, const char *, source->level_count + other->level_count);
    if (!levels || other->level_count == 0)
        return;
    size_t count = 0;
    for (; count < source->level_count; count++)
        levels[count] = source->levels[count];
    for (size_t level = 0; level < other->level_count; level++)
        if (source_level(source, other->levels[level]) == source->level_count)
            levels[count++] = other->levels[level];
    sort_names(levels, count);
    source->levels = levels;
    source->level_count = count;
}

static Schema widened(Schema schema, const Schema *other, Arena *arena) {
    schema.features = arena_copy(arena, schema.features, schema.feature_count, sizeof(Source));
    for (size_t feature = 0; schema.features && feature < schema.feature_count; feature++)
        add_levels(&schema.features[feature],
                   &other->features[whole_column(other, schema.features[feature].column)], arena);
    return schema;
}

static void copy_feature(const Source *source, const Part *part, double *out) {
    size_t feature = whole_column(part->schema, source->column);
    const Source *own = &part->schema->features[feature];
    for (size_t at = 0; at < part->rows.count; at++) {
        double cell = part->data->features[feature].values[part->rows.index[at]];
        if (source->part != PART_WHOLE)
            cell = date_part(cell, source->part);
        else if (cell >= 0 && cell < (double)own->level_count)
            cell = (double)source_level(source, own->levels[(size_t)cell]);
        out[at] = cell;
    }
}

/* The parts' rows, one after another, numbered by `schema`. */
static bool join(const Schema *schema, const Part *parts, size_t part_count, Arena *arena, Dataset *data,
                 fl_error *error) {
    if (!schema_dataset(schema, NULL, 0, NULL, arena, data, error))
        return false;
    for (size_t part = 0; part < part_count; part++)
        data->rows += parts[part].rows.count;
    Feature *features = arena_copy(arena, data->features, data->feature_count, sizeof *features);
    Matrix cells = matrix_new(arena, data->rows, data->feature_count + 2);
    if (arena->failed)
        return fail_memory(error);
    double *target = matrix_column(cells, data->feature_count), *weights = target + data->rows;
    for (size_t part = 0, first = 0; part < part_count; first += parts[part++].rows.count) {
        for (size_t feature = 0; feature < data->feature_count; feature++) {
            features[feature].values = matrix_column(cells, feature);
            copy_feature(&schema->features[feature], &parts[part], matrix_column(cells, feature) + first);
        }
        for (size_t at = 0; at < parts[part].rows.count; at++) {
            target[first + at] = parts[part].data->target[parts[part].rows.index[at]];
            weights[first + at] = dataset_weight(parts[part].data, parts[part].rows.index[at]);
        }
    }
    data->features = features;
    data->target = target;
    data->weights = schema->weight ? weights : NULL;
    return true;
}

/* One fit on all the rows, and nothing to score. */
static bool plan_all(Sample *sample, fl_error *error) {
    Arena *arena = &sample->arena;
    size_t rows = sample->open.rows;
    sample->open_lines = (uint32_t *)rows_range(1, rows, arena).index;
    sample->sealed_blocks = (Blocks){(uint32_t *)rows_range(rows, 1, arena).index, 0};
    sample->plan = (Plan){.options = {.kind = SPLIT_NONE, .repeats = 1}, .pool = rows_range(0, rows, arena)};
    return arena->failed ? fail_memory(error) : join(&sample->schema, NULL, 0, arena, &sample->sealed, error);
}

bool append_table(Appended *appended, const Stored *stored, const char *path, ReadOptions read, Crew crew,
                  Findings *findings, fl_error *error) {
    Sample *added = &appended->read, *joined = &appended->joined;
    Arena *arena = &joined->arena;
    read.missing = read.missing ? read.missing : get_strings(stored->description, "missing", arena);
    if (!read_rows(added, &stored->schema, path, read, crew, findings, error))
        return false;
    Part parts[] = {{&stored->schema, &stored->data, stored->test.fit},
                    {&added->schema, &added->open, added->plan.pool}};
    if (parts[0].rows.count + parts[1].rows.count > INT32_MAX)
        return fail(error, "the run and %s together pass the limit of 2,147,483,647 rows; start a new run",
                    path);
    joined->inputs[INPUT_TABLE] = added->inputs[INPUT_TABLE];
    joined->keep = get_strings(stored->description, "keep", arena);
    joined->schema = widened(stored->schema, &added->schema, arena);
    return rows_by_line(&parts[0].rows, stored->open_lines, arena, error) &&
           rows_by_line(&parts[1].rows, added->open_lines, arena, error) &&
           join(&stored->schema, &parts[1], 1, arena, &appended->unseen, error) &&
           join(&joined->schema, parts, 2, arena, &joined->open, error) && plan_all(joined, error);
}

void appended_clear(Appended *appended) {
    sample_clear(&appended->read);
    sample_clear(&appended->joined);
}
