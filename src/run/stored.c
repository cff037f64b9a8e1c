#include "run/stored.h"

#include <math.h>
#include <string.h>

#include "base/record.h"
#include "family/spec.h"

static void put_source(Json *entry, const Source *source) {
    put_string(entry, "column", source->column);
    put_string(entry, "type", column_type_name(source->type));
    if (source->part != PART_WHOLE)
        put_string(entry, "part", date_part_name(source->part));
    if (source->spelling.decimal)
        put_string(entry, "decimal", (char[]){source->spelling.decimal, '\0'});
    if (source->spelling.date_order)
        put_string(entry, "date_order", (char[]){source->spelling.date_order, '\0'});
    Json *levels = source->level_count ? put_array(entry, "levels") : NULL;
    for (size_t level = 0; level < source->level_count; level++)
        put_string(levels, NULL, source->levels[level]);
}

void put_schema(Json *parent, const Schema *schema) {
    put_source(put_object(parent, "target"), &schema->target);
    put_string(parent, "weight", schema->weight);
    Json *features = put_array(parent, "features");
    for (size_t feature = 0; feature < schema->feature_count; feature++)
        put_source(put_object(features, NULL), &schema->features[feature]);
}

static Source get_source(Json *entry, Arena *arena) {
    Source source = {.column = get_string(entry, "column"),
                     .spelling = {*get_string(entry, "decimal"), *get_string(entry, "date_order")},
                     .levels = get_strings(entry, "levels", arena),
                     .level_count = get_length(entry, "levels")};
    for (ColumnType type = COLUMN_NUMBER; type <= COLUMN_TEXT; type++)
        if (strcmp(get_string(entry, "type"), column_type_name(type)) == 0)
            source.type = type;
    for (DatePart part = PART_HOUR; part < PART_COUNT; part++)
        if (strcmp(get_string(entry, "part"), date_part_name(part)) == 0)
            source.part = part;
    return source;
}

static bool load_schema(Stored *stored, fl_error *error) {
    Json *description = stored->description;
    Schema *schema = &stored->schema;
    *schema = (Schema){.target = get_source(get_json(description, "target"), &stored->arena),
                       .features = ARENA_NEW(&stored->arena, Source, get_length(description, "features")),
                       .weight = get_json(description, "weight") ? get_string(description, "weight") : NULL};
    if (schema->features)
        EACH_ITEM (entry, description, "features")
            schema->features[schema->feature_count++] = get_source(entry, &stored->arena);
    if (stored->arena.failed)
        return fail_memory(error);
    stored->metric =
        metric_make(get_string(description, "metric"), get_strings(description, "costs", &stored->arena),
                    schema->target.levels, schema->target.level_count, &stored->arena, error);
    if (!stored->metric || schema->target.level_count == 1)
        return folder_fail_damaged(&stored->folder, "model.json", error);
    return schema_dataset(schema, NULL, 0, NULL, &stored->arena, &stored->data, error);
}

bool stored_load_model(Stored *stored, fl_error *error) {
    if (!*stored->name)
        return fail(error,
                    "the run %s has no model, as its rows could settle none of its rungs; repeat it with a "
                    "simpler --model",
                    stored->folder.path);
    Spec spec;
    g_autoptr(GVariant) record = folder_read_record(&stored->folder, "model.bin", error);
    if (!record)
        return false;
    bool loaded = spec_parse(&spec, stored->name, &stored->arena, error) &&
                  fitted_load(&stored->fitted, spec.models, record, &stored->data, &stored->arena);
    stored->fitted.costs = stored->metric->costs;
    return loaded || folder_fail_damaged(&stored->folder, "model.bin", error);
}

bool stored_describe(Stored *stored, const char *path, fl_error *error) {
    *stored = (Stored){0};
    if (!folder_open(&stored->folder, path, error) ||
        !(stored->description = folder_read_json(&stored->folder, "model.json", error)))
        return false;
    stored->name = get_string(stored->description, "model");
    return load_schema(stored, error);
}

bool stored_open(Stored *stored, const char *path, fl_error *error) {
    return stored_describe(stored, path, error) && stored_load_model(stored, error);
}

static bool ascends_within(const uint32_t *rows, size_t count, size_t least, size_t most) {
    for (size_t at = 0; rows && at < count; at++)
        if (rows[at] < (at ? rows[at - 1] + (size_t)1 : least) || rows[at] > most)
            return false;
    return rows && count > 0;
}

/* One array for all the rows, from the open rows' and the sealed rows' own. NULL if the run has none. */
static void *joined(Stored *stored, GVariant *record, const char *name, RecordKind kind, size_t size) {
    g_autofree char *sealed_name = g_strconcat("sealed_", name, NULL);
    size_t sealed = stored->test.score.count, open = stored->data.rows - sealed,
           count = record_count(record, name, kind);
    const void *first = record_get(record, name, kind, count, &stored->arena),
               *second = record_get(record, sealed_name, kind, sealed, &stored->arena);
    char *all = first && count > 0 && count <= open
                    ? arena_allocate(&stored->arena, stored->data.rows, size, true)
                    : NULL;
    if (all)
        memcpy(all, first, count * size);
    if (all && second)
        memcpy(all + open * size, second, sealed * size);
    return all;
}

