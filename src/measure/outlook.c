/* Five noisy points cannot settle the three numbers of `limit + rest * rows^-rate`, so no single law is
 * fitted. Every law on a grid is weighed by how well it meets the points and by what else is known of the
 * model: its limit is above the floor, what rows can remove is about its variance, and the rate is about that
 * at which its gap closes. */
#include "measure/outlook.h"

#include <math.h>

#include "base/chance.h"

enum { LIMITS = 33, RATES = 20, FEWEST_BLOCKS = 20 };
static const double SLOWEST_RATE = 0.15, FASTEST_RATE = 12; /* the fast end is a wild fit settling down */
static const double RATE_DOUBT = 0.7,
                    REST_DOUBT = 0.6; /* in logarithms: each hint is good to a factor of 2 */

/* Relative to the full fit: each level's share of the rows, the logarithm of its loss, and the doubt in that.
 */
typedef struct {
    double share[LEVEL_COUNT], height[LEVEL_COUNT], doubt[LEVEL_COUNT];
    size_t count;
    double floor, likely_rest, likely_rate;
} Evidence;

static double gap_at(const Growth *growth, size_t level) {
    return fmax(growth->levels[level].validation - growth->levels[level].train,
                1e-6 * growth->levels[LEVEL_ALL].validation);
}

static Evidence gather_evidence(const Score *score, Parts parts, double floor) {
    const Level *levels = score->growth->levels, *all = &levels[LEVEL_ALL];
    /* A linear model's gap is twice its variance, and closes at the rate 1. */
    double closing = isfinite(levels[LEVEL_HALF].validation)
                         ? log2(gap_at(score->growth, LEVEL_HALF) / gap_at(score->growth, LEVEL_ALL))
                         : 1;
    Evidence evidence = {.floor = CLAMP(floor / all->validation, 1e-12, 0.995),
                         .likely_rest = (parts.variance + (score->squared - score->train_squared) / 2) / 2 /
                                        score->squared,
                         .likely_rate = sqrt(CLAMP(closing, SLOWEST_RATE, FASTEST_RATE))};
    for (const Level *level = levels; level <= all; level++) {
        double height = log(level->validation / all->validation), halvings = log2(all->rows / level->rows);
        if (!isfinite(height + halvings) || level->lacks_class)
            continue;
        /* Chance, which is larger in smaller fits; the law's own misfit far from the end; and blow-ups. */
        double chance = 0.6 * sqrt((1 - evidence.floor) / all->rows) * (0.5 + halvings);
        evidence.share[evidence.count] = level->rows / all->rows;
        evidence.height[evidence.count] = height;
        evidence.doubt[evidence.count++] =
            hypot(chance + 0.1 * fabs(height) + 1e-3, 0.15 * fmax(height - 2 * halvings, 0));
    }
    return evidence;
}

static double law(double rest, double rate, double share) {
    return log1p(rest * (pow(share, -rate) - 1));
}

/* Student's t with 4 degrees of freedom: any one point or hint may be far off. */
static double log_likelihood(double miss) {
    return -2.5 * log1p(miss * miss / 4);
}

static double weigh(const Evidence *evidence, double rest, double rate) {
    const double trace = 0.003; /* a share of the loss that is as good as none */
    double misses[LEVEL_COUNT], offset = 0, precision = 0;
    for (size_t at = 0; at < evidence->count; at++) {
        misses[at] = evidence->height[at] - law(rest, rate, evidence->share[at]);
        offset += misses[at] / pow(evidence->doubt[at], 2);
        precision += 1 / pow(evidence->doubt[at], 2);
    }
    double sum = log_likelihood(log(rate / evidence->likely_rate) / RATE_DOUBT) +
                 log_likelihood(log((rest + trace) / fmax(evidence->likely_rest, trace)) / REST_DOUBT);
    for (size_t at = 0; at < evidence->count; at++)
        sum += log_likelihood((misses[at] - offset / precision) / evidence->doubt[at]);
    return exp(sum);
}

Forecast outlook_at(const Lab *lab, const Score *score, Parts parts, double floor, double times) {
    if (!(score->validation > 0 && score->squared > 0))
        return (Forecast){0};
    Evidence evidence = gather_evidence(score, parts, floor);
    double total = 0, sum = 0, squares = 0;
    for (size_t limit = 0; limit < LIMITS; limit++)
        for (size_t step = 0; step < RATES; step++) {
            double rest = 1 - pow(evidence.floor, pow((double)limit / (LIMITS - 1), 2));
            double rate = SLOWEST_RATE * pow(FASTEST_RATE / SLOWEST_RATE, (double)step / (RATES - 1));
            double weight = weigh(&evidence, rest, rate), change = law(rest, rate, times);
            total += weight;
            sum += weight * change;
            squares += weight * change * change;
        }
    /* The true curve is not on the grid, so the spread among the laws is widened; and today's loss is
     * uncertain too. */
    double change = sum / total,
           spread = sqrt(2.25 * fmax(squares / total - change * change, 0) + pow(0.3 * change, 2));
    Estimate now = loss_estimate(lab, score);
    double reach =
        hypot(NORMAL_95 * spread, fmin(student_quantile(0.05, now.freedom) * now.error / now.value, 2));
    Forecast forecast = {score->validation * exp(change),
                         {score->validation * exp(change - reach), score->validation * exp(change + reach)}};
    forecast.cannot_tell =
        evidence.count < 3 || lab->scored_blocks < FEWEST_BLOCKS || interval_tells_nothing(forecast.interval);
    return forecast;
}
