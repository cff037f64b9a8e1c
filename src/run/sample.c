#include "run/sample.h"

#include <math.h>

#include "audit/audit.h"
#include "audit/shift.h"
#include "base/text.h"
#include "split/seal.h"

/* One input file on its way in. */
typedef struct {
    Table *table;
    double *target; /* NaN in rows that are set aside */
    OrderRequest request;
    Ordered ordered;
} Loaded;

typedef struct {
    Sample *sample;
    const SampleRequest *request;
    Crew crew;
    Findings *findings;
    Arena scratch;
    Loaded files[INPUT_COUNT];
} Making;

static void making_clear(Making *making) {
    for (size_t role = 0; role < INPUT_COUNT; role++)
        g_clear_pointer(&making->files[role].table, table_free);
    arena_clear(&making->scratch);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Making, making_clear)

static const Column *optional_column(const Table *table, const char *name) {
    return name ? table_find(table, name) : NULL;
}

/* A second file is read with the types that the first one showed. */
static bool read_file(Making *making, InputRole role, fl_error *error) {
    ReadOptions options = making->request->read;
    if (role != INPUT_TABLE) {
        const Selection *selection = &making->request->selection;
        const char *names[] = {selection->target, selection->weight, selection->group, selection->time};
        ColumnHint *hints =
            schema_hints(&making->sample->schema, G_N_ELEMENTS(names), &options.hint_count, &making->scratch);
        if (!hints)
            return fail_memory(error);
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            const Column *column = optional_column(making->files[INPUT_TABLE].table, names[i]);
            if (column)
                hints[options.hint_count++] =
                    (ColumnHint){column->name, column->type, column->spelling, i < 2};
        }
        options.hints = hints;
    }
    making->crew.stage = "reading the table";
    Table *table = making->files[role].table =
        table_read(making->request->paths[role], &options, &making->crew, error);
    if (!table)
        return false;
    findings_add_notes(making->findings, table, role != INPUT_TABLE);
    making->crew.stage = "splitting the rows";
    return crew_continue(&making->crew, error);
}

static void set_aside(Making *making, Loaded *file, const Column *column, bool or_zero, const char *code) {
    size_t count = 0, first = 0;
    for (size_t row = 0; column && row < file->table->rows; row++)
        if (isnan(column->values[row]) || (or_zero && column->values[row] == 0)) {
            first = count++ ? first : row;
            file->target[row] = NAN;
        }
    if (count > 0)
        findings_add(making->findings, code, "%s: %s %s set aside, having no '%s'; the first is on line %u.",
                     file->table->name, count_text(count).text, count == 1 ? "row is" : "rows are",
                     column->name, file->table->lines[first]);
}

static bool check_cells(const Schema *schema, const Loaded *file, const Column *weight, fl_error *error) {
    const Table *table = file->table;
    for (size_t row = 0; weight && row < table->rows; row++)
        if (weight->values[row] < 0 || weight->values[row] > 1e30 ||
            (weight->values[row] > 0 && weight->values[row] < 1e-30))
            return fail(error, "%s, line %u: the weight is %s; weights must be 0, or from 1e-30 to 1e30",
                        table->name, table->lines[row], exact_text(weight->values[row]).text);
    for (size_t row = 0; schema->target.level_count && row < table->rows; row++)
        if (file->target[row] == (double)schema->target.level_count) {
            g_autoptr(GString) cell = g_string_new(NULL);
            column_append_cell(table_find(table, schema->target.column), row, cell);
            return fail(error,
                        "%s, line %u: the class '%s' is not in the training table, so no model could predict "
                        "it; correct it, or remove that row",
                        table->name, table->lines[row], cell->str);
        }
    return true;
}

static bool order_file(Making *making, InputRole role, fl_error *error) {
    Sample *sample = making->sample;
    Loaded *file = &making->files[role];
    const Table *table = file->table;
    set_aside(making, file, file->request.group, false, "missing-group");
    set_aside(making, file, file->request.time, false, "missing-time");
    if (!order_rows(&file->ordered, &file->request, &making->crew, &sample->arena, error))
        return false;
    sample->inputs[role] =
        (Input){arena_printf(&sample->arena, "%s", table->name), table->sha256, file->ordered.rows.count};
    return file->ordered.rows.count > 0 ||
           fail(error,
                "%s: no row has a target, and a weight, group and time where those are named; `fitladder "
                "inspect` counts the missing cells",
                table->name);
}