static bool load_ties(Stored *stored, GVariant *record) {
    size_t sealed = stored->test.score.count;
    stored->sealed_lines = record_get(record, "sealed_lines", RECORD_UINT32S, sealed, &stored->arena);
    stored->sealed_keys =
        record_get(record, "sealed_keys", RECORD_BYTES, sealed * sizeof(uint64_t), &stored->arena);
    stored->ties = (RowTies){joined(stored, record, "units", RECORD_UINT32S, sizeof(uint32_t)),
                             joined(stored, record, "times", RECORD_DOUBLES, sizeof(double))};
    stored->unit_limit = stored->data.rows;
    for (size_t row = 0; stored->ties.unit && row < stored->data.rows; row++)
        stored->unit_limit = MAX(stored->unit_limit, stored->ties.unit[row] + (size_t)1);
    return stored->sealed_lines && stored->sealed_keys;
}

static bool load_split(Stored *stored, GVariant *record) {
    Arena *arena = &stored->arena;
    size_t open = record_count(record, "open_lines", RECORD_UINT32S),
           sealed = record_count(record, "sealed_lines", RECORD_UINT32S);
    size_t fitted = record_count(record, "final_rows", RECORD_UINT32S),
           starts = record_count(record, "sealed_blocks", RECORD_UINT32S);
    guint64 key = 0;
    g_variant_lookup(record, "final_key", "t", &key);
    g_variant_lookup(record, "targets_key", "t", &stored->targets_key);
    stored->data.rows = open + sealed;
    stored->open_lines = record_get(record, "open_lines", RECORD_UINT32S, open, arena);
    stored->test = (Resample){{record_get(record, "final_rows", RECORD_UINT32S, fitted, arena), fitted},
                              rows_range(open, sealed, arena),
                              key,
                              0};
    stored->blocks = (Blocks){record_get(record, "sealed_blocks", RECORD_UINT32S, starts, arena), starts - 1};
    return open > 0 && stored->open_lines && load_ties(stored, record) && starts <= MOST_BLOCKS + 1 &&
           ascends_within(stored->test.fit.index, fitted, 0, open - 1) &&
           ascends_within(stored->blocks.starts, starts, open, open + sealed) &&
           stored->blocks.starts[0] == open && stored->blocks.starts[starts - 1] == open + sealed;
}

/* Families index by these. */
static bool codes_are_valid(const double *codes, size_t rows, size_t limit, bool may_be_missing) {
    for (size_t row = 0; limit > 0 && row < rows; row++)
        if (!(codes[row] >= 0 && codes[row] < (double)limit) && !(may_be_missing && isnan(codes[row])))
            return false;
    return true;
}

static bool point_at_columns(Stored *stored) {
    Dataset *data = &stored->data;
    size_t size = 0, columns = data->feature_count + (stored->schema.weight ? 2 : 1);
    const double *values = g_bytes_get_data(stored->bytes, &size);
    Feature *features = arena_copy(&stored->arena, data->features, data->feature_count, sizeof *features);
    bool valid = features && size == columns * data->rows * sizeof *values;
    for (size_t feature = 0; valid && feature < data->feature_count; feature++, values += data->rows) {
        features[feature].values = values;
        valid = codes_are_valid(values, data->rows, features[feature].level_count, true);
    }
    data->features = features;
    data->target = values;

    data->weights = valid && stored->schema.weight ? values + data->rows : NULL;
    return valid && codes_are_valid(values, data->rows, data->classes, false);
}

void put_fit_context(GVariantDict *record, const Plan *plan, ImageShape image) {
    g_variant_dict_insert(record, "fit_context", "(dbuu)", plan->options.gap, plan->ties.stratum != NULL,
                          (guint32)image.width, (guint32)image.height);
}

static bool load_fit_context(Stored *stored, GVariant *record) {
    Dataset *data = &stored->data;
    guint32 width = 0, height = 0;
    gboolean stratified = FALSE;
    g_variant_lookup(record, "fit_context", "(dbuu)", &stored->gap, &stratified, &width, &height);
    data->image = (ImageShape){width, height};
    stored->ties.stratum = stratified && data->classes ? data->target : NULL;
    stored->ties.strata = data->classes;
    return dataset_suits_image(data, data->image);
}

bool stored_load_rows(Stored *stored, fl_error *error) {
    g_autoptr(GVariant) record = folder_read_record(&stored->folder, "split.bin", error);
    return record &&
           (load_split(stored, record) || folder_fail_damaged(&stored->folder, "split.bin", error)) &&
           (stored->bytes = folder_read(&stored->folder, "rows.bin", error)) &&
           (point_at_columns(stored) || folder_fail_damaged(&stored->folder, "rows.bin", error)) &&
           (load_fit_context(stored, record) || folder_fail_damaged(&stored->folder, "split.bin", error));
}

void stored_clear(Stored *stored) {
    g_clear_pointer(&stored->bytes, g_bytes_unref);
    g_clear_pointer(&stored->description, json_object_put);
    folder_clear(&stored->folder);
    arena_clear(&stored->arena);
}
