#include "run/predict.h"

#include "base/text.h"
#include "encode/select.h"
#include "run/csv.h"
#include "run/document.h"
#include "run/familiar.h"
#include "run/stored.h"

/* Blocks are predicted and printed this many at a time, which bounds the text held in memory. */
enum { BLOCKS_AT_ONCE = 64 };

typedef struct {
    Stored stored;
    Table *table;
    Dataset data;
    Rows rows;
    bool *kept; /* a column of the table each */
    size_t first_block;
    GString *texts[BLOCKS_AT_ONCE];
    Familiar familiar;
    size_t unfamiliar[BLOCKS_AT_ONCE]; /* rows so far, by slot */
} Predicting;

static void predicting_clear(Predicting *predicting) {
    for (size_t i = 0; i < BLOCKS_AT_ONCE && predicting->texts[i]; i++)
        g_string_free(predicting->texts[i], TRUE);
    g_clear_pointer(&predicting->table, table_free);
    stored_clear(&predicting->stored);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Predicting, predicting_clear)

static bool is_hinted(const ReadOptions *options, const char *name) {
    for (size_t i = 0; i < options->hint_count; i++)
        if (g_ascii_strcasecmp(options->hints[i].name, name) == 0)
            return true;
    return false;
}

/* Kept columns are read as text, so that an identifier such as 007 comes out as it went in. */
static bool read_table(Predicting *predicting, const PredictRequest *request, const char *const *keep,
                       const Crew *crew, fl_error *error) {
    Stored *stored = &predicting->stored;
    g_autofree char *joined = keep ? g_strjoinv(",", (char **)keep) : g_strdup("");
    g_auto(GStrv) names = g_strsplit(joined, ",", 0);
    ReadOptions options = request->read;
    ColumnHint *hints =
        schema_hints(&stored->schema, g_strv_length(names), &options.hint_count, &stored->arena);
    options.hints = hints;
    options.missing =
        options.missing ? options.missing : get_strings(stored->description, "missing", &stored->arena);
    if (stored->arena.failed)
        return fail_memory(error);
    for (char **name = names; *name; name++)
        if (!is_hinted(&options, g_strstrip(*name)))
            hints[options.hint_count++] = (ColumnHint){.name = *name, .type = COLUMN_TEXT};
    predicting->table = table_read(request->table, &options, crew, error);
    return predicting->table != NULL;
}

static bool prepare(Predicting *predicting, const PredictRequest *request, const Crew *crew,
                    fl_error *error) {
    Stored *stored = &predicting->stored;
    const char *const *keep =
        request->keep ? request->keep : get_strings(stored->description, "keep", &stored->arena);
    g_autoptr(GVariant) record = folder_read_record(&stored->folder, "familiar.bin", error);
    if (!record || !familiar_load(&predicting->familiar, record, &stored->data, &stored->arena))
        return folder_fail_damaged(&stored->folder, "familiar.bin", error);
    if (!read_table(predicting, request, keep, crew, error))
        return false;
    const Table *table = predicting->table;
    predicting->kept = ARENA_ZEROED(&stored->arena, bool, table->column_count);
    predicting->rows = rows_range(0, table->rows, &stored->arena);
    if (stored->arena.failed)
        return fail_memory(error);
    for (size_t i = 0; i < BLOCKS_AT_ONCE; i++)
        predicting->texts[i] = g_string_new(NULL);
    return mark_columns(table, keep, predicting->kept, error) &&
           schema_dataset(&stored->schema, &(Segment){table, predicting->rows, NULL}, 1, crew, &stored->arena,
                          &predicting->data, error);
}

static void append_interval(GString *out, const Source *target, double prediction, double margin) {

    csv_append_target(g_string_append_c(out, ','), target, prediction - margin);
    csv_append_target(g_string_append_c(out, ','), target, prediction + margin);
}