static bool take_rows(Making *making, InputRole role, fl_error *error) {
    Sample *sample = making->sample;
    Loaded *file = &making->files[role];
    const Table *table = file->table;
    const Column *weight = optional_column(table, sample->schema.weight);
    file->target = schema_target(&sample->schema, table, &making->scratch, error);
    if (!file->target || !check_cells(&sample->schema, file, weight, error))
        return false;
    file->request = (OrderRequest){table,
                                   table_find(table, sample->schema.target.column),
                                   optional_column(table, sample->group),
                                   optional_column(table, sample->time),
                                   file->target,
                                   sample->schema.target.level_count};
    set_aside(making, file, file->request.target_column, false, "missing-target");
    set_aside(making, file, weight, true, "missing-weight");
    return order_file(making, role, error);
}

static const char *own_name(Sample *sample, const Column *column) {
    return column ? arena_printf(&sample->arena, "%s", column->name) : NULL;
}

static bool choose_columns(Making *making, fl_error *error) {
    Sample *sample = making->sample;
    const SampleRequest *request = making->request;
    const Table *table = making->files[INPUT_TABLE].table;
    bool *kept = ARENA_ZEROED(&making->scratch, bool, table->column_count);
    sample->keep = ARENA_ZEROED(&sample->arena, const char *, table->column_count + 1);
    if (!kept || !sample->keep)
        return fail_memory(error);
    if (!select_schema(&sample->schema, table, &request->selection, making->findings, &sample->arena,
                       error) ||
        !mark_columns(table, request->keep, kept, error))
        return false;
    for (size_t column = 0, count = 0; column < table->column_count; column++)
        if (kept[column])
            sample->keep[count++] = own_name(sample, &table->columns[column]);
    const Column *time = optional_column(table, request->selection.time);
    sample->costs = request->costs;
    sample->metric = metric_make(request->metric, request->costs, sample->schema.target.levels,
                                 sample->schema.target.level_count, &sample->arena, error);
    if (!sample->metric)
        return false;
    sample->time = own_name(sample, time);
    sample->group = own_name(sample, optional_column(table, request->selection.group));
    return !time || !request->gap_in_days || time->type == COLUMN_DATE ||
           fail(error,
                "--gap has a unit of time, but '%s' holds plain numbers; give the gap as a number in that "
                "column's unit",
                time->name);
}

/* A group or time that was found is treated as one that was named, and the seal is then drawn anew. */
static bool respect_tie(Making *making, const Tie *tie, fl_error *error) {
    Sample *sample = making->sample;
    OrderRequest *order = &making->files[INPUT_TABLE].request;
    *(tie->kind == TIE_TIME ? &order->time : &order->group) = tie->column;
    *(tie->kind == TIE_TIME ? &sample->time : &sample->group) = own_name(sample, tie->column);
    if (!making->request->selection.features)
        schema_remove(&sample->schema, tie->column->name);
    return order_file(making, INPUT_TABLE, error);
}

static Audit audit_of(Making *making, Rows open) {
    const Loaded *main = &making->files[INPUT_TABLE];
    const SplitOptions *split = &making->request->split;
    return (Audit){main->request,
                   main->ordered.rows,
                   open,
                   &making->sample->schema,
                   making->sample->metric,
                   split->seed,
                   making->crew,
                   making->findings,
                   &making->scratch,
                   .may_order_by_time = split->kind != SPLIT_LEAVE_OUT};
}

static bool keep_files_apart(Making *making, InputRole role, fl_error *error) {
    Loaded *main = &making->files[INPUT_TABLE];
    Audit audit = audit_of(making, main->ordered.rows);
    OtherFile other = {&making->files[role].request, making->files[role].ordered.rows,
                       making->request->split.gap};
    bool changed = false;
    return !making->request->audited || making->request->shuffled ||
           (audit_overlap(&audit, &other, main->target, &changed, error) &&
            (!changed || order_file(making, INPUT_TABLE, error)));
}

static bool audit_table(Making *making, fl_error *error) {
    Sample *sample = making->sample;
    const SampleRequest *request = making->request;
    const Loaded *main = &making->files[INPUT_TABLE];
    Ordered open, sealed;
    if (!request->audited)
        return true;
    if (!seal_rows(&main->ordered, request->paths[INPUT_TEST] ? 0 : request->sealed_share, request->split.gap,
                   &open, &sealed, &making->scratch, error))
        return false;
    Audit audit = audit_of(making, open.rows);
    audit_codes(&audit);
    bool left_to_us = !request->shuffled && !sample->group && !sample->time &&
                      request->split.kind != SPLIT_FILE && request->split.kind != SPLIT_NONE;

    Tie tie = {0};
    return audit_giveaways(&audit, request->selection.features != NULL, error) &&
           (!left_to_us || audit_ties(&audit, &tie, error)) &&
           (!tie.column || respect_tie(making, &tie, error));
}

