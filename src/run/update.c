#include "run/update.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "family/spec.h"
#include "run/append.h"
#include "run/posteriors.h"

typedef struct {
    Stored parent;
    Json *before; /* the parent's result */
    Appended rows;
    Fitted fitted;
    Findings findings;
    Arena arena;
} Updating;

static void updating_clear(Updating *updating) {
    arena_clear(&updating->arena);
    findings_clear(&updating->findings);
    appended_clear(&updating->rows);
    json_object_put(updating->before);
    stored_clear(&updating->parent);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Updating, updating_clear)

static bool open_parent(Updating *updating, const char *path, fl_error *error) {
    Stored *parent = &updating->parent;
    if (!stored_open(parent, path, error))
        return false;
    if (!parent->fitted.family->posterior)
        return fail(error,
                    "the pick of the run %s is %s, which has no posterior to update; make a run that has, "
                    "with `fitladder ladder TABLE --target COLUMN --model bayes`",
                    path, parent->name);
    return stored_load_rows(parent, error) &&
           (updating->before = folder_read_json(&parent->folder, "result.json", error)) != NULL;
}

static bool model_named(Updating *updating, const char *name, Model *model, fl_error *error) {
    Spec spec;
    if (!spec_parse(&spec, name, &updating->arena, error) || model_is_ladder(spec.models) ||
        !spec.models->family->posterior)
        return folder_fail_damaged(&updating->parent.folder, "result.json", error);
    *model = spec.models[0];
    return true;
}

static bool fit_pick(void *context, size_t index G_GNUC_UNUSED, Worker *worker, fl_error *error) {
    Updating *updating = context;
    const Sample *joined = &updating->rows.joined;
    Model model;
    if (!model_named(updating, updating->parent.name, &model, error))
        return false;
    Strand strand = model_strand(&model);
    FitTask task = {&joined->open, joined->plan.pool, joined->open.weights, .worker = worker};
    return fitted_make(&updating->fitted, &strand, task, &updating->arena, error) &&
           (fitted_settled(&updating->fitted, 0) ||
            fail(error, "with the new rows %s has no fit, as %s; start a new run with another --model",
                 updating->parent.name, updating->fitted.unsettled->reason));
}

/* Every rival of the pick is updated too, so that the evidence can come to favour another degree. */
static bool put_posteriors(Json *document, Updating *updating, Crew crew, fl_error *error) {
    size_t count = get_length(updating->before, "posteriors");
    Model *models = ARENA_NEW(&updating->arena, Model, count);
    if (!models)
        return fail_memory(error);
    for (size_t at = 0; at < count; at++)
        if (!model_named(updating, get_string(get_item(updating->before, "posteriors", at), "model"),
                         models + at, error))
            return false;
    return document_posteriors(document, models, count, &updating->rows.joined, crew, error);
}

/* How the parent does on the new rows, before it has learnt from them. */
static bool put_foresight(Json *document, Updating *updating, fl_error *error) {
    const Fitted *fitted = &updating->parent.fitted;
    const Dataset *data = &updating->rows.unseen;
    double predictions[PREDICT_BLOCK], margins[PREDICT_BLOCK], length = 0, weight = 0;
    size_t inside = 0;
    for (size_t first = 0; first < data->rows; first += PREDICT_BLOCK) {
        Rows rows = rows_slice(updating->rows.read.plan.pool, first, PREDICT_BLOCK);
        if (!fitted_predict(fitted, data, rows, predictions, NULL, error) ||
            !fitted->family->margins(fitted->state, data, rows, margins, error))
            return false;
        for (size_t at = 0; at < rows.count; at++) {
            double miss = data->target[rows.index[at]] - predictions[at];
            inside += fabs(miss) <= margins[at];
            length = hypot(length, miss * sqrt(dataset_weight(data, rows.index[at])));
            weight += dataset_weight(data, rows.index[at]);
        }
    }
    Json *entry = put_object(document, "foresight");
    put_number(entry, "rmse", length / sqrt(weight));
    put_number(entry, "noise", get_number(posterior_named(updating->before, updating->parent.name), "noise"));
    put_count(entry, "inside", inside);
    return true;
}

