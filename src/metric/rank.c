#include "metric/rank.h"

#include "base/arena.h"
#include "base/sort.h"

typedef struct {
    const Outcomes *outcomes;
    double class_id;
    uint64_t *keys;
    uint32_t *order;
    double *misplaced; /* a row each: the share of the other side that is ranked wrongly against it */
} Ranking;

static bool is_positive(const Ranking *ranking, size_t row) {
    return ranking->outcomes->target[row] == ranking->class_id;
}

/* Returns 1 - AUC. `totals` holds the weight of the negatives, then of the positives. A tie counts half. */
static double place_rows(const Ranking *ranking, const double totals[2]) {
    const Outcomes *outcomes = ranking->outcomes;
    double below[2] = {0, 0}, wrong = 0;
    for (size_t first = 0, end = 0; first < outcomes->rows; first = end) {
        double tied[2] = {0, 0};
        for (end = first; end < outcomes->rows && ranking->keys[end] == ranking->keys[first]; end++)
            tied[is_positive(ranking, ranking->order[end])] += outcome_weight(outcomes, ranking->order[end]);
        double misplaced[2] = {(below[1] + tied[1] / 2) / totals[1],
                               MAX(1 - (below[0] + tied[0] / 2) / totals[0], 0)};
        for (size_t at = first; at < end; at++)
            ranking->misplaced[ranking->order[at]] = misplaced[is_positive(ranking, ranking->order[at])];
        wrong += tied[0] * misplaced[0];
        below[0] += tied[0];
        below[1] += tied[1];
    }
    return wrong / totals[0];
}

bool rank_losses(const Outcomes *outcomes, double *losses, fl_error *error) {
    size_t rows = outcomes->rows, ranked = 0;
    g_auto(Arena) arena = {0};
    Ranking ranking = {outcomes, 1, ARENA_NEW(&arena, uint64_t, rows), ARENA_NEW(&arena, uint32_t, rows),
                       ARENA_NEW(&arena, double, rows)};
    if (arena.failed)
        return fail_memory(error);
    memset(losses, 0, rows * sizeof *losses);
    for (size_t output = 0; output < outcomes->outputs; output++) {
        double totals[2] = {0, 0};
        ranking.class_id = outcomes->outputs > 1 ? (double)output : 1;
        for (uint32_t row = 0; row < rows; row++) {
            totals[is_positive(&ranking, row)] += outcome_weight(outcomes, row);
            ranking.keys[row] = sort_key(outcomes->predictions[output * rows + row]);
            ranking.order[row] = row;
        }
        if (totals[0] == 0 || totals[1] == 0)
            continue;
        if (!sort_by_key(ranking.keys, ranking.order, rows, error))
            return false;
        double mean = place_rows(&ranking, totals);
        for (size_t row = 0; row < rows; row++)
            losses[row] += mean + (ranking.misplaced[row] - mean) * (totals[0] + totals[1]) /
                                      totals[is_positive(&ranking, row)];
        ranked++;
    }
    for (size_t row = 0; row < rows; row++)
        losses[row] = ranked ? losses[row] / (double)ranked : 0.5;
    return true;
}
