#include "family/linear/logistic.h"

#include <math.h>
#include <string.h>

#include "family/linear/cost.h"

/* Only classes that a model separates, under almost no penalty, get near the first limit. */
enum { MOST_STEPS = 300, MOST_HALVINGS = 30, NEWTON_STEPS = 2 };

static const double BINARY_TOLERANCE = 1e-8, MULTINOMIAL_TOLERANCE = 1e-7;
static const double SMALL_LOSS = 1e-2;     /* below it, the tolerance shrinks no further */
static const double FAINTEST_RIDGE = 1e-9; /* gives separable classes a minimum */
static const double ENOUGH_DESCENT = 1e-4; /* Armijo's share of the promised gain */
static const double MOST_DRIFT = 2;        /* of the mean curvature, before the blocks are out of date */

static size_t size_of(const Logistic *logistic) {
    return logistic->likelihood.outputs * logistic->likelihood.width;
}

static Point point_new(size_t size, Arena *arena) {
    return (Point){.values = ARENA_NEW(arena, double, size), .gradient = ARENA_NEW(arena, double, size)};
}

Logistic logistic_new(const Problem *problem, Batches batches, Arena *arena) {
    size_t outputs = dataset_outputs(problem->task->data), width = block_width(&batches.items[0].block);
    size_t size = outputs * width;
    Logistic logistic = {.problem = problem,
                         .likelihood = likelihood_new(batches, outputs, arena),
                         .penalty = {ARENA_ZEROED(arena, double, size), ARENA_ZEROED(arena, double, size)},
                         .point = point_new(size, arena),
                         .trial = point_new(size, arena),
                         .movable = ARENA_NEW(arena, bool, outputs),
                         .blocks = ARENA_NEW(arena, Quadratic, outputs),
                         .secants = secants_new(size, arena),
                         .moving = ARENA_ZEROED(arena, bool, size),
                         .proximal = ARENA_NEW(arena, double, size),
                         .proposal = ARENA_NEW(arena, double, size),
                         .spare = ARENA_NEW(arena, double, size),
                         .tolerance = outputs == 1 ? BINARY_TOLERANCE : MULTINOMIAL_TOLERANCE};
    for (size_t output = 0; !arena->failed && output < outputs; output++)
        logistic.blocks[output] = quadratic_new(width, logistic.penalty, arena);
    if (!arena->failed)
        likelihood_start(&logistic.likelihood, logistic.point.values, logistic.movable);
    return logistic;
}

void logistic_penalise(Logistic *logistic, double lasso, double ridge, const double *units) {
    size_t width = logistic->likelihood.width;
    bool ridge_changed = false;
    logistic->has_lasso = lasso > 0;
    ridge = lasso < FAINTEST_RIDGE ? fmax(ridge, FAINTEST_RIDGE) : ridge;
    for (size_t first = 0; first < size_of(logistic); first += width)
        for (size_t column = 1; column < width; column++) {
            double unit = units ? units[column] : 1;
            ridge_changed |= logistic->penalty.ridge[first + column] != ridge * unit * unit;
            logistic->penalty.ridge[first + column] = ridge * unit * unit;
            logistic->penalty.lasso[first + column] = lasso > 0 ? lasso * unit : 0;
        }
    for (size_t output = 0; ridge_changed && output < logistic->likelihood.outputs; output++)
        quadratic_forget(&logistic->blocks[output]);
}

static double objective(const Logistic *logistic, const Point *point) {
    double sum = point->measure.loss;
    for (size_t i = 0; i < size_of(logistic); i++) {
        double size = fabs(point->values[i]);
        sum += size > 0 ? (logistic->penalty.lasso[i] + logistic->penalty.ridge[i] * size / 2) * size : 0;
    }
    return sum;
}

/* How far the objective would fall on the way to `values`, if the loss and the ridge were planes. */
static double promised_gain(const Logistic *logistic, const double *values) {
    const Point *point = &logistic->point;
    double gain = 0;
    for (size_t i = 0; i < size_of(logistic); i++) {
        double from = point->values[i], step = values[i] - from;
        if (step != 0)
            gain -= (point->gradient[i] + logistic->penalty.ridge[i] * from) * step +
                    logistic->penalty.lasso[i] * (fabs(values[i]) - fabs(from));
    }
    return gain;
}

