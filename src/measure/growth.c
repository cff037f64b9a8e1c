#include "measure/growth.h"

#include <math.h>

#include "measure/tally.h"
#include "measure/validate.h"

/* Enough held-out rows, over all rounds, that more would not move a share of the error by a percent or two.
 */
enum {
    WANTED_ROWS = 6000,
    FEWEST_ROUNDS = 5,
    MOST_ROUNDS = 40,
    PROBE_ROWS = 1024,
    FITS_A_ROUND = 2 * LEVEL_ALL
};

static const double SHARES[LEVEL_COUNT] = {0.125, 0.25, 0.5, 0.75, 1};

typedef struct {
    Tally train, validation;
    size_t rows;
    bool *settled, lacks_class;
    Rows probe;
    double *predictions; /* [rung][output][probe row] */
} Subfit;

typedef struct {
    Lab *lab;
    const Bundle *bundle;
    size_t rounds;
    Subfit *fits; /* [round][level][side] */
} Growing;

/* Successive cuts cover the rows evenly, and a plan with few cuts is gone round again with new subsets. */
static size_t round_cut(const Growing *growing, size_t round) {
    const Plan *plan = growing->lab->plan;
    bool many = plan->options.kind == SPLIT_LEAVE_OUT && plan->cut_count > growing->rounds;
    return many ? round * plan->cut_count / growing->rounds : plan->cut_count - 1 - round % plan->cut_count;
}

static bool draw_subset(void *self, size_t index, Arena *arena, Resample *resample, fl_error *error) {
    const Growing *growing = self;
    size_t round = index / FITS_A_ROUND, level = index % FITS_A_ROUND / 2;
    bool overlapping = SHARES[level] > 0.5;
    double length = overlapping ? 1 - SHARES[level] : SHARES[level], from = index % 2 ? 1 - length : 0;
    return lab_resample(growing->lab, round_cut(growing, round), growing->bundle->scores[0]->ladder->share,
                        arena, resample, error) &&
           resample_narrow(resample, growing->lab->plan,
                           (Stretch){from, from + length, overlapping, round + 1}, arena, error);
}

static bool lacks_a_scored_class(const Dataset *data, const Resample *resample, Arena *arena) {
    bool *seen = ARENA_ZEROED(arena, bool, data->classes), lacks = false;
    for (size_t at = 0; seen && data->classes && at < resample->fit.count; at++)
        seen[(size_t)data->target[resample->fit.index[at]]] = true;
    for (size_t at = 0; seen && data->classes && at < resample->score.count; at++)
        lacks |= !seen[(size_t)data->target[resample->score.index[at]]];
    return lacks;
}

static bool score_subset(void *self, Trial *trial, fl_error *error) {
    const Growing *growing = self;
    const Dataset *data = growing->lab->data;
    const Fitted *fitted = &trial->fitted;
    Subfit *fit = &growing->fits[trial->index];
    Rows seen = rows_thinned(trial->resample.fit, PROBE_ROWS, trial->arena), unseen = trial->resample.score;
    fit->rows = trial->resample.fit.count;
    fit->lacks_class = lacks_a_scored_class(data, &trial->resample, trial->arena);
    fit->probe = rows_thinned(unseen, PROBE_ROWS, trial->kept);
    fit->settled = ARENA_NEW(trial->kept, bool, fitted->rung_count);
    fit->predictions =
        ARENA_NEW(trial->kept, double, fitted->rung_count *dataset_outputs(data) * fit->probe.count);
    if (trial->kept->failed || trial->arena->failed)
        return fail_memory(error);
    for (size_t rung = 0; rung < fitted->rung_count; rung++)
        fit->settled[rung] = fitted_settled(fitted, rung);
    TallyRequest request = {.data = data, .loss = growing->lab->metric->loss};
    if (!tally_rows(&fit->train, &request, fitted, seen, trial->kept, trial->worker, error))
        return false;
    bool probe_is_all = fit->probe.count == unseen.count;
    request.keep = probe_is_all ? fit->predictions : NULL;
    request.keep_stride = unseen.count;
    return tally_rows(&fit->validation, &request, fitted, unseen, trial->kept, trial->worker, error) &&
           (probe_is_all || fitted_predict(fitted, data, fit->probe, fit->predictions, trial->worker, error));
}

static double disagreement(const Dataset *data, const Subfit pair[2], size_t rung) {
    Rows probe = pair[0].probe;
    size_t size = dataset_outputs(data) * probe.count;
    double sum = 0, weight = 0;
    for (size_t at = 0; at < probe.count; at++) {
        weight += dataset_weight(data, probe.index[at]);
        for (size_t i = rung * size + at; i < (rung + 1) * size; i += probe.count)
            sum += dataset_weight(data, probe.index[at]) *
                   pow(pair[0].predictions[i] - pair[1].predictions[i], 2);
    }
    return sum / weight / 2;
}

