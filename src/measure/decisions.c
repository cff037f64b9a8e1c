#include "measure/decisions.h"

#include <math.h>

#include "base/chance.h"
#include "measure/tally.h"

Decider cut_decider(const Lab *lab, const Score *score, size_t cut) {
    return (Decider){lab->metric->costs, score->cut_adjustment[cut]};
}

/* Steps through every held-out prediction of every cut. */
typedef struct {
    const Lab *lab;
    const Score *score;
    size_t cut, next;
    uint32_t row;
    const double *predictions; /* the outputs are plan->scored apart */
    double actual, decided, weight;
} Walk;

static bool walk_on(Walk *walk) {
    const Plan *plan = walk->lab->plan;
    const Dataset *data = walk->lab->data;
    if (walk->next == plan->scored)
        return false;
    while (walk->next == plan->cuts[walk->cut].offset + plan->cuts[walk->cut].score.count)
        walk->cut++;
    walk->row = plan->cuts[walk->cut].score.index[walk->next - plan->cuts[walk->cut].offset];
    walk->predictions = walk->score->held_out + walk->next++;
    walk->actual = data->target[walk->row];
    walk->decided = decide(cut_decider(walk->lab, walk->score, walk->cut), walk->predictions, plan->scored,
                           dataset_outputs(data), data->classes);
    walk->weight = dataset_weight(data, walk->row);
    return true;
}

/* How often each scored row is held out. */
static double times_scored(const Plan *plan) {
    return plan->options.kind == SPLIT_LEAVE_OUT ? (double)plan->scored / (double)plan->pool.count
                                                 : (double)plan->options.repeats;
}

bool held_out_loss(const Lab *lab, const Score *score, Loss loss, Estimate *estimate, fl_error *error) {
    const Plan *plan = lab->plan;
    double sums[MOST_BLOCKS] = {0};
    for (size_t cut = 0; cut < plan->cut_count; cut++) {
        g_auto(Arena) arena = {0};
        Rows rows = plan->cuts[cut].score;
        const double *losses = cut_losses(lab->data, plan, cut, score->held_out, loss,
                                          cut_decider(lab, score, cut), &arena, error);
        if (!losses)
            return false;
        for (size_t at = 0; at < rows.count; at++)
            sums[blocks_find(&plan->blocks, rows.index[at])] +=
                dataset_weight(lab->data, rows.index[at]) * losses[at];
    }
    *estimate = block_estimate(sums, NULL, lab->block_weights, plan->blocks.count);
    return true;
}

Share held_out_share(const Lab *lab, const Score *score, ShareKind kind, size_t class_id) {
    const Plan *plan = lab->plan;
    double right[MOST_BLOCKS] = {0}, weights[MOST_BLOCKS] = {0}, weight = 0, squares = 0, rows = 0;
    for (Walk walk = {lab, score}; walk_on(&walk);) {
        if (kind != SHARE_RIGHT && (kind == SHARE_RECALL ? walk.actual : walk.decided) != (double)class_id)
            continue;
        size_t block = blocks_find(&plan->blocks, walk.row);
        right[block] += walk.actual == walk.decided ? walk.weight : 0;
        weights[block] += walk.weight;
        weight += walk.weight;
        squares += walk.weight * walk.weight;
        rows += 1 / times_scored(plan);
    }
    if (rows == 0)
        return (Share){NAN, {0, 1}, 0};
    Estimate share = block_estimate(right, NULL, weights, plan->blocks.count);
    /* Uneven weights, and rows tied by groups or time, are worth fewer independent rows (Kish 1965). With no
     * mistake to measure that by, each block counts as one. */
    double worth = weight * weight / squares / times_scored(plan);
    if (plan->ties.unit)
        worth = fmin(worth, share.error > 1e-12 && isfinite(share.error)
                                ? share.value * (1 - share.value) / pow(share.error, 2)
                                : share.freedom + 1);
    return (Share){
        share.value, {1 - binomial_upper(1 - share.value, worth), binomial_upper(share.value, worth)}, rows};
}

double *held_out_confusion(const Lab *lab, const Score *score, Arena *arena) {
    size_t classes = lab->data->classes;
    double *confusion = ARENA_ZEROED(arena, double, classes *classes);
    for (Walk walk = {lab, score}; confusion && walk_on(&walk);)
        confusion[(size_t)walk.actual * classes + (size_t)walk.decided] += walk.weight;
    for (size_t at = 0; confusion && at < classes * classes; at++)
        confusion[at] /= times_scored(lab->plan);
    return confusion;
}

void held_out_calibration(const Lab *lab, const Score *score, CalibrationBin bins[CALIBRATION_BINS]) {
    size_t outputs = dataset_outputs(lab->data), stride = lab->plan->scored;
    memset(bins, 0, CALIBRATION_BINS * sizeof *bins);
    for (Walk walk = {lab, score}; walk_on(&walk);) {
        size_t class_id = outputs > 1 ? likeliest_class(walk.predictions, stride, outputs) : 1;
        double chance = class_probability(walk.predictions, stride, outputs, class_id);
        CalibrationBin *bin = &bins[(size_t)CLAMP(chance * CALIBRATION_BINS, 0, CALIBRATION_BINS - 1)];
        bin->rows += walk.weight;
        bin->predicted += walk.weight * chance;
        bin->observed += walk.actual == (double)class_id ? walk.weight : 0;
    }
    for (CalibrationBin *bin = bins; bin < bins + CALIBRATION_BINS; bin++)
        *bin = (CalibrationBin){bin->rows / times_scored(lab->plan), bin->predicted / bin->rows,
                                bin->observed / bin->rows};
}
