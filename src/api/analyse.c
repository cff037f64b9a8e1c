/* The commands that make a run or use one. */
#include <cblas.h>
#include <string.h>

#include "api/pages.h"
#include "api/result.h"
#include "api/train.h"
#include "audit/labels.h"
#include "measure/tally.h"
#include "run/document_intent.h"
#include "run/document_traces.h"
#include "run/folder.h"
#include "run/pictures.h"
#include "run/posteriors.h"
#include "run/predict.h"
#include "run/save.h"
#include "run/unseal.h"
#include "run/update.h"
#include "verify/verify.h"

/* OpenBLAS's own threads slow small products down, and its serial build is not safe to call from ours. */
static bool prepare_blas(fl_error *error) {
    openblas_set_num_threads(1);
    if (openblas_get_parallel() != OPENBLAS_SEQUENTIAL)
        return true;
    error_set(error, FL_SYSTEM,
              "the OpenBLAS in use is the serial build, which gives wrong results under threads; install the "
              "pthread build (libopenblas0-pthread on Debian)");
    return false;
}

static bool check_request(const fl_settings *settings, const char *command, fl_error *error) {
    if (!settings_suit(settings, command, error))
        return false;
    if (!settings->sample.selection.target)
        return fail(error,
                    "name the column to predict with --target; `fitladder inspect TABLE` lists the columns");
    if (strcmp(command, "ladder") == 0 && settings->spec_count == 0)
        return fail(error, "name a ladder with --model, such as --model poly:degree=0..5; or run `fitladder "
                           "check`, which tries them all");
    return prepare_blas(error) &&
           (settings_given(settings, "no-save") || folder_check_place(settings->out, error));
}

/* AUC ranks rows within a fold, and R² divides by the target's variance. */
static bool check_metric(const Metric *metric, const Sample *sample, fl_error *error) {
    const Plan *plan = &sample->plan;
    for (size_t cut = 0; metric->loss == LOSS_RANK && plan->scored > 0 && cut < plan->cut_count; cut++)
        if (target_variance(&sample->open, plan->cuts[cut].score) == 0)
            return fail(error,
                        "--metric auc needs two classes among each fold's validation rows, and fold %zu has "
                        "one; use fewer --folds, or --metric logloss",
                        cut + 1);
    return metric->form != SCORE_EXPLAINED || target_variance(&sample->open, plan->pool) > 0 ||
           fail(error,
                "--metric r2 has no meaning, as the target is the same in every row; use --metric rmse");
}

static Requirement *read_requirements(const fl_settings *settings, Sample *sample, size_t *count,
                                      fl_error *error) {
    const Source *target = &sample->schema.target;
    *count = settings->requirements ? g_strv_length((char **)settings->requirements) : 0;
    Requirement *requirements = ARENA_NEW(&sample->arena, Requirement, *count);
    if (!requirements)
        fail_memory(error);
    for (size_t at = 0; requirements && at < *count; at++)
        if (!requirement_parse(&requirements[at], settings->requirements[at], sample->metric, target->levels,
                               target->level_count, error) ||
            (requirements[at].metric && !check_metric(requirements[at].metric, sample, error)))
            return NULL;
    return requirements;
}

static Json *conclude(const Study *study, const Sample *sample, Requirement *requirements, size_t count,
                      Findings *findings, fl_error *error) {
    if (!audit_dominant_row(study, sample->open_lines, findings, error) ||
        !audit_strong_column(study, findings, error) ||
        !audit_labels(study, sample->schema.target.levels, sample->open_lines, findings, error))
        return NULL;
    for (size_t at = 0; at < count; at++)
        if (!requirement_judge(&requirements[at], study, error))
            return NULL;
    g_autoptr(Json) document = document_study(study, sample, findings);
    document_decisions(document, study, sample);
    document_requirements(document, study, requirements, count);
    return document_study_posteriors(document, study, sample, error) ? g_steal_pointer(&document) : NULL;
}

