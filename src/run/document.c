#include "run/document.h"

#include <math.h>

#include "base/sort.h"
#include "measure/tally.h"
#include "run/document_evidence.h"
#include "run/folder.h"

Json *document_new(const char *command) {
    Json *document = json_object_new_object();
    put_count(document, "format", RUN_FORMAT);
    put_string(document, "command", command);
    return document;
}

void document_metric(Json *document, const Metric *metric) {
    put_string(document, "metric", metric->name);
    put_string(document, "metric_label", metric->label);
    put_flag(document, "higher_is_better", metric_higher_is_better(metric));
}

void document_findings(Json *parent, const char *key, const Findings *findings) {
    Json *list = put_array(parent, key);
    for (const Finding *finding = findings->first; finding; finding = finding->next) {
        Json *entry = put_object(list, NULL);
        put_string(entry, "code", finding->code);
        put_string(entry, "message", finding->message);
        if (finding->evidence)
            put_json(entry, "evidence", json_object_get(finding->evidence));
    }
}

static Scale scale_make(const Study *study, const Sample *sample) {
    const Plan *plan = &sample->plan;
    g_auto(Arena) arena = {0};
    Resample final;
    fl_error error;
    Scale scale = {study, sample, NAN, NAN};
    if (plan_final(plan, &arena, &final, &error))
        scale.train_variance = target_variance(&sample->open, final.fit);
    scale.validation_variance = scored_variance(study->lab.data, study->lab.plan);
    return scale;
}

static void put_data(Json *document, const Sample *sample) {
    Json *data = put_object(document, "data");
    const Source *target = &sample->schema.target;
    put_string(data, "name", sample->inputs[INPUT_TABLE].name);
    put_count(data, "rows", sample->inputs[INPUT_TABLE].rows);
    put_string(data, "task", target->level_count ? "classification" : "regression");
    put_string(data, "target", target->column);
    Json *classes = target->level_count ? put_array(data, "classes") : NULL;
    for (size_t class_id = 0; class_id < target->level_count; class_id++)
        put_string(classes, NULL, target->levels[class_id]);
    Json *features = put_array(data, "features");
    for (size_t feature = 0; feature < sample->open.feature_count; feature++)
        put_string(features, NULL, sample->open.features[feature].name);
    put_string(data, "weight", sample->schema.weight);
}

static void put_split(Json *document, const Sample *sample) {
    static const char *const kinds[] = {"folds", "leave-out", "cut", "file", "none"};
    const Plan *plan = &sample->plan;
    Json *split = put_object(document, "split");
    put_string(split, "kind", kinds[plan->options.kind]);
    put_count(split, "folds", plan->cut_count / plan->options.repeats);
    put_count(split, "repeats", plan->options.repeats);
    if (plan->options.kind == SPLIT_LEAVE_OUT)
        put_count(split, "leave", plan->options.leave);
    put_count(split, "fit_rows", plan->fit_rows);
    put_count(split, "validation_rows", plan->scored / plan->cut_count);
    put_count(split, "sealed_rows", sample->sealed.rows);
    put_flag(split, "stratified",
             plan->ties.stratum && (plan->options.kind == SPLIT_FOLDS || plan->options.kind == SPLIT_CUT));
    put_string(split, "group", sample->group);
    put_string(split, "time", sample->time);
    put_number(split, "gap", plan->options.gap);
}

enum { MOST_LISTED_CUTS = 4, MOST_LISTED_LINES = 10 };

/* The lines held out by each cut that scores the median. Equal rows make several such cuts. */
static void put_median_cuts(Json *folds, const Sample *sample, const Score *score, double median) {
    Json *list = put_array(folds, "median_cuts");
    for (size_t cut = 0; cut < sample->plan.cut_count && get_length(list, "") < MOST_LISTED_CUTS; cut++) {
        Rows held_out = sample->plan.cuts[cut].score;
        if (fabs(score->cut_loss[cut] - median) > 1e-12 * median || held_out.count > MOST_LISTED_LINES)
            continue;
        double lines[MOST_LISTED_LINES];
        for (size_t at = 0; at < held_out.count; at++)
            lines[at] = sample->open_lines[held_out.index[at]];
        sort_doubles(lines, held_out.count);
        Json *entry = put_array(list, NULL);
        for (size_t at = 0; at < held_out.count; at++)
            put_number(entry, NULL, lines[at]);
    }
}

/* R² has no meaning on a fold of a row or two, so every fold is held against the variance of all. */
static void put_fold_spread(Json *parent, const Scale *scale, const Score *score) {
    const Plan *plan = &scale->sample->plan;
    size_t cuts = plan->cut_count;
    g_auto(Arena) arena = {0};
    double *sorted = arena_copy(&arena, score->cut_loss, cuts, sizeof *sorted);
    if (!sorted || cuts < 2 || !score_validated(score))
        return;
    sort_doubles(sorted, cuts);
    double lower = sorted[(cuts - 1) / 2], upper = sorted[cuts / 2];
    Json *folds = put_object(parent, "folds");
    put_number(folds, "best", validation_score(scale, sorted[0]));
    put_number(folds, "median", (validation_score(scale, lower) + validation_score(scale, upper)) / 2);
    put_number(folds, "worst", validation_score(scale, sorted[cuts - 1]));
    if (plan->options.kind == SPLIT_LEAVE_OUT)
        put_median_cuts(folds, scale->sample, score, (lower + upper) / 2);
}

