#include "measure/pick.h"

#include <cblas.h>
#include <math.h>

enum { DRAWS = 256 };

static bool as_good(const Lab *lab, const Score *score, const Score *best, double negligible) {
    double excess = score->validation - best->validation;
    return excess <= negligible ||
           (excess <= PICK_MARGIN * best->validation && excess <= loss_excess(lab, score, best).error);
}

static Score *simplest_as_good(const Lab *lab, const Ladder *ladder, const Score *best, Score *pick,
                               double negligible) {
    EACH_RUNG (score, ladder)
        if (score_validated(score) && model_compare(&score->model, &pick->model) < 0 &&
            as_good(lab, score, best, negligible))
            pick = score;
    return pick;
}

/* The rungs that luck could have put first: how far each is behind, and what each block adds to that. */
typedef struct {
    double *behind, *deviations;
    size_t count;
} Contenders;

static void find_contenders(Contenders *contenders, const Lab *lab, Ladder *ladders, const Score *best) {
    size_t blocks = lab->plan->blocks.count;
    EACH_SCORE (score, ladders) {
        Estimate excess = score_validated(score) ? loss_excess(lab, score, best) : (Estimate){NAN, NAN, 1};
        /* One wild prediction makes a huge error, and a huge standard error, but no contender. */
        if (!(excess.value <= 3 * excess.error && excess.value <= best->validation))
            continue;
        double *deviations = contenders->deviations + contenders->count * blocks;
        for (size_t block = 0; block < blocks; block++)
            deviations[block] = (score->block_loss[block] - best->block_loss[block] -
                                 excess.value * lab->block_weights[block]) /
                                lab->scored_weight;
        contenders->behind[contenders->count++] = excess.value;
    }
}

/* A bootstrap of the contest itself, after Tsamardinos, Greasidou and Borboudakis (2018): reweight the blocks
 * at random, see who wins, and average how much of the winner's lead was the reweighting. Nothing is
 * refitted. */
static bool estimate_optimism(Choice *choice, const Lab *lab, Ladder *ladders, fl_error *error) {
    size_t blocks = lab->plan->blocks.count;
    g_auto(Arena) arena = {0};
    Contenders contenders = {ARENA_NEW(&arena, double, choice->candidates),
                             ARENA_NEW(&arena, double, choice->candidates *blocks), 0};
    double *signs = ARENA_NEW(&arena, double, DRAWS *blocks),
           *luck = ARENA_NEW(&arena, double, DRAWS * choice->candidates);
    if (arena.failed)
        return fail_memory(error);
    find_contenders(&contenders, lab, ladders, choice->best);
    if (contenders.count < 2)
        return true;
    Random random = random_stream(lab->plan->options.seed, UINT64_MAX);
    for (uint64_t i = 0, bits = 0; i < DRAWS * blocks; i++, bits >>= 1) {
        bits = i % 64 ? bits : random_bits(&random);
        signs[i] = 2 * (double)(bits & 1) - 1;
    }
    int count = (int)contenders.count;
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, DRAWS, count, (int)blocks, 1, signs, (int)blocks,
                contenders.deviations, (int)blocks, 0, luck, count);
    for (size_t draw = 0; draw < DRAWS; draw++, luck += count) {
        size_t winner = 0;
        for (size_t i = 1; i < contenders.count; i++)
            if (contenders.behind[i] + luck[i] < contenders.behind[winner] + luck[winner])
                winner = i;
        choice->optimism -= luck[winner] / DRAWS;
    }
    choice->optimism = fmax(choice->optimism, 0);
    return true;
}

void choice_overrule(Choice *choice, const Lab *lab, Score *pick) {
    choice->pick = pick;
    choice->interval = lab_interval(lab, lab->metric->loss, loss_estimate(lab, pick));
}

bool choose(Choice *choice, const Lab *lab, Ladder *ladders, double negligible, fl_error *error) {
    *choice = (Choice){.interval = {NAN, NAN}};
    EACH_SCORE (score, ladders) {
        choice->candidates += score_validated(score);
        if (score_validated(score) && (!choice->best || score_beats(score, choice->best)))
            choice->best = score;
        /* Without validation the simplest has to do, but of the user's own, which come first. */
        if (!score->unsettled && (!choice->pick || (score->ladder->origin == choice->pick->ladder->origin &&
                                                    model_compare(&score->model, &choice->pick->model) < 0)))
            choice->pick = score;
    }
    if (!choice->best)
        return true;
    Score *pick = choice->best;
    EACH_LADDER (ladder, ladders)
        pick = simplest_as_good(lab, ladder, choice->best, pick, negligible);
    choice_overrule(choice, lab, pick);
    if (!estimate_optimism(choice, lab, ladders, error))
        return false;
    /* Only the upper end moves: the final fit has more rows than a fold's, which works the other way. */
    choice->interval.high += choice->optimism;
    return true;
}