bool logistic_refresh(Logistic *logistic) {
    for (size_t output = 0; output < logistic->likelihood.outputs; output++) {
        Quadratic *block = &logistic->blocks[output];
        quadratic_forget(block);
        if (!likelihood_hessian(&logistic->likelihood, output, block->curvature, logistic->problem))
            return false;
    }
    logistic->block_curvature = logistic->point.measure.curvature;
    logistic->wasted_passes = 0;
    logistic->secants.count = 0;
    return true;
}

static bool blocks_are_stale(const Logistic *logistic) {
    const Likelihood *likelihood = &logistic->likelihood;
    double now = logistic->point.measure.curvature, then = logistic->block_curvature;
    const Block *block = &likelihood->batches.items[0].block;
    Shape shape = {(double)likelihood->rows, (double)block->dense.columns, (double)block->groups,
                   (double)likelihood->width, (double)likelihood->outputs};
    /* New blocks save only some of the passes, so they wait until twice their cost has gone. They also clear
     * the secants, which alone know how several classes are linked, so those get the time to fill. */
    double worth = 2 * hessian_cost(shape) / pass_cost(shape) + (likelihood->outputs > 1 ? SECANT_MEMORY : 0);
    return then == 0 || now > then * MOST_DRIFT || then > now * MOST_DRIFT || logistic->wasted_passes > worth;
}

/* Adding the same to every class changes no probability. The blocks do not know that, and under a ridge the
 * minimum has none of it, so it is taken out. */
static void remove_common_shift(const Logistic *logistic, double *vector) {
    size_t width = logistic->likelihood.width, outputs = logistic->likelihood.outputs;
    for (size_t column = 0; outputs > 1 && column < (logistic->has_lasso ? 1 : width); column++) {
        double sum = 0, count = 0;
        for (size_t output = 0; output < outputs; output++) {
            sum += logistic->movable[output] ? vector[output * width + column] : 0;
            count += logistic->movable[output];
        }
        for (size_t output = 0; output < outputs; output++)
            vector[output * width + column] -= logistic->movable[output] ? sum / count : 0;
    }
}

static void divide_by_blocks(const void *context, double *vector) {
    const Logistic *logistic = context;
    remove_common_shift(logistic, vector);
    for (size_t output = 0; output < logistic->likelihood.outputs; output++)
        quadratic_divide(&logistic->blocks[output], vector + output * logistic->likelihood.width);
    remove_common_shift(logistic, vector);
}

/* Sets `proximal` and `moving`. Without a lasso every value moves, and `proximal` is only the start. */
static bool choose_support(Logistic *logistic) {
    const Problem *problem = logistic->problem;
    size_t width = logistic->likelihood.width;
    memcpy(logistic->proximal, logistic->point.values, size_of(logistic) * sizeof(double));
    for (size_t output = 0; output < logistic->likelihood.outputs; output++) {
        if (!logistic->movable[output])
            continue;
        Quadratic *block = &logistic->blocks[output];
        double *values = logistic->proximal + output * width;
        double *slope =
            memcpy(logistic->spare, logistic->point.gradient + output * width, width * sizeof *slope);
        if (!logistic->has_lasso)
            quadratic_support(block, values);
        else if (!quadratic_minimise(block, values, slope, problem->task->worker, problem->error))
            return false;
        memcpy(logistic->moving + output * width, block->supported, width * sizeof(bool));
    }
    return true;
}

/* The objective's gradient under the signs of `proximal`, once the values that it drops are at zero. */
static void find_slope(const Logistic *logistic, double *slope) {
    size_t width = logistic->likelihood.width, size = size_of(logistic);
    const double *values = logistic->point.values;
    memcpy(slope, logistic->point.gradient, size * sizeof *slope);
    for (size_t i = 0; i < size; i++)
        if (logistic->moving[i])
            slope[i] += logistic->penalty.ridge[i] * values[i] +
                        copysign(logistic->penalty.lasso[i], logistic->proximal[i]);
        else if (values[i] != logistic->proximal[i])
            vector_add(slope + i / width * width, -values[i],
                       matrix_column(logistic->blocks[i / width].curvature, i % width), width);
}