static Json *analyse(const char *table, const fl_settings *settings, const char *command, fl_error *error) {
    bool is_check = strcmp(command, "check") == 0, saving = !settings_given(settings, "no-save");
    SampleRequest sampling = settings_sample(settings, table);
    sampling.audited = true;
    StudyRequest request = {.specs = settings->specs,
                            .spec_count = settings->spec_count,
                            .is_check = is_check,
                            .keep_pick = saving,
                            .effort = sampling.effort,
                            .judged = settings->requirements || sampling.costs,
                            .subset_rows = settings->subset_rows};
    g_auto(Findings) findings = {0};
    g_auto(Sample) sample = {0};
    g_auto(Study) study = {0};
    if (!check_request(settings, command, error) ||
        !sample_make(&sample, &sampling, settings->crew, &findings, error))
        return NULL;
    size_t count = 0;
    Requirement *requirements = read_requirements(settings, &sample, &count, error);
    g_autoptr(Json) traces = NULL;
    if (!requirements || !check_metric(sample.metric, &sample, error) ||
        (strcmp(command, "train") == 0 && !(traces = train_follow(settings, &sample, error))) ||
        !study_run(&study, &request, &sample.open, &sample.plan, sample.metric, settings->crew, &findings,
                   error))
        return NULL;
    g_autoptr(Json) document = conclude(&study, &sample, requirements, count, &findings, error);
    if (!document)
        return NULL;
    if (traces)
        document_add_traces(document, traces);
    if (saving) {
        if (!document_pictures(document, &study, error))
            return NULL;
        g_autofree char *path = run_save(
            &(SaveRequest){settings->out, table, settings->arguments, sampling.read.missing, page_of_run},
            &study, &sample, document, error);
        if (!path)
            return NULL;
        put_string(document, "run", path);
    }
    return g_steal_pointer(&document);
}

fl_result *fl_check(const char *table, const fl_settings *settings, fl_error *error) {
    return result_new(analyse(table, settings, "check", error), settings);
}

fl_result *fl_ladder(const char *table, const fl_settings *settings, fl_error *error) {
    return result_new(analyse(table, settings, "ladder", error), settings);
}

fl_result *fl_train(const char *table, const fl_settings *settings, fl_error *error) {
    g_auto(Arena) arena = {0};
    fl_settings own;
    return train_settings(&own, settings, &arena, error)
               ? result_new(analyse(table, &own, "train", error), settings)
               : NULL;
}

fl_result *fl_test(const char *run, const fl_settings *settings, fl_error *error) {
    if (!settings_suit(settings, "test", error) || !prepare_blas(error))
        return NULL;
    return result_new(run_unseal(run, settings_given(settings, "all"), settings->crew, error), settings);
}

fl_result *fl_predict(const char *run, const char *table, const fl_settings *settings, fl_writer *write,
                      void *context, fl_error *error) {
    if (!settings_suit(settings, "predict", error) || !prepare_blas(error))
        return NULL;
    PredictRequest request = {run, table, settings->sample.read, settings->sample.keep, write, context};
    return result_new(run_predict(&request, settings->crew, error), settings);
}

fl_result *fl_update(const char *run, const char *table, const fl_settings *settings, fl_error *error) {
    UpdateRequest request = {
        run,
        {settings->out, table, settings->arguments, settings->sample.read.missing, page_of_run},
        !settings_given(settings, "no-save"),
        settings->sample.read};
    if (!settings_suit(settings, "update", error) || !prepare_blas(error) ||
        (request.saving && !folder_check_place(settings->out, error)))
        return NULL;
    return result_new(run_update(&request, settings->crew, error), settings);
}

fl_result *fl_verify(const char *run, const fl_settings *settings, fl_error *error) {
    return settings_suit(settings, "verify", error)
               ? result_new(run_verify(run, settings->crew, error), settings)
               : NULL;
}

fl_result *fl_report(const char *run, const fl_settings *settings, fl_error *error) {
    g_auto(Folder) folder = {0};
    if (!settings_suit(settings, "report", error) || !folder_open(&folder, run, error))
        return NULL;
    g_autoptr(Json) document = folder_read_json(&folder, "result.json", error);
    if (!document || !pages_write(document, settings, error))
        return NULL;
    put_string(document, "run", run);
    return result_new(g_steal_pointer(&document), settings);
}