static Json *put_model(Json *parent, const char *key, const Scale *scale, const Score *score) {
    if (!score)
        return put_json(parent, key, NULL);
    Json *entry = put_object(parent, key);
    put_string(entry, "model", score->name);
    put_number(entry, "train", train_score(scale, score->train));
    put_number(entry, "validation", validation_score(scale, score->validation));
    if (score->unsettled)
        put_string(entry, "unsettled", score->unsettled);
    return entry;
}

static void put_ladder(Json *list, const Scale *scale, const Ladder *ladder) {
    static const char *const origins[] = {"user", "default", "remedy"};
    const Study *study = scale->study;
    const Score *best = ladder_best(ladder);
    Json *entry = put_object(list, NULL);
    put_string(entry, "family", ladder->pattern.family->name);
    put_string(entry, "origin", origins[ladder->origin]);
    put_count(entry, "fit_rows", lab_fit_size(&study->lab, ladder->share).fit_rows);
    put_string(entry, "best", best ? best->name : NULL);
    Json *rungs = put_array(entry, "rungs");
    EACH_RUNG (score, ladder) {
        Json *rung = put_model(rungs, NULL, scale, score);
        put_string(rung, "verdict", verdict_name(study_rung_verdict(study, score)));
        if (rung_twin(study, score, false))
            put_flag(rung, "unused", true);
        if (ladder->origin == ORIGIN_USER) {
            put_fold_spread(rung, scale, score);
            put_coefficients(rung, scale, score);
        }
    }
}

static void put_choice(Json *document, const Scale *scale) {
    const Choice *choice = &scale->study->choice;
    Json *pick = put_model(document, "pick", scale, choice->pick);
    put_model(document, "best", scale, choice->best);
    put_model(document, "constant", scale, scale->study->constant);
    if (!pick)
        return;
    put_interval(pick, scale, choice->interval);
    put_count(pick, "candidates", choice->candidates);
    put_fold_spread(pick, scale, choice->pick);
    put_coefficients(pick, scale, choice->pick);
    put_evidence(pick, scale, choice->pick);
}

static void put_floor(Json *document, const Scale *scale) {
    const Floor *estimate = &scale->study->floor;
    const Wall *wall = &scale->study->wall;
    Json *floor = put_object(document, "floor");
    if (estimate->reason)
        put_string(floor, "reason", estimate->reason);
    else
        put_number(floor, "estimate", validation_score(scale, estimate->loss));
    put_string(floor, "method", estimate->method);
    put_flag(floor, "cannot_tell", estimate->rough || estimate->reason);
    if (wall->repeated_rows == 0)
        return;
    Json *exact = put_object(floor, "wall");
    put_count(exact, "rows", wall->rows);
    put_count(exact, "distinct_inputs", wall->distinct_inputs);
    put_count(exact, "repeated_rows", wall->repeated_rows);
    put_number(exact, "squared_error", wall->squared_sum);
    if (scale->study->lab.metric->loss == LOSS_SQUARED)
        put_number(exact, "train", train_score(scale, wall->squared_sum / wall->weight));
}

static void put_advice(Json *entry, const Scale *scale, const Diagnosis *diagnosis) {
    Json *more_data = put_array(entry, "more_data"), *remedies = put_array(entry, "remedies");
    for (size_t i = 0; diagnosis->score->growth && i < FORECASTS; i++) {
        Json *step = put_object(more_data, NULL);
        put_number(step, "times", FORECAST_TIMES[i]);
        put_number(step, "validation", validation_score(scale, diagnosis->more_data[i].error));
        put_interval(step, scale, diagnosis->more_data[i].interval);
        put_flag(step, "cannot_tell", diagnosis->more_data[i].cannot_tell);
        put_string(step, "help", more_data_help(scale->study, diagnosis, i));
    }
    for (const Remedy *remedy = diagnosis->remedies; remedy < diagnosis->remedies + diagnosis->remedy_count;
         remedy++)
        put_string(put_model(remedies, NULL, scale, remedy->score), "change", remedy->change);
    document_findings(entry, "notes", &diagnosis->notes);
}

static void put_diagnosis(Json *list, const Scale *scale, const Diagnosis *diagnosis) {
    Json *entry = put_model(list, NULL, scale, diagnosis->score);
    put_string(entry, "verdict", verdict_name(diagnosis->verdict));
    if (scale->study->request.is_check) {
        Parts parts = diagnosis->score->growth ? diagnosis->parts : (Parts){NAN, NAN, NAN};
        put_number(entry, "squared_error", diagnosis->score->squared);
        put_number(entry, "bias2", parts.bias2);
        put_number(entry, "variance", parts.variance);
        put_number(entry, "noise", parts.noise);
        put_advice(entry, scale, diagnosis);
    }
    put_evidence(entry, scale, diagnosis->score);
}

Json *document_study(const Study *study, const Sample *sample, const Findings *findings) {
    Scale scale = scale_make(study, sample);
    Json *document = document_new(study->request.is_check ? "check" : "ladder");
    document_metric(document, study->lab.metric);
    put_string(document, "verdict", verdict_name(study_verdict(study)));
    put_data(document, sample);
    put_split(document, sample);
    put_choice(document, &scale);
    put_floor(document, &scale);
    Json *diagnoses = put_array(document, "diagnoses");
    for (size_t i = 0; i < study->diagnosis_count; i++)
        put_diagnosis(diagnoses, &scale, &study->diagnoses[i]);
    document_findings(document, "findings", findings);
    Json *ladders = put_array(document, "ladders");
    EACH_LADDER (ladder, study->ladders)
        put_ladder(ladders, &scale, ladder);
    return document;
}