static void put_moves(Json *document, Updating *updating) {
    const char *name = updating->parent.name;
    g_autoptr(GHashTable) earlier = g_hash_table_new(g_str_hash, g_str_equal);
    EACH_ITEM (term, posterior_named(updating->before, name), "coefficients")
        g_hash_table_insert(earlier, (void *)get_string(term, "term"), term);
    Json *list = put_array(document, "moves");
    EACH_ITEM (after, posterior_named(document, name), "coefficients") {
        Json *before = g_hash_table_lookup(earlier, get_string(after, "term")),
             *move = put_object(list, NULL);
        double scale = get_number(after, "scale") > 0 ? get_number(before, "scale") : NAN;
        put_string(move, "term", get_string(after, "term"));
        put_number(move, "before", get_number(before, "value"));
        put_number(move, "after", get_number(after, "value"));
        put_number(move, "shift", (get_number(after, "value") - get_number(before, "value")) / scale);
        put_number(move, "width_ratio", get_number(after, "scale") / scale);
        if (!before && get_number(after, "scale") == 0)
            findings_add(&updating->findings, "reference-changed",
                         "The new level %s is now its category's reference. That alone moves the intercept "
                         "and the other levels' coefficients.",
                         get_string(after, "term"));
    }
}

/* Where the new run differs from one fit of all the tables, or may. */
static void add_caveats(Updating *updating) {
    const Stored *parent = &updating->parent;
    const Input *table = &updating->rows.joined.inputs[INPUT_TABLE];
    size_t unused = parent->data.rows - parent->test.fit.count;
    if (unused > 0)
        findings_add(&updating->findings, "rows-held-back",
                     "The parent held back %s of its rows for validation or testing, and they are not in "
                     "this run. To learn from all, make the first run with folds and --test 0.",
                     count_text(unused).text);
    if (strcmp(get_string(parent->folder.manifest, "inputs/table/sha256"), table->sha256.hex) == 0)
        findings_add(&updating->findings, "table-repeated",
                     "%s is the very table that the parent last learnt from. Its rows now count twice, which "
                     "makes the intervals too narrow unless they are new observations.",
                     table->name);
    EACH_ITEM (finding, updating->before, "findings")
        if (strcmp(get_string(finding, "code"), "columns-left-out") == 0)
            findings_add(&updating->findings, "columns-left-out", "%s%s",
                         strcmp(get_string(updating->before, "command"), "update") == 0
                             ? ""
                             : "The first run chose the columns, and only a new one can change them. ",
                         get_string(finding, "message"));
}

static Json *start_document(const Updating *updating) {
    const Stored *stored = &updating->parent;
    const Sample *joined = &updating->rows.joined;
    Json *document = document_new("update"), *parent = put_object(document, "parent");
    put_string(parent, "run", stored->folder.path);
    put_string(parent, "model_sha256", get_string(stored->folder.manifest, "files/model.bin"));
    put_count(parent, "rows", stored->test.fit.count);
    Json *data = put_object(document, "data");
    put_string(data, "name", joined->inputs[INPUT_TABLE].name);
    put_count(data, "rows", updating->rows.unseen.rows);
    put_string(data, "task", "regression");
    put_string(data, "target", joined->schema.target.column);
    put_string(put_object(document, "pick"), "model", stored->name);
    return document;
}

static bool save(Json *document, Updating *updating, SaveRequest request, Crew crew, fl_error *error) {
    const Stored *parent = &updating->parent;
    if (!request.missing)
        request.missing = get_strings(parent->description, "missing", &updating->arena);
    SavedModel model = {parent->name, parent->metric, &updating->fitted};
    g_autofree char *path = run_save_fit(&request, &model, &updating->rows.joined, document, crew, error);
    if (path)
        put_string(document, "run", path);
    return path != NULL;
}

Json *run_update(const UpdateRequest *request, Crew crew, fl_error *error) {
    g_auto(Updating) updating = {0};
    crew.stage = "updating the posterior";
    if (!open_parent(&updating, request->run, error) ||
        !append_table(&updating.rows, &updating.parent, request->save.table, request->read, crew,
                      &updating.findings, error) ||
        !parallel_for(&crew, 1, fit_pick, &updating, error))
        return NULL;
    g_autoptr(Json) document = start_document(&updating);
    if (!put_foresight(document, &updating, error) || !put_posteriors(document, &updating, crew, error))
        return NULL;
    put_moves(document, &updating);
    add_caveats(&updating);
    document_findings(document, "findings", &updating.findings);
    return !request->saving || save(document, &updating, request->save, crew, error)
               ? g_steal_pointer(&document)
               : NULL;
}
