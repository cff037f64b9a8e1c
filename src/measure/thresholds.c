#include "measure/thresholds.h"

void threshold_costs(const Lab *lab, const Score *score, double costs[THRESHOLD_STEPS]) {
    static const double mistakes[] = {0, 1, 1, 0};
    const double *prices = lab->metric->costs ? lab->metric->costs->prices : mistakes;
    double total = 0, change[THRESHOLD_STEPS] = {0};
    for (const Cut *cut = lab->plan->cuts; cut < lab->plan->cuts + lab->plan->cut_count; cut++)
        for (size_t at = 0; at < cut->score.count; at++) {
            uint32_t row = cut->score.index[at];
            const double *price = prices + 2 * (size_t)lab->data->target[row];
            double weight = dataset_weight(lab->data, row),
                   step = score->held_out[cut->offset + at] * THRESHOLD_STEPS;
            total += weight * price[1];
            change[(size_t)CLAMP(step, 0, THRESHOLD_STEPS - 1)] += weight * (price[0] - price[1]);
        }
    for (size_t step = 0; step < THRESHOLD_STEPS; step++) {
        costs[step] = MAX(total / lab->scored_weight, 0);
        total += change[step];
    }
}
