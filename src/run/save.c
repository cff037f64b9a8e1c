#include "run/save.h"

#include <cblas.h>
#include <sys/utsname.h>

#include "base/record.h"
#include "base/sort.h"
#include "base/text.h"
#include "measure/decisions.h"
#include "run/csv.h"
#include "run/familiar.h"
#include "run/folder.h"
#include "run/stored.h"

static void put_strings(Json *parent, const char *key, const char *const *strings) {
    Json *list = put_array(parent, key);
    for (; strings && *strings; strings++)
        put_string(list, NULL, *strings);
}

static bool add_model(Draft *draft, const SaveRequest *request, const SavedModel *saved, const Sample *sample,
                      fl_error *error) {
    bool has_fit = saved->fitted->state && fitted_settled(saved->fitted, 0);
    g_autoptr(Json) model = json_object_new_object();
    put_string(model, "model", has_fit ? saved->name : NULL);
    put_string(model, "metric", saved->metric->name);
    put_schema(model, &sample->schema);
    put_strings(model, "missing", request->missing);
    put_strings(model, "keep", sample->keep);
    put_strings(model, "costs", sample->costs);
    g_autoptr(GVariant) record = has_fit ? fitted_save(saved->fitted) : NULL;
    return draft_add_json(draft, "model.json", model, error) &&
           (!record || draft_add_record(draft, "model.bin", record, error));
}

/* Recognises a table that has gained or lost columns. Classes need their lines too, as mere counts often
 * agree. */
static uint64_t targets_key(const Sample *sample) {
    uint64_t key = 0;
    for (size_t row = 0; row < sample->open.rows + sample->sealed.rows; row++) {
        bool is_open = row < sample->open.rows;
        size_t at = is_open ? row : row - sample->open.rows;
        uint32_t line = (is_open ? sample->open_lines : sample->sealed_lines)[at];
        key += key_mix(sort_key((is_open ? &sample->open : &sample->sealed)->target[at]),
                       sample->open.classes ? line : 0);
    }
    return key;
}

static void put_ties(GVariantDict *split, const char *units, const char *times, const RowTies *ties,
                     size_t rows) {
    if (ties->unit)
        record_put(split, units, RECORD_UINT32S, ties->unit, rows);
    if (ties->time)
        record_put(split, times, RECORD_DOUBLES, ties->time, rows);
}

static bool add_rows(Draft *draft, const Sample *sample, fl_error *error) {
    g_auto(Arena) arena = {0};
    const Dataset *sides[] = {&sample->open, &sample->sealed};
    size_t features = sample->open.feature_count, columns = features + (sample->schema.weight ? 2 : 1);
    Piece *pieces = ARENA_NEW(&arena, Piece, 2 * columns);
    Resample final;
    if (!plan_final(&sample->plan, &arena, &final, error))
        return false;
    if (!pieces)
        return fail_memory(error);
    for (size_t at = 0; at < 2 * columns; at++) {
        const Dataset *data = sides[at % 2];
        size_t column = at / 2;
        pieces[at] = (Piece){column < features    ? data->features[column].values
                             : column == features ? data->target
                                                  : data->weights,
                             data->rows * sizeof(double)};
    }
    GVariantDict split;
    g_variant_dict_init(&split, NULL);
    record_put(&split, "open_lines", RECORD_UINT32S, sample->open_lines, sample->open.rows);
    record_put(&split, "sealed_lines", RECORD_UINT32S, sample->sealed_lines, sample->sealed.rows);
    record_put(&split, "final_rows", RECORD_UINT32S, final.fit.index, final.fit.count);
    record_put(&split, "sealed_blocks", RECORD_UINT32S, sample->sealed_blocks.starts,
               sample->sealed_blocks.count + 1);
    put_fit_context(&split, &sample->plan, sample->open.image);
    record_put(&split, "sealed_keys", RECORD_BYTES, sample->sealed_keys,
               sample->sealed.rows * sizeof(uint64_t));
    put_ties(&split, "units", "times", &sample->plan.ties, sample->plan.pool.count);
    put_ties(&split, "sealed_units", "sealed_times", &sample->sealed_ties, sample->sealed.rows);
    g_variant_dict_insert(&split, "targets_key", "t", (guint64)targets_key(sample));
    g_variant_dict_insert(&split, "final_key", "t", (guint64) final.key);
    g_autoptr(GVariant) record = g_variant_ref_sink(g_variant_dict_end(&split));
    g_autoptr(GVariant) familiar = familiar_learn(&sample->open, final.fit);
    return (familiar || fail_memory(error)) && draft_add_record(draft, "familiar.bin", familiar, error) &&
           draft_add(draft, "rows.bin", pieces, 2 * columns, error) &&
           draft_add_record(draft, "split.bin", record, error);
}

