#include "measure/refit.h"

#include "measure/tally.h"

enum { QUICK_NANOSECONDS = 5000000, MOST_LISTED_COEFFICIENTS = 5000 };

typedef struct {
    Lab *lab;
    Score **scores;
    Fitted *fitted; /* NULL to discard the fit */
} Refit;

static bool draw_final(void *self, size_t index G_GNUC_UNUSED, Arena *arena, Resample *resample,
                       fl_error *error) {
    return plan_final(((Refit *)self)->lab->plan, arena, resample, error);
}

static bool record_coefficients(const Refit *refit, Trial *trial, fl_error *error) {
    const Fitted *fitted = &trial->fitted;
    const Dataset *data = refit->lab->data;
    Tally tally;
    if (!tally_rows(&tally, &(TallyRequest){.data = data, .loss = LOSS_SQUARED}, fitted, trial->resample.fit,
                    trial->arena, trial->worker, error))
        return false;
    for (size_t rung = 0; rung < fitted->rung_count; rung++) {
        Score *score = refit->scores[rung];
        Coefficients coefficients;
        if (!fitted_settled(fitted, rung) || score->unsettled)
            continue;
        if (!fitted->family->coefficients(fitted->state, rung, data, trial->kept, &coefficients, error))
            return false;
        if (!refit->fitted &&
            coefficients.count * dataset_outputs(data) * fitted->rung_count > MOST_LISTED_COEFFICIENTS)
            break;
        score->coefficients = coefficients;
        score->final_squared_sum = tally.squared[rung];
    }
    return true;
}

static bool keep_fit(void *self, Trial *trial, fl_error *error) {
    Refit *refit = self;
    if (trial->fitted.family->coefficients && !record_coefficients(refit, trial, error))
        return false;
    if (refit->fitted) {
        *refit->fitted = trial->fitted;
        arena_adopt(trial->kept, trial->arena);
    }
    return true;
}

static void queue_final(Lab *lab, Strand strand, Score **scores, Fitted *fitted) {
    void *self = arena_copy(&lab->arena, &(Refit){lab, scores, fitted}, 1, sizeof(Refit));
    if (!lab->arena.failed)
        lab_queue(lab, (Batch){strand, 1, lab_cost(lab, &strand, 1), self, draw_final, keep_fit, NULL});
}

void refit_queue(Lab *lab, Score *score, Fitted *fitted) {
    queue_final(lab, model_strand(&score->model), arena_copy(&lab->arena, &score, 1, sizeof score), fitted);
}

static bool lacks_coefficients(const Score *score) {
    return !score->unsettled && score->coefficients.count == 0;
}

void refit_queue_coefficients(Lab *lab, const Ladder *ladder) {
    if (!ladder->pattern.family->coefficients)
        return;
    for (Bundle *bundle = ladder_bundles(lab, ladder, lacks_coefficients); bundle; bundle = bundle->next)
        if (lab_cost(lab, &bundle->strand, 1) <= QUICK_NANOSECONDS || ladder->count == 1)
            queue_final(lab, bundle->strand, bundle->scores, NULL);
}
