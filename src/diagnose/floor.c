#include "diagnose/floor.h"

#include <math.h>

/* The spread among equal inputs speaks for the table when most rows have a twin. No spread at all is the mark
 * of copied rows, and twins within a group or a series are more alike than strangers. */
static bool repeats_show_noise(const Study *study) {
    const Wall *wall = &study->wall;
    return 4 * wall->repeated_rows >= 3 * wall->rows && wall->squared_sum > 0 && !study->lab.plan->ties.unit;
}

/* The pick's error, less its variance: what is left is noise, and whatever bias all the families share. */
static double noise_under_pick(const Study *study) {
    const Score *pick = study->choice.pick;
    return fmax(pick->squared - parts_variance(pick), fmin(pick->train_squared, pick->squared));
}

/* Other losses are carried over by how far the pick's squared error is from the noise. */
static double as_loss(const Study *study, double noise) {
    const Score *pick = study->choice.pick;
    Loss loss = study->lab.metric->loss;
    if (loss == LOSS_SQUARED)
        return noise;
    if (!pick || !study->choice.best)
        return NAN;
    double share = pick->squared > 0 ? noise / pick->squared : 1;
    return pick->validation * (loss == LOSS_ABSOLUTE ? sqrt(share) : share);
}

Floor floor_estimate(const Study *study) {
    const Score *pick = study->choice.pick;
    Floor floor = {.noise = NAN};
    if (repeats_show_noise(study))
        floor = (Floor){.noise = fmin(study->wall.noise, pick ? pick->squared : NAN),
                        .method = "repeated-inputs"};
    else if (pick && pick->growth)
        floor = (Floor){.noise = noise_under_pick(study), .method = "best-model"};
    floor.rough = pick && (2 * floor.noise < pick->squared || study->standard.in_doubt);
    floor.loss = as_loss(study, floor.noise);
    Loss loss = study->lab.metric->loss;
    if (isnan(floor.loss) || loss == LOSS_WRONG_CLASS || loss == LOSS_RANK || loss == LOSS_COST)
        floor.reason =
            floor.method
                ? "this metric has no noise part to estimate; see the floor under --metric brier or rmse"
            : !study->request.is_check ? "estimating it takes every family, which `fitladder check` fits"
                                       : "there is no validation error to estimate it from";
    return floor;
}