/* Sets `proposal` to the quasi-Newton point, with zero for a value that would change its sign. */
static void propose(Logistic *logistic) {
    double *ascent = logistic->spare;
    find_slope(logistic, ascent);
    secants_divide(&logistic->secants, logistic->penalty.ridge, logistic->moving, divide_by_blocks, logistic,
                   ascent);
    for (size_t i = 0; i < size_of(logistic); i++) {
        double value = logistic->moving[i] ? logistic->point.values[i] - ascent[i] : logistic->proximal[i];
        logistic->proposal[i] =
            logistic->penalty.lasso[i] > 0 && value * logistic->proximal[i] < 0 ? 0 : value;
    }
}

/* Where probabilities are near 0 or 1 the curvature vanishes and Newton's step can be astronomical. So no
 * value moves by more than the largest one's size, plus 1. */
static double trusted_length(const Logistic *logistic, const double *goal) {
    double largest = 0, longest = 0;
    for (size_t i = 0; i < size_of(logistic); i++) {
        largest = MAX(largest, logistic->moving[i] ? fabs(logistic->point.values[i]) : 0);
        longest = MAX(longest, fabs(goal[i] - logistic->point.values[i]));
    }
    return fmin(1, (largest + 1) / longest);
}

/* Moves toward `goal`, halving the step until the objective falls. False if it never does. */
static bool descend(Logistic *logistic, const double *goal, size_t most_halvings) {
    Point from = logistic->point, to = logistic->trial;
    double before = objective(logistic, &from), gain = promised_gain(logistic, goal);
    double length = trusted_length(logistic, goal);
    for (size_t halvings = 0; gain > 0 && halvings <= most_halvings; halvings++) {
        for (size_t i = 0; i < size_of(logistic); i++)
            to.values[i] = from.values[i] + length * (goal[i] - from.values[i]);
        to.measure = likelihood_measure(&logistic->likelihood, to.values, to.gradient);
        if (objective(logistic, &to) <= before - ENOUGH_DESCENT * length * gain) {
            secants_add(&logistic->secants, from.values, to.values, from.gradient, to.gradient);
            logistic->point = to;
            logistic->trial = from;
            return true;
        }
        logistic->wasted_passes++;
        length /= 2;
    }
    return false;
}

static void measure_point(Logistic *logistic) {
    Point *point = &logistic->point;
    point->measure = likelihood_measure(&logistic->likelihood, point->values, point->gradient);
}

/* Where the next step leads if its quasi-Newton correction fails. */
static const double *plain_goal(const Logistic *logistic) {
    return logistic->has_lasso ? logistic->proximal : logistic->proposal;
}

typedef enum { MOVED, STUCK, ARRIVED } Outcome;

static Outcome take_step(Logistic *logistic) {
    propose(logistic);
    double enough = logistic->tolerance * (objective(logistic, &logistic->point) + SMALL_LOSS);
    if (fabs(promised_gain(logistic, plain_goal(logistic))) <= enough)
        return ARRIVED;
    if ((logistic->has_lasso && descend(logistic, logistic->proposal, 1)) ||
        descend(logistic, plain_goal(logistic), MOST_HALVINGS))
        return MOVED;
    measure_point(logistic); /* the likelihood was left at the last trial */
    return STUCK;
}

bool logistic_solve(Logistic *logistic, double *values) {
    if (logistic->block_curvature == 0)
        measure_point(logistic);
    Outcome outcome = MOVED;
    for (size_t step = 0; step < MOST_STEPS; step++) {
        bool refresh = outcome != MOVED || blocks_are_stale(logistic);
        if (!problem_continue(logistic->problem) || (refresh && !logistic_refresh(logistic)) ||
            !choose_support(logistic))
            return false;
        outcome = take_step(logistic);
        if (outcome != MOVED && (refresh || outcome == ARRIVED))
            break;
        logistic->wasted_passes += step >= NEWTON_STEPS;
    }
    /* The last step is too short to need a pass that checks it. */
    memcpy(values, outcome == ARRIVED ? plain_goal(logistic) : logistic->point.values,
           size_of(logistic) * sizeof *values);
    return true;
}
