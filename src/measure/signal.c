#include "measure/signal.h"

#include <math.h>

static const double FALSE_ALARMS = 0.01;

/* Two tests, as neither is strong everywhere. The held-out likelihood ratio against the constant finds a
 * large gain in few rows; its mean over the rungs is again such a ratio, which allows for their number (Vovk
 * and Wang 2021). It trusts a bell curve, so a gain that rests on one or two rows is not counted. The paired
 * test finds a small gain in many rows. On noise, folds share each chance pattern, which doubles that test's
 * variance. */
bool signal_found(const Lab *lab, Ladder *ladders, const Score *constant) {
    double rungs = 0, ratios = 0, least_chance = 1;
    EACH_SCORE (score, ladders) {
        if (!score_validated(score) || score->model.family == constant->model.family)
            continue;
        rungs++;
        Estimate gain = loss_excess(lab, constant, score);
        if (gain.value > 1.5 * gain.error)
            ratios += pow(constant->squared / score->squared, lab_independent_rows(lab) / 2);
        gain.error *= M_SQRT2;
        least_chance = fmin(least_chance, estimate_chance(gain));
    }
    return rungs > 0 && (ratios / rungs > 1 / FALSE_ALARMS || least_chance * rungs < FALSE_ALARMS);
}
