#include "run/unseal.h"

#include <math.h>

#include "audit/shift.h"
#include "family/spec.h"
#include "measure/tally.h"
#include "run/document.h"
#include "run/freshness.h"

typedef struct {
    Stored stored;
    Json *result; /* of the run */
    Plan plan;    /* one cut, which scores the sealed rows */
    Lab lab;
    double variance;
} Unsealing;

static void unsealing_clear(Unsealing *unsealing) {
    lab_clear(&unsealing->lab);
    json_object_put(unsealing->result);
    stored_clear(&unsealing->stored);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Unsealing, unsealing_clear)

/* Leaves the score's `validation` and `block_loss` about the sealed rows. */
static bool score_sealed(const Lab *lab, const Fitted *fitted, Score **scores, Arena *arena, Worker *worker,
                         fl_error *error) {
    Tally tally;
    TallyRequest request = {.data = lab->data, .loss = lab->metric->loss, .blocks = &lab->plan->blocks};
    if (!tally_rows(&tally, &request, fitted, lab->plan->cuts[0].score, arena, worker, error))
        return false;
    for (size_t rung = 0; rung < fitted->rung_count; rung++) {
        scores[rung]->validation = fitted_settled(fitted, rung) ? tally.loss[rung] / tally.weight : NAN;
        scores[rung]->block_loss = tally.run_loss + rung * tally.run_count;
    }
    return true;
}

typedef struct {
    const Unsealing *unsealing;
    Score **scores;
} Refit;

static bool draw_test(void *self, size_t index G_GNUC_UNUSED, Arena *arena G_GNUC_UNUSED, Resample *resample,
                      fl_error *error G_GNUC_UNUSED) {
    *resample = ((Refit *)self)->unsealing->stored.test;
    return true;
}

static bool visit_test(void *self, Trial *trial, fl_error *error) {
    const Refit *refit = self;
    return score_sealed(&refit->unsealing->lab, &trial->fitted, refit->scores, trial->kept, trial->worker,
                        error);
}

static Ladder *stored_ladder(Unsealing *unsealing, Json *entry, fl_error *error) {
    Lab *lab = &unsealing->lab;
    Model *models = ARENA_NEW(&lab->arena, Model, get_length(entry, "rungs"));
    size_t count = 0;
    EACH_ITEM (rung, entry, "rungs") {
        Spec spec;
        if (models && spec_parse(&spec, get_string(rung, "model"), &lab->arena, error) &&
            !model_is_ladder(spec.models))
            models[count++] = spec.models[0];
    }
    Ladder *ladder =
        count > 0 && count == get_length(entry, "rungs") ? ladder_new(lab, models, count, ORIGIN_USER) : NULL;
    if (ladder && ladder->count == count)
        return ladder;
    folder_fail_damaged(&unsealing->stored.folder, "result.json", error);
    return NULL;
}

static bool refit_all(Unsealing *unsealing, Ladder **ladders, fl_error *error) {
    Lab *lab = &unsealing->lab;
    EACH_ITEM (entry, unsealing->result, "ladders") {
        if (!(*ladders = stored_ladder(unsealing, entry, error)))
            return false;
        for (const Bundle *bundle = ladder_bundles(lab, *ladders, NULL); bundle; bundle = bundle->next)
            lab_queue(lab,
                      (Batch){bundle->strand, 1, lab_cost(lab, &bundle->strand, 1),
                              arena_copy(&lab->arena, &(Refit){unsealing, bundle->scores}, 1, sizeof(Refit)),
                              draw_test, visit_test, NULL});
        ladders = &(*ladders)->next;
    }
    return lab_run(lab, "refitting every rung", error);
}

static void put_score(Json *list, const Unsealing *unsealing, const Score *score, Json *before) {
    const Lab *lab = &unsealing->lab;
    Interval losses = score_validated(score) ? lab_interval(lab, lab->metric->loss, loss_estimate(lab, score))
                                             : (Interval){NAN, NAN};
    Json *entry = put_object(list, NULL);
    put_string(entry, "model", score->name);
    put_number(entry, "train", get_number(before, "train"));
    put_number(entry, "validation", get_number(before, "validation"));
    put_number(entry, "test", metric_score(lab->metric, score->validation, unsealing->variance));
    put_pair(entry, "interval", metric_score(lab->metric, losses.low, unsealing->variance),
             metric_score(lab->metric, losses.high, unsealing->variance));
}

