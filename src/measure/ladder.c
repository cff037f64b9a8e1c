#include "measure/ladder.h"

#include <math.h>
#include <stdlib.h>

static void add_rung(Lab *lab, Ladder *ladder, const Model *model) {
    Score **place = &ladder->scores;
    EACH_RUNG (score, ladder) {
        int order = model_compare(&score->model, model);
        if (order == 0)
            return;
        if (!ladder->open_ended || order < 0)
            place = &score->next;
    }
    Score *score = ARENA_NEW(&lab->arena, Score, 1);
    if (!score)
        return;
    *score = (Score){.model = *model,
                     .name = model_name(model, &lab->arena),
                     .ladder = ladder,
                     .next = *place,
                     .train = NAN,
                     .validation = NAN,
                     .train_squared = NAN,
                     .squared = NAN,
                     .final_squared_sum = NAN};
    *place = score;
    ladder->count++;
}

static void add_values(Lab *lab, Ladder *ladder, Model model, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        model.rung.value[0] = values[i];
        add_rung(lab, ladder, &model);
    }
}

Ladder *ladder_new(Lab *lab, const Model *models, size_t count, Origin origin) {
    Ladder *ladder = ARENA_NEW(&lab->arena, Ladder, 1);
    if (!ladder)
        return NULL;
    *ladder =
        (Ladder){.origin = origin, .pattern = models[0], .open_ended = model_is_ladder(models), .share = 1};
    FitSize size = lab_fit_size(lab, 1);
    for (const Model *model = models; model < models + count; model++) {
        double values[LADDER_STEP_RUNGS] = {model->rung.value[0]};
        add_values(lab, ladder, *model, values,
                   ladder->open_ended ? model->family->ladder(&size, &model->rung, values) : 1);
    }
    return lab->arena.failed ? NULL : ladder;
}

Score *ladder_best(const Ladder *ladder) {
    Score *best = NULL;
    EACH_RUNG (score, ladder)
        if (score_validated(score) && (!best || score_beats(score, best)))
            best = score;
    return best;
}

Score *ladder_neighbour(const Score *score, bool more_flexible) {
    int side = more_flexible ? 1 : -1;
    Score *nearest = NULL;
    EACH_RUNG (other, score->ladder) {
        if (model_on_same_ladder(&other->model, &score->model) &&
            model_compare(&other->model, &score->model) == side &&
            (!nearest || model_compare(&nearest->model, &other->model) == side))
            nearest = other;
    }
    return nearest;
}

double ladder_edge_gain(const Ladder *ladder) {
    const Score *best = ladder_best(ladder);
    if (!best || !best->model.family->extend)
        return 0;
    const Score *simpler = ladder_neighbour(best, false), *richer = ladder_neighbour(best, true);
    if (!simpler == !richer)
        return 0;
    return fmax((simpler ? simpler : richer)->validation - best->validation, 0);
}

size_t ladder_beyond(const Lab *lab, const Ladder *ladder, double values[LADDER_STEP_RUNGS]) {
    const double plateau = 1e-6; /* of the loss: a last step that gained less leads nowhere */
    const Score *best = ladder_best(ladder);
    if (!best || ladder_edge_gain(ladder) <= plateau * best->validation)
        return 0;
    FitSize size = lab_fit_size(lab, ladder->share);
    return best->model.family->extend(&size, &best->model.rung, !ladder_neighbour(best, true), values);
}

bool ladder_extend(Lab *lab, Ladder *ladder, double *budget) {
    double values[LADDER_STEP_RUNGS];
    size_t before = ladder->count, count = ladder->open_ended ? ladder_beyond(lab, ladder, values) : 0;
    /* The last value is the most flexible, and a fit of it serves the rest. */
    for (; count > 0; count--) {
        Model richest = ladder_best(ladder)->model;
        richest.rung.value[0] = values[count - 1];
        Strand strand = model_strand(&richest);
        double cost = lab_cost(lab, &strand, ladder->share) * (double)lab->plan->cut_count;
        if (cost <= *budget) {
            *budget -= cost;
            add_values(lab, ladder, richest, values, count);
            break;
        }
    }
    return ladder->count > before;
}

static int simplest_first(const void *left, const void *right) {
    return model_compare(&(*(Score *const *)left)->model, &(*(Score *const *)right)->model);
}

/* Takes the first score, and all that share its fit, out of the list. */
static Bundle *take_bundle(Score **list, size_t *count, Arena *arena) {
    const Model *first = &list[0]->model;
    size_t size = 0, left = 0;
    for (size_t i = 0; i < *count; i++)
        size += model_shares_fit(first, &list[i]->model);
    Bundle *bundle = ARENA_NEW(arena, Bundle, 1);
    Score **scores = ARENA_NEW(arena, Score *, size);
    Rung *rungs = ARENA_NEW(arena, Rung, size);
    if (arena->failed)
        return NULL;
    *bundle = (Bundle){.strand = {first->family, rungs, size, first->log_target}, .scores = scores};
    for (size_t i = 0; i < *count; i++)
        if (model_shares_fit(first, &list[i]->model)) {
            *rungs++ = list[i]->model.rung;
            *scores++ = list[i];
        } else {
            list[left++] = list[i];
        }
    *count = left;
    return bundle;
}

Bundle *ladder_bundles(Lab *lab, const Ladder *ladder, bool (*wanted)(const Score *)) {
    Score **list = ARENA_NEW(&lab->arena, Score *, ladder->count);
    if (!list)
        return NULL;
    size_t count = 0;
    EACH_RUNG (score, ladder)
        if (!wanted || wanted(score))
            list[count++] = score;
    qsort(list, count, sizeof *list, simplest_first);
    Bundle *first = NULL;
    for (Bundle **end = &first; count > 0; end = &(*end)->next)
        if (!(*end = take_bundle(list, &count, &lab->arena)))
            return NULL;
    return first;
}
