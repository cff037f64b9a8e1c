#include "measure/validate.h"

#include <math.h>

#include "measure/tally.h"

/* 16 MB of predictions a ladder. Past that, refitting the one or two finalists is the better trade. */
enum { MOST_KEPT_NUMBERS = 2 << 20 };

typedef struct {
    Tally train, validation;
    const Unsettled **unsettled; /* a rung each; NULL for one that was fitted */
    const double *adjustments;
} CutResult;

typedef struct {
    Lab *lab;
    Strand strand;
    Score **scores;
    double *held_out;
    CutResult *results;
} Validation;

static bool draw_cut(void *self, size_t cut, Arena *arena, Resample *resample, fl_error *error) {
    const Validation *validation = self;
    return lab_resample(validation->lab, cut, validation->scores[0]->ladder->share, arena, resample, error);
}

static bool score_cut(void *self, Trial *trial, fl_error *error) {
    const Validation *validation = self;
    const Lab *lab = validation->lab;
    CutResult *result = &validation->results[trial->index];
    result->unsettled = ARENA_ZEROED(trial->kept, const Unsettled *, trial->fitted.rung_count);
    for (size_t rung = 0; result->unsettled && rung < trial->fitted.rung_count; rung++)
        if (!fitted_settled(&trial->fitted, rung))
            result->unsettled[rung] =
                arena_copy(trial->kept, &trial->fitted.unsettled[rung], 1, sizeof(Unsettled));
    if (trial->fitted.adjustments)
        result->adjustments =
            arena_copy(trial->kept, trial->fitted.adjustments, trial->fitted.rung_count, sizeof(double));
    Rows seen = rows_thinned(trial->resample.fit, lab_train_sample(lab), trial->arena);
    if (trial->kept->failed || trial->arena->failed)
        return fail_memory(error);
    TallyRequest request = {.data = lab->data, .loss = lab->metric->loss};
    if (!tally_rows(&result->train, &request, &trial->fitted, seen, trial->kept, trial->worker, error))
        return false;
    request.blocks = &lab->plan->blocks;
    request.keep = validation->held_out ? validation->held_out + lab->plan->cuts[trial->index].offset : NULL;
    request.keep_stride = lab->plan->scored;
    return tally_rows(&result->validation, &request, &trial->fitted, trial->resample.score, trial->kept,
                      trial->worker, error);
}

/* A rung has a score only if every cut could fit it: a mean over the easy cuts would flatter it. */
static const char *why_unsettled(const Validation *validation, size_t rung, bool *unstable) {
    size_t cuts = validation->lab->plan->cut_count, failed = 0;
    const char *reason = NULL;
    for (const CutResult *result = validation->results; result < validation->results + cuts; result++) {
        /* Standard errors square the losses. */
        bool overflows = !(result->validation.squared[rung] + result->train.squared[rung] < 1e150);
        const char *own = result->unsettled[rung] ? result->unsettled[rung]->reason
                          : overflows             ? "its predictions overflow"
                                                  : NULL;
        *unstable |= result->unsettled[rung] && result->unsettled[rung]->unstable;
        failed += own != NULL;
        reason = reason ? reason : own;
    }
    Arena *arena = &validation->lab->arena;
    return !reason         ? NULL
           : failed < cuts ? arena_printf(arena, "in %zu of %zu fits, %s", failed, cuts, reason)
                           : arena_printf(arena, "%s", reason);
}

static void merge_rung(const Validation *validation, size_t rung, Score *score) {
    double train_weight = 0, train = 0, train_squared = 0, loss = 0, squared = 0;
    for (size_t cut = 0; cut < validation->lab->plan->cut_count; cut++) {
        const Tally *seen = &validation->results[cut].train, *unseen = &validation->results[cut].validation;
        train_weight += seen->weight;
        train += seen->loss[rung];
        train_squared += seen->squared[rung];
        loss += unseen->loss[rung];
        squared += unseen->squared[rung];
        score->cut_adjustment[cut] =
            validation->results[cut].adjustments ? validation->results[cut].adjustments[rung] : 0;
        score->cut_loss[cut] = unseen->loss[rung] / unseen->weight;
        score->cut_squared[cut] = unseen->squared[rung] / unseen->weight;
        for (size_t run = 0; run < unseen->run_count; run++)
            score->block_loss[unseen->run_block[run]] += unseen->run_loss[rung * unseen->run_count + run];
    }
    score->train = fmax(train, 0) / train_weight;
    score->train_squared = train_squared / train_weight;
    score->validation = fmax(loss, 0) / validation->lab->scored_weight;
    score->squared = squared / validation->lab->scored_weight;
}