static bool put_scores(Json *document, Unsealing *unsealing, bool all, fl_error *error) {
    Json *list = put_array(document, "scores");
    Score pick = {.name = unsealing->stored.name}, *picks = &pick;
    Ladder *ladders = NULL;
    if (!score_sealed(&unsealing->lab, &unsealing->stored.fitted, &picks, &unsealing->lab.arena, NULL,
                      error) ||
        (all && !refit_all(unsealing, &ladders, error)))
        return false;
    if (!all)
        put_score(list, unsealing, &pick, get_json(unsealing->result, "pick"));
    size_t ladder_at = 0;
    EACH_LADDER (ladder, ladders) {
        Json *entry = get_item(unsealing->result, "ladders", ladder_at++);
        size_t rung_at = 0;
        EACH_RUNG (score, ladder)
            put_score(list, unsealing, strcmp(score->name, pick.name) == 0 ? &pick : score,
                      get_item(entry, "rungs", rung_at++));
    }
    return true;
}

static void put_findings(Json *document, const Unsealing *unsealing) {
    const Stored *stored = &unsealing->stored;
    g_auto(Findings) findings = {0};
    put_flag(document, "fresh", !opened_elsewhere(stored, &findings));
    const Finding *before = findings.last;
    EACH_ITEM (score, document, "scores")
        if (findings.last == before && strcmp(get_string(score, "model"), stored->name) == 0)
            compare_with_validation(stored, score, get_json(unsealing->result, "pick"), &findings);
    /* Rows sealed from the same table are expected to be alike, and are compared only to explain a bad score.
     */
    if (findings.last != before || get_json(stored->folder.manifest, "inputs/test"))
        audit_shift((Side){&stored->data, stored->test.fit},
                    (Side){&stored->data, stored->test.score, "The test rows"}, stored->schema.target.column,
                    "test-shift", &findings);
    document_findings(document, "findings", &findings);
}

static bool can_rank_sealed(const Stored *stored) {
    Rows sealed = stored->test.score;
    return stored->metric->loss != LOSS_RANK || target_variance(&stored->data, sealed) > 0;
}

static Json *score_run(Unsealing *unsealing, bool all, Crew crew, fl_error *error) {
    Stored *stored = &unsealing->stored;
    if (!stored_load_rows(stored, error) ||
        !(unsealing->result = folder_read_json(&stored->folder, "result.json", error)))
        return NULL;
    Rows sealed = stored->test.score;
    if (sealed.count == 0 || !can_rank_sealed(stored)) {
        error_set(error, FL_BAD_INPUT,
                  "the run %s has %s; repeat it with a larger --test, such as 0.2, or with a --test-file",
                  stored->folder.path,
                  sealed.count ? "one class only in its sealed rows, so they have no AUC" : "no sealed rows");
        return NULL;
    }
    unsealing->plan = (Plan){.options.gap = stored->gap,
                             .ties = stored->ties,
                             .pool = stored->test.fit,
                             .cuts = arena_copy(&stored->arena, &(Cut){.score = sealed}, 1, sizeof(Cut)),
                             .cut_count = 1,
                             .scored = sealed.count,
                             .fit_rows = stored->test.fit.count,
                             .blocks = stored->blocks};
    unsealing->variance = target_variance(&stored->data, sealed);
    g_autoptr(Json) document = document_new("test");
    document_metric(document, stored->metric);
    put_flag(document, "all", all);
    put_count(document, "rows", sealed.count);
    put_string(document, "pick", stored->name);
    put_time_now(document, "opened");
    bool scored = (unsealing->plan.cuts || fail_memory(error)) &&
                  lab_init(&unsealing->lab, &stored->data, &unsealing->plan, stored->metric, crew, error) &&
                  put_scores(document, unsealing, all, error);
    if (scored)
        put_findings(document, unsealing);
    return scored ? g_steal_pointer(&document) : NULL;
}

Json *run_unseal(const char *path, bool all, Crew crew, fl_error *error) {
    g_auto(Unsealing) unsealing = {0};
    if (!stored_open(&unsealing.stored, path, error))
        return NULL;
    const Folder *folder = &unsealing.stored.folder;
    g_autoptr(Json) record = folder_read_signed(folder, SEAL_RECORD);
    bool recorded = record && get_flag(record, "all") == all, first = false;
    g_autoptr(Json) document = recorded ? json_object_get(record) : score_run(&unsealing, all, crew, error);
    if (!document || !folder_add_once(folder, SEAL_RECORD, document, &first, error))
        return NULL;
    if (record && !recorded)
        put_string(document, "opened", get_string(record, "opened"));
    put_flag(document, "fresh", first && get_flag(document, "fresh"));
    return g_steal_pointer(&document);
}
