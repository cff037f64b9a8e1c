#include "run/posteriors.h"

#include <cblas.h>
#include <math.h>

#include "base/sort.h"
#include "family/posterior.h"

/* The matrix of correlations is listed up to this many terms. */
enum { MOST_CORRELATED_TERMS = 30 };

typedef struct {
    const Model *models;
    FitTask task;
    Json **entries; /* a model each; NULL for one that has no fit */
} Describing;

static double scale_of(const Posterior *posterior, size_t term) {
    return cblas_dnrm2((int)posterior->root.columns, posterior->root.values + term,
                       (int)posterior->root.stride);
}

static void put_terms(Json *entry, const Posterior *posterior) {
    Json *list = put_array(entry, "coefficients");
    for (size_t at = 0; at < posterior->mean.count; at++) {
        double value = posterior->mean.values[at], scale = scale_of(posterior, at);
        Json *term = put_object(list, NULL);
        put_string(term, "term", posterior->mean.terms[at]);
        put_number(term, "value", value);
        put_number(term, "scale", scale);
        put_pair(term, "interval", value - posterior->reach * scale, value + posterior->reach * scale);
    }
}

static void put_correlations(Json *entry, const Posterior *posterior) {
    Matrix root = posterior->root;
    Json *matrix = put_array(entry, "correlations");
    for (size_t one = 0; one < root.rows; one++) {
        Json *row = put_array(matrix, NULL);
        for (size_t other = 0; other < root.rows; other++) {
            double sum = 0, one_scale = scale_of(posterior, one), other_scale = scale_of(posterior, other);
            for (size_t at = 0; at < root.columns; at++)
                sum += (matrix_column(root, at)[one] / one_scale) *
                       (matrix_column(root, at)[other] / other_scale);
            put_number(row, NULL, sum);
        }
    }
}

/* The intercept's figure, and then the slope's. */
static void put_line(Json *parent, const char *key, const double line[2]) {
    Json *pair = put_array(parent, key);
    put_number(pair, NULL, line[0]);
    put_number(pair, NULL, line[1]);
}

static void put_belief(Json *step, const char *key, const LineBelief *belief) {
    Json *entry = put_object(step, key);
    put_line(entry, "mean", belief->mean);
    put_line(entry, "sd", belief->deviation);
    put_number(entry, "correlation", belief->correlation);
}

static void put_step(Json *list, const LineStep *step) {
    Json *entry = put_object(list, NULL);
    put_count(entry, "rows", step->rows);
    if (step->rows > 0) {
        put_belief(entry, "prior", &step->prior);
        Json *likelihood = put_object(entry, "likelihood");
        put_number(likelihood, "input", step->input);
        put_number(likelihood, "target", step->target);
        put_number(likelihood, "noise", step->noise);
    }
    put_belief(entry, "posterior", &step->posterior);
    Json *lines = put_array(entry, "lines");
    for (size_t line = 0; line < DRAWN_LINES; line++)
        put_line(lines, NULL, step->lines[line]);
}

static Json *posterior_entry(const char *name, size_t rows, const Posterior *posterior) {
    Json *entry = json_object_new_object();
    put_string(entry, "model", name);
    put_count(entry, "rows", rows);
    put_string(entry, "prior", posterior->default_prior ? "default" : "given");
    put_number(entry, "noise", posterior->noise);
    put_string(entry, "noise_source", posterior->noise_source);
    put_number(entry, "freedom", posterior->freedom);
    put_number(entry, "log_evidence", posterior->log_evidence);
    put_terms(entry, posterior);
    if (posterior->mean.count <= MOST_CORRELATED_TERMS)
        put_correlations(entry, posterior);
    Json *steps = posterior->step_count ? put_array(entry, "steps") : NULL;
    for (size_t step = 0; step < posterior->step_count; step++)
        put_step(steps, &posterior->steps[step]);
    return entry;
}

static bool describe_model(void *context, size_t index, Worker *worker, fl_error *error) {
    const Describing *describing = context;
    const Model *model = &describing->models[index];
    FitTask task = describing->task;
    task.rungs = &model->rung;
    task.worker = worker;
    g_auto(Arena) arena = {0};
    Posterior posterior;
    const char *name = model_name(model, &arena);
    if (!name)
        return fail_memory(error);
    if (!model->family->posterior(&task, &arena, &posterior, error))
        return false;
    if (posterior.mean.count > 0)
        describing->entries[index] = posterior_entry(name, task.rows.count, &posterior);
    return true;
}

/* With every listed model equally likely beforehand. */
static void put_probabilities(Json *list) {
    double highest = -INFINITY, total = 0;
    EACH_ITEM (entry, list, "")
        highest = fmax(highest, get_number(entry, "log_evidence"));
    EACH_ITEM (entry, list, "")
        total += exp(get_number(entry, "log_evidence") - highest);
    EACH_ITEM (entry, list, "")
        put_number(entry, "probability", exp(get_number(entry, "log_evidence") - highest) / total);
}

bool rows_by_line(Rows *rows, const uint32_t *lines, Arena *arena, fl_error *error) {
    uint32_t *index = arena_copy(arena, rows->index, rows->count, sizeof *index);
    uint64_t *keys = ARENA_NEW(arena, uint64_t, rows->count);
    if (arena->failed)
        return fail_memory(error);
    for (size_t at = 0; at < rows->count; at++)
        keys[at] = lines[index[at]];
    rows->index = index;
    return sort_by_key(keys, index, rows->count, error);
}

bool document_posteriors(Json *document, const Model *models, size_t count, const Sample *sample, Crew crew,
                         fl_error *error) {
    g_auto(Arena) arena = {0};
    Resample final;
    if (!plan_final(&sample->plan, &arena, &final, error) ||
        !rows_by_line(&final.fit, sample->open_lines, &arena, error))
        return false;
    const double *weights = rows_gather(final.fit, sample->open.weights, &arena);
    Describing describing = {models,
                             {.data = &sample->open, .rows = final.fit, .weights = weights, .rung_count = 1},
                             ARENA_ZEROED(&arena, Json *, count)};
    if (arena.failed)
        return fail_memory(error);
    crew.stage = "working out the posteriors";
    bool described = parallel_for(&crew, count, describe_model, &describing, error);
    Json *list = put_array(document, "posteriors");
    for (size_t index = 0; index < count; index++)
        if (describing.entries[index])
            put_json(list, NULL, describing.entries[index]);
    put_probabilities(list);
    return described;
}

bool document_study_posteriors(Json *document, const Study *study, const Sample *sample, fl_error *error) {
    g_autoptr(GArray) models = g_array_new(FALSE, FALSE, sizeof(Model));
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    EACH_SCORE (score, study->ladders)
        if (score->model.family->posterior &&
            (score->ladder->origin == ORIGIN_USER || score == study->choice.pick) &&
            g_hash_table_add(names, (void *)score->name))
            g_array_append_val(models, score->model);
    return models->len == 0 ||
           document_posteriors(document, (Model *)models->data, models->len, sample, study->lab.crew, error);
}

Json *posterior_named(Json *document, const char *model) {
    EACH_ITEM (entry, document, "posteriors")
        if (strcmp(get_string(entry, "model"), model) == 0)
            return entry;
    return NULL;
}