/* The rounds may not cover all cuts, so each level is taken relative to the full fit on the same cuts. */
static double scale_to(double overall, double on_rounds) {
    return on_rounds > 0 ? overall / on_rounds : 1;
}

static Level merge_level(const Growing *growing, size_t rung, size_t level) {
    const Score *score = growing->bundle->scores[rung];
    Level sum = {0};
    double full_loss = 0, full_squared = 0, fits = 2 * (double)growing->rounds;
    for (size_t round = 0; round < growing->rounds; round++) {
        const Subfit *pair = &growing->fits[round * FITS_A_ROUND + 2 * level];
        for (const Subfit *fit = pair; fit < pair + 2; fit++) {
            double share = fit->settled[rung] ? 1 / fits : NAN;
            sum.rows += (double)fit->rows / fits;
            sum.train += share * fit->train.loss[rung] / fit->train.weight;
            sum.validation += share * fit->validation.loss[rung] / fit->validation.weight;
            sum.squared += share * fit->validation.squared[rung] / fit->validation.weight;
            sum.disagreement += share * disagreement(growing->lab->data, pair, rung);
            sum.lacks_class |= fit->lacks_class;
            full_loss += score->cut_loss[round_cut(growing, round)] / fits;
            full_squared += score->cut_squared[round_cut(growing, round)] / fits;
        }
    }
    sum.validation *= scale_to(score->validation, full_loss);
    sum.squared *= scale_to(score->squared, full_squared);
    sum.disagreement *= scale_to(score->squared, full_squared);
    return sum;
}

/* Each repeat of the folds predicts every row once, from its own draw of the other rows. */
static double disagreement_of_repeats(const Lab *lab, const Score *score) {
    const Plan *plan = lab->plan;
    double repeats = (double)plan->options.repeats, squares = 0;
    g_auto(Arena) arena = {0};
    double *means = repeats > 1 && score->held_out ? held_out_means(lab, score, &arena) : NULL;
    if (!means)
        return NAN;
    for (size_t output = 0; output < dataset_outputs(lab->data); output++)
        for (const Cut *cut = plan->cuts; cut < plan->cuts + plan->cut_count; cut++)
            for (size_t at = 0; at < cut->score.count; at++) {
                uint32_t row = cut->score.index[at];
                double deviation = score->held_out[output * plan->scored + cut->offset + at] -
                                   means[output * lab->data->rows + row];
                squares += dataset_weight(lab->data, row) * deviation * deviation;
            }
    return squares / lab->scored_weight * repeats / (repeats - 1);
}

static bool merge_levels(void *self, fl_error *error) {
    const Growing *growing = self;
    for (size_t rung = 0; rung < growing->bundle->strand.count; rung++) {
        Score *score = growing->bundle->scores[rung];
        Growth *growth = score->growth = ARENA_NEW(&growing->lab->arena, Growth, 1);
        if (!growth)
            return fail_memory(error);
        for (size_t level = 0; level < LEVEL_ALL; level++)
            growth->levels[level] = merge_level(growing, rung, level);
        growth->levels[LEVEL_ALL] = (Level){
            2 * growth->levels[LEVEL_HALF].rows,          score->train, score->validation, score->squared,
            disagreement_of_repeats(growing->lab, score), false};
    }
    return true;
}

void growth_queue(Lab *lab, const Bundle *bundle, double budget) {
    const Plan *plan = lab->plan;
    double round_cost = 0;
    for (size_t level = 0; level < LEVEL_ALL; level++)
        round_cost += 2 * lab_cost(lab, &bundle->strand, SHARES[level] * bundle->scores[0]->ladder->share);
    size_t most = plan->options.kind == SPLIT_LEAVE_OUT ? 10 * MOST_ROUNDS : MOST_ROUNDS;
    size_t wanted = CLAMP(WANTED_ROWS * plan->cut_count / plan->scored, FEWEST_ROUNDS, most);
    size_t rounds = (size_t)CLAMP(budget / round_cost, 1, (double)wanted);
    size_t cycle = plan->options.kind == SPLIT_FOLDS ? plan->options.folds : plan->cut_count;
    rounds -= rounds > cycle ? rounds % cycle : 0; /* so that every row counts equally */
    Growing growing = {lab, bundle, rounds, ARENA_NEW(&lab->arena, Subfit, rounds * FITS_A_ROUND)};
    void *self = arena_copy(&lab->arena, &growing, 1, sizeof growing);
    lab_queue(lab, (Batch){bundle->strand, rounds * FITS_A_ROUND, round_cost / FITS_A_ROUND, self,
                           draw_subset, score_subset, merge_levels});
}