static bool add_predictions(Draft *draft, const Study *study, const Sample *sample, fl_error *error) {
    const Plan *plan = &sample->plan;
    const Score *pick = study->choice.pick;
    const Source *target = &sample->schema.target;
    size_t folds = plan->cut_count / plan->options.repeats;
    g_autoptr(GString) csv =
        g_string_new(sample->open.weights ? "line,repeat,fold,weight,actual," : "line,repeat,fold,actual,");
    csv_append_prediction_header(csv, target);
    g_string_append_c(csv, '\n');
    for (size_t cut = 0; pick && pick->held_out && cut < plan->cut_count; cut++) {
        g_autofree char *fold = g_strdup_printf(",%zu,%zu,", cut / folds + 1, cut % folds + 1);
        for (size_t at = 0; at < plan->cuts[cut].score.count; at++) {
            uint32_t row = plan->cuts[cut].score.index[at];
            g_string_append(g_string_append(csv, exact_text(sample->open_lines[row]).text), fold);
            if (sample->open.weights)
                g_string_append_c(g_string_append(csv, exact_text(sample->open.weights[row]).text), ',');
            csv_append_target(csv, target, sample->open.target[row]);
            csv_append_prediction(g_string_append_c(csv, ','), target, cut_decider(&study->lab, pick, cut),
                                  pick->held_out + plan->cuts[cut].offset + at, plan->scored);
            g_string_append_c(csv, '\n');
        }
    }
    return draft_add(draft, "predictions.csv", &(Piece){csv->str, csv->len}, 1, error);
}

/* What kind of machine it was, and nothing that names it or its user. */
static void put_machine(Json *manifest, size_t threads) {
    Json *machine = put_object(manifest, "machine");
    struct utsname system;
    if (uname(&system) == 0) {
        put_string(machine, "system", system.sysname);
        put_string(machine, "release", system.release);
        put_string(machine, "architecture", system.machine);
    }
    put_count(machine, "cores", g_get_num_processors());
    put_count(machine, "threads", threads);
    put_string(machine, "blas", openblas_get_config());
}

static Json *manifest_make(const SaveRequest *request, const Sample *sample, Json *document, size_t threads) {
    static const char *const roles[INPUT_COUNT] = {"table", "validation", "test"};
    Json *manifest = document_new(get_string(document, "command"));
    if (get_json(document, "parent"))
        put_json(manifest, "parent", json_object_get(get_json(document, "parent")));
    put_string(manifest, "table", request->table);
    put_strings(manifest, "options", request->arguments);
    put_count(manifest, "seed", sample->plan.options.seed);
    Json *inputs = put_object(manifest, "inputs");
    for (InputRole role = 0; role < INPUT_COUNT; role++)
        if (sample->inputs[role].name) {
            Json *input = put_object(inputs, roles[role]);
            put_string(input, "name", sample->inputs[role].name);
            put_string(input, "sha256", sample->inputs[role].sha256.hex);
        }
    put_string(manifest, "version", fl_version());
    put_string(manifest, "commit", fl_commit());
    put_time_now(manifest, "created");
    put_machine(manifest, threads);
    return manifest;
}

/* `study` may be NULL. */
static char *save(const SaveRequest *request, const SavedModel *model, const Study *study,
                  const Sample *sample, Json *document, Crew crew, fl_error *error) {
    g_auto(Draft) draft = {0};
    g_autoptr(Json) manifest = manifest_make(request, sample, document, crew.threads);
    g_autofree char *page = request->render(document, request);
    crew.stage = "saving the run";
    bool written = crew_continue(&crew, error) && draft_begin(&draft, request->out, error) &&
                   draft_add_json(&draft, "result.json", document, error) &&
                   draft_add(&draft, "report.html", &(Piece){page, strlen(page)}, 1, error) &&
                   add_model(&draft, request, model, sample, error) && add_rows(&draft, sample, error) &&
                   (!study || add_predictions(&draft, study, sample, error)) && crew_continue(&crew, error);
    return written ? draft_publish(&draft, manifest, request->table, error) : NULL;
}

char *run_save(const SaveRequest *request, const Study *study, const Sample *sample, Json *document,
               fl_error *error) {
    SavedModel model = {study->choice.pick ? study->choice.pick->name : NULL, study->lab.metric,
                        &study->fitted};
    return save(request, &model, study, sample, document, study->lab.crew, error);
}

char *run_save_fit(const SaveRequest *request, const SavedModel *model, const Sample *sample, Json *document,
                   Crew crew, fl_error *error) {
    return save(request, model, NULL, sample, document, crew, error);
}