static bool predict_block(void *context, size_t slot, Worker *worker, fl_error *error) {
    Predicting *predicting = context;
    const Table *table = predicting->table;
    Rows rows = rows_slice(predicting->rows, (predicting->first_block + slot) * PREDICT_BLOCK, PREDICT_BLOCK);
    g_auto(Arena) arena = {0};
    double *predictions = ARENA_NEW(&arena, double, dataset_outputs(&predicting->data) * rows.count);
    const Fitted *fitted = &predicting->stored.fitted;
    double *margins = fitted->family->margins ? ARENA_NEW(&arena, double, rows.count) : NULL;
    if (arena.failed)
        return fail_memory(error);
    if (!fitted_predict(fitted, &predicting->data, rows, predictions, worker, error) ||
        (margins && !fitted->family->margins(fitted->state, &predicting->data, rows, margins, error)))
        return false;
    GString *out = g_string_truncate(predicting->texts[slot], 0);
    g_autoptr(GString) cell = g_string_new(NULL);
    for (size_t at = 0; at < rows.count; at++) {
        for (size_t column = 0; column < table->column_count; column++)
            if (predicting->kept[column]) {
                column_append_cell(&table->columns[column], rows.index[at], g_string_truncate(cell, 0));
                csv_append_text(out, cell->str);
                g_string_append_c(out, ',');
            }
        csv_append_prediction(out, &predicting->stored.schema.target, fitted_decider(fitted, 0),
                              predictions + at, rows.count);
        if (margins)
            append_interval(out, &predicting->stored.schema.target, predictions[at], margins[at]);
        familiar_describe(&predicting->familiar, &predicting->data, rows.index[at],
                          g_string_truncate(cell, 0));
        predicting->unfamiliar[slot] += cell->len > 0;
        csv_append_text(g_string_append_c(out, ','), cell->str);
        g_string_append_c(out, '\n');
    }
    return true;
}

static bool hand_over(const PredictRequest *request, const GString *text, fl_error *error) {
    if (request->write(request->context, text->str, text->len))
        return true;
    error_set(error, FL_SYSTEM,
              "the predictions could not all be written; check the space where the output goes");
    return false;
}

static bool write_all(Predicting *predicting, const PredictRequest *request, const Crew *crew,
                      fl_error *error) {
    g_autoptr(GString) header = g_string_new(NULL);
    for (size_t column = 0; column < predicting->table->column_count; column++)
        if (predicting->kept[column]) {
            csv_append_text(header, predicting->table->columns[column].name);
            g_string_append_c(header, ',');
        }
    csv_append_prediction_header(header, &predicting->stored.schema.target);
    g_string_append(header, predicting->stored.fitted.family->margins ? ",low90,high90,unfamiliar\n"
                                                                      : ",unfamiliar\n");
    bool written = hand_over(request, header, error);
    size_t blocks = (predicting->rows.count + PREDICT_BLOCK - 1) / PREDICT_BLOCK;
    for (; written && predicting->first_block < blocks; predicting->first_block += BLOCKS_AT_ONCE) {
        size_t count = MIN((size_t)BLOCKS_AT_ONCE, blocks - predicting->first_block);
        written = parallel_for(crew, count, predict_block, predicting, error);
        for (size_t slot = 0; written && slot < count; slot++)
            written = hand_over(request, predicting->texts[slot], error);
    }
    return written;
}

Json *run_predict(const PredictRequest *request, Crew crew, fl_error *error) {
    g_auto(Predicting) predicting = {0};
    crew.stage = "predicting";
    if (!stored_open(&predicting.stored, request->run, error) ||
        !prepare(&predicting, request, &crew, error) || !write_all(&predicting, request, &crew, error))
        return NULL;
    g_auto(Findings) findings = {0};
    findings_add_notes(&findings, predicting.table, false);
    size_t unfamiliar = 0;
    for (size_t slot = 0; slot < BLOCKS_AT_ONCE; slot++)
        unfamiliar += predicting.unfamiliar[slot];
    if (unfamiliar > 0)
        findings_add(&findings, "unfamiliar-rows",
                     "%s of %s rows are unlike any that the model was fitted on, so its scores do not vouch "
                     "for them. The column 'unfamiliar' says why.",
                     count_text(unfamiliar).text, count_text(predicting.rows.count).text);
    Json *document = document_new("predict");
    put_count(document, "rows", predicting.rows.count);
    document_findings(document, "findings", &findings);
    return document;
}