/* A test file's targets stay sealed; its inputs are no more secret than those of any rows to predict. */
static void compare_files(Making *making) {
    const Sample *sample = making->sample;
    Side training = {&sample->open, sample->plan.pool};
    if (making->files[INPUT_VALIDATION].table)
        audit_shift(training, (Side){&sample->open, sample->plan.cuts[0].score, "The validation file's rows"},
                    sample->schema.target.column, "validation-shift", making->findings);
    if (making->files[INPUT_TEST].table)
        audit_shift(training,
                    (Side){&sample->sealed, rows_range(0, sample->sealed.rows, &making->scratch),
                           "The test file's rows"},
                    NULL, "test-shift", making->findings);
}

static uint32_t *lines_of(const Segment *segments, size_t count, size_t rows, Arena *arena) {
    uint32_t *lines = ARENA_NEW(arena, uint32_t, rows), *out = lines;
    for (size_t i = 0; lines && i < count; i++)
        for (size_t at = 0; at < segments[i].rows.count; at++)
            *out++ = segments[i].table->lines[segments[i].rows.index[at]];
    return lines;
}

static bool split_rows(Making *making, fl_error *error) {
    Sample *sample = making->sample;
    const SampleRequest *request = making->request;
    const Loaded *main = &making->files[INPUT_TABLE], *validation = &making->files[INPUT_VALIDATION];
    const Loaded *test = making->files[INPUT_TEST].table ? &making->files[INPUT_TEST] : main;
    Arena *arena = &sample->arena;
    Ordered open = main->ordered, sealed = test->ordered;
    if (test == main &&
        !seal_rows(&main->ordered, request->sealed_share, request->split.gap, &open, &sealed, arena, error))
        return false;
    size_t in_gap = test == main ? main->ordered.rows.count - open.rows.count - sealed.rows.count : 0;
    if (in_gap > 0)
        findings_add(making->findings, "rows-in-gap",
                     "%s rows are set aside, as they do not come clearly before the sealed rows.",
                     count_text(in_gap).text);
    if (sealed.rows.count == 0 && isnan(request->sealed_share) && open.ties.unit)
        findings_add(
            making->findings, "no-seal",
            "No rows are sealed, as there are under ten groups or moments; --test 0.2 seals some anyway.");
    Segment opened[] = {{main->table, open.rows, main->target},
                        {validation->table, validation->ordered.rows, validation->target}};
    Segment closed = {test->table, sealed.rows, test->target};
    size_t segments = validation->table ? 2 : 1;
    if (!schema_dataset(&sample->schema, opened, segments, &making->crew, arena, &sample->open, error) ||
        !schema_dataset(&sample->schema, &closed, 1, &making->crew, arena, &sample->sealed, error))
        return false;
    if (!dataset_suits_image(&sample->open, request->image))
        return fail(error,
                    "--image needs %s numeric features and no others, and the table gives %s features; "
                    "choose them with --features or --ignore",
                    count_text(request->image.width * request->image.height).text,
                    count_text(sample->open.feature_count).text);
    sample->open.image = request->image;
    sample->open_lines = lines_of(opened, segments, sample->open.rows, arena);
    sample->sealed_lines = lines_of(&closed, 1, sample->sealed.rows, arena);
    sample->sealed_ties = test == main ? sealed.ties : (RowTies){0};
    if (!(sample->sealed_keys = row_fingerprints(test->table, sealed.rows, &making->crew, arena, error)))
        return false;
    SplitOptions split = request->split;
    split.repeats = split.repeats ? split.repeats : effort_repeats(request->effort, &sample->open);
    return plan_make(&sample->plan, &split, open.rows.count, &open.ties, validation->ordered.rows.count,
                     &validation->ordered.ties, arena, error) &&
           blocks_make(&sample->sealed_blocks, sample->open.rows, sample->sealed.rows, &sealed.ties, arena,
                       error);
}

bool sample_make(Sample *sample, const SampleRequest *request, Crew crew, Findings *findings,
                 fl_error *error) {
    *sample = (Sample){0};
    g_auto(Making) making = {sample, request, crew, findings};
    if (!read_file(&making, INPUT_TABLE, error) || !choose_columns(&making, error) ||
        !take_rows(&making, INPUT_TABLE, error) || !audit_table(&making, error))
        return false;
    for (InputRole role = INPUT_VALIDATION; role < INPUT_COUNT; role++)
        if (request->paths[role] && !(read_file(&making, role, error) && take_rows(&making, role, error) &&
                                      keep_files_apart(&making, role, error)))
            return false;
    if (!split_rows(&making, error))
        return false;
    compare_files(&making);
    return !sample->arena.failed || fail_memory(error);
}

void sample_clear(Sample *sample) {
    arena_clear(&sample->arena);
}