static bool merge_cuts(void *self, fl_error *error) {
    const Validation *validation = self;
    Lab *lab = validation->lab;
    for (size_t rung = 0; rung < validation->strand.count; rung++) {
        Score *score = validation->scores[rung];
        if (validation->held_out)
            score->held_out = validation->held_out + rung * dataset_outputs(lab->data) * lab->plan->scored;
        if (score->measured)
            continue;
        score->measured = true;
        score->unsettled = why_unsettled(validation, rung, &score->unstable);
        score->block_loss = ARENA_ZEROED(&lab->arena, double, lab->plan->blocks.count);
        score->cut_loss = ARENA_NEW(&lab->arena, double, lab->plan->cut_count);
        score->cut_adjustment = ARENA_ZEROED(&lab->arena, double, lab->plan->cut_count);
        score->cut_squared = ARENA_NEW(&lab->arena, double, lab->plan->cut_count);
        if (lab->arena.failed)
            return fail_memory(error);
        if (!score->unsettled)
            merge_rung(validation, rung, score);
    }
    return true;
}

static void queue_strand(Lab *lab, Strand strand, Score **scores, bool keep) {
    size_t numbers = strand.count * dataset_outputs(lab->data) * lab->plan->scored;
    Validation validation = {lab, strand, scores, keep ? ARENA_NEW(&lab->arena, double, numbers) : NULL,
                             ARENA_ZEROED(&lab->arena, CutResult, lab->plan->cut_count)};
    void *self = arena_copy(&lab->arena, &validation, 1, sizeof validation);
    if (!lab->arena.failed)
        lab_queue(lab, (Batch){strand, lab->plan->cut_count, lab_cost(lab, &strand, scores[0]->ladder->share),
                               self, draw_cut, score_cut, merge_cuts});
}

static bool unmeasured(const Score *score) {
    return !score->measured;
}

void validate_queue(Lab *lab, Ladder *ladder, bool keep) {
    keep = keep && ladder->count * dataset_outputs(lab->data) * lab->plan->scored <= MOST_KEPT_NUMBERS;
    for (Bundle *bundle = ladder_bundles(lab, ladder, unmeasured); bundle; bundle = bundle->next)
        queue_strand(lab, bundle->strand, bundle->scores, keep || ladder->count == 1);
}

double validate_cost(Lab *lab, const Ladder *ladder) {
    double cost = 0;
    for (Bundle *bundle = ladder_bundles(lab, ladder, unmeasured); bundle; bundle = bundle->next)
        cost += lab_cost(lab, &bundle->strand, ladder->share) * (double)lab->plan->cut_count;
    return cost;
}

void validate_queue_held_out(Lab *lab, Score *score) {
    if (!score->held_out && score_validated(score))
        queue_strand(lab, model_strand(&score->model), arena_copy(&lab->arena, &score, 1, sizeof score),
                     true);
}

double *held_out_means(const Lab *lab, const Score *score, Arena *arena) {
    const Plan *plan = lab->plan;
    size_t rows = lab->data->rows, outputs = dataset_outputs(lab->data);
    double *means = ARENA_ZEROED(arena, double, outputs *rows);
    uint32_t *times = ARENA_ZEROED(arena, uint32_t, rows);
    if (arena->failed)
        return NULL;
    for (const Cut *cut = plan->cuts; cut < plan->cuts + plan->cut_count; cut++)
        for (size_t at = 0; at < cut->score.count; at++) {
            times[cut->score.index[at]]++;
            for (size_t output = 0; output < outputs; output++)
                means[output * rows + cut->score.index[at]] +=
                    score->held_out[output * plan->scored + cut->offset + at];
        }
    for (size_t at = 0; at < outputs * rows; at++)
        means[at] = times[at % rows] ? means[at] / times[at % rows] : NAN;
    return means;
}
