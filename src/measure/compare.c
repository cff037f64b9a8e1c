#include "measure/compare.h"

#include <math.h>

#include "base/chance.h"

Estimate block_estimate(const double *sums, const double *subtracted, const double *weights, size_t blocks) {
    double total = 0, weight = 0, count = 0, squares = 0;
    for (size_t block = 0; block < blocks; block++) {
        total += sums[block] - (subtracted ? subtracted[block] : 0);
        weight += weights[block];
        count += weights[block] > 0;
    }
    double mean = total / weight;
    for (size_t block = 0; block < blocks; block++) {
        double deviation =
            (sums[block] - (subtracted ? subtracted[block] : 0) - mean * weights[block]) / weight;
        squares += deviation * deviation;
    }
    return (Estimate){mean, count > 1 ? sqrt(squares * count / (count - 1)) : INFINITY, fmax(count - 1, 1)};
}

Estimate loss_estimate(const Lab *lab, const Score *score) {
    return block_estimate(score->block_loss, NULL, lab->block_weights, lab->plan->blocks.count);
}

Estimate loss_excess(const Lab *lab, const Score *score, const Score *rival) {
    return block_estimate(score->block_loss, rival->block_loss, lab->block_weights, lab->plan->blocks.count);
}

Estimate loss_excess_capped(const Lab *lab, const Score *score, const Score *rival) {
    double capped[MOST_BLOCKS];
    for (size_t block = 0; block < lab->plan->blocks.count; block++) {
        double cap = 4 * rival->validation * lab->block_weights[block];
        capped[block] = CLAMP(score->block_loss[block] - rival->block_loss[block], -cap, cap);
    }
    return block_estimate(capped, NULL, lab->block_weights, lab->plan->blocks.count);
}

bool score_dominated(const Lab *lab, const Score *score) {
    enum { MANY = 30 };
    double most = 0;
    if (lab->data->classes || lab->scored_blocks < MANY || !score_validated(score))
        return false;
    for (size_t block = 0; block < lab->plan->blocks.count; block++)
        most = fmax(most, score->block_loss[block]);
    return 3 * most > 2 * score->validation * lab->scored_weight;
}

double estimate_chance(Estimate estimate) {
    if (estimate.error == 0)
        return estimate.value > 0 ? 0 : 1;
    return student_tail(estimate.value / estimate.error, estimate.freedom);
}

Interval loss_interval(Estimate loss) {
    if (!isfinite(loss.error))
        return (Interval){NAN, NAN};
    double reach = student_quantile(0.05, loss.freedom) * loss.error;
    if (loss.value <= 0)
        return (Interval){0, reach};
    /* Past a ratio of e, a handful of rows would give an upper end of no meaning; it goes on in a line. */
    double ratio = reach / loss.value;
    return (Interval){loss.value * exp(-ratio), loss.value * (ratio < 1 ? exp(ratio) : M_E * ratio)};
}

Interval lab_interval(const Lab *lab, Loss loss, Estimate estimate) {
    Interval interval = loss_interval(estimate);
    const Costs *costs = lab->metric->costs;
    double dearest = loss == LOSS_WRONG_CLASS || loss == LOSS_RANK;
    for (size_t at = 0; loss == LOSS_COST && at < costs->classes * costs->classes; at++)
        dearest = fmax(dearest, costs->prices[at]);
    double unseen = dearest * binomial_upper(0, lab_independent_rows(lab));
    interval.high = interval.high < unseen ? unseen : interval.high;
    return interval;
}
