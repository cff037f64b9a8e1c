#include "family/network/curvature.h"

#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "base/text.h"

enum { MOST_STEPS = 64 };

typedef struct {
    const Trainer *trainer;
    Examples examples;
    uint32_t *order;
    float *moved, *gradient;
    double reach; /* of a finite difference; a power of two, which rounds nothing */
} Probe;

static void add_gradient_at(const Probe *probe, const double *direction, double distance) {
    const Trainer *trainer = probe->trainer;
    bool linear = trainer->network.depth == 0;
    size_t rows = probe->examples.count, pieces = (rows + MOST_PASS_ROWS - 1) / MOST_PASS_ROWS;
    for (size_t at = 0; at < trainer->optimiser.count; at++)
        probe->moved[at] = (linear ? 0 : trainer->parameters[at]) + (float)(distance * direction[at]);
    for (size_t piece = 0, first = 0; piece < pieces; first = rows * ++piece / pieces) {
        pass_load(trainer->pass, &probe->examples, probe->order, first, rows * (piece + 1) / pieces - first);
        pass_forward(trainer->pass, probe->moved, &(Training){0});
        pass_backward(trainer->pass, probe->moved, 0, (float)(0.5 / distance / (double)rows),
                      probe->gradient);
    }
}

/* A central difference of gradients. For squared error and no hidden layer it is exact at any distance. */
static void hessian_times(const Probe *probe, const double *direction, double *product) {
    const Trainer *trainer = probe->trainer;
    memset(probe->gradient, 0, trainer->network.trained_count * sizeof(float));
    add_gradient_at(probe, direction, probe->reach);
    add_gradient_at(probe, direction, -probe->reach);
    for (size_t at = 0; at < trainer->optimiser.count; at++)
        product[at] = probe->gradient[at] +
                      (at < trainer->network.weight_count ? trainer->recipe.l2 * direction[at] : 0);
}

/* Lanczos's method. Lost orthogonality only repeats the largest eigenvalue, so three vectors suffice. */
static double largest_eigenvalue(const Probe *probe, size_t steps, Matrix vectors) {
    size_t count = vectors.rows, done = 0;
    double diagonal[MOST_STEPS], beside[MOST_STEPS];
    Random random = random_stream(0, 0);
    for (size_t at = 0; at < count; at++)
        vectors.values[at] = random_uniform(&random) - 0.5;
    double length = sqrt(vector_dot(vectors.values, vectors.values, count));
    for (; done < steps && (done == 0 || length > 1e-5 * fabs(diagonal[0])); done++) {
        double *current = matrix_column(vectors, done % 3), *next = matrix_column(vectors, (done + 1) % 3);
        vector_scale(current, 1 / length, count);
        hessian_times(probe, current, next);
        diagonal[done] = vector_dot(current, next, count);
        vector_add(next, -diagonal[done], current, count);
        if (done > 0)
            vector_add(next, -length, matrix_column(vectors, (done + 2) % 3), count);
        beside[done] = length = sqrt(vector_dot(next, next, count));
    }
    return done > 0 && LAPACKE_dsterf((int)done, diagonal, beside) == 0 ? diagonal[done - 1] : NAN;
}

/* A row's squared length, with each row counted by that length, as the long ones do the harm. */
static double row_sharpness(const Examples *examples, size_t rows) {
    double squares = 0, fourths = 0;
    for (size_t at = 0; at < rows; at++) {
        size_t row = at * examples->count / rows;
        double square = 1;
        for (const float *input = examples->inputs + row * examples->width, *end = input + examples->width;
             input < end; input++)
            square += (double)*input * *input;
        square *= examples->weights[row];
        squares += square;
        fourths += square * square;
    }
    return fourths / squares;
}

bool curvature_measure(const Trainer *trainer, size_t rows, size_t steps, double *curvature) {
    const Network *network = &trainer->network;
    size_t count = trainer->optimiser.count;
    rows = MIN(rows, trainer->learning.count);
    g_auto(Arena) arena = {0};
    Probe probe = {trainer,
                   trainer->learning,
                   ARENA_NEW(&arena, uint32_t, rows),
                   ARENA_ZEROED(&arena, float, network->size),
                   ARENA_NEW(&arena, float, network->trained_count),
                   exp2(round(log2(0.02 / sqrt(row_sharpness(&trainer->learning, rows)))))};
    Matrix vectors = matrix_new(&arena, count, 3);
    if (arena.failed)
        return false;
    for (size_t at = 0; at < rows; at++)
        probe.order[at] = (uint32_t)(at * trainer->learning.count / rows);
    probe.examples.count = rows;
    /* A linear model's Hessian is the same for any targets, and without them nothing has to cancel. */
    if (network->depth == 0)
        probe.examples.targets = NULL;
    *curvature = largest_eigenvalue(&probe, MIN(MIN(steps, count), (size_t)MOST_STEPS), vectors);
    /* Among K equally likely classes the softmax curves by 1 / K, and between two rivals by 1 / 2 (Böhning).
     */
    if (network->depth == 0 || trainer->epoch == 0)
        *curvature *= fmax((double)network->layers[network->depth].outputs / 2, 1);
    return true;
}

double rate_limit(OptimiserKind optimiser, double curvature) {
    return 2 * (1 + (optimiser == OPTIMISER_MOMENTUM ? MOMENTUM : 0)) / curvature;
}

/* Adam moves every weight by about the rate, so a unit's value moves by the rate times its inputs. */
static double adam_rate(const Network *network) {
    size_t widest = 1;
    for (size_t layer = 0; layer <= network->depth; layer++)
        widest = MAX(widest, network->layers[layer].inputs);
    return fmin(0.01, 0.4 / (double)widest);
}

/* Half the limit, with the further curvature that a small batch may meet. Momentum piles up ten gradients,
 * and a network grows sharper as it learns, so each of those takes a margin. */
bool rate_automatic(const Trainer *trainer, double *rate) {
    enum { ROWS = 1024, STEPS = 8 };
    const Recipe *recipe = &trainer->recipe;
    const Examples *examples = &trainer->learning;
    double curvature = 0, best = adam_rate(&trainer->network);
    if (recipe->optimiser != OPTIMISER_ADAM) {
        if (!curvature_measure(trainer, ROWS, STEPS, &curvature))
            return false;
        double left_out = fmax(1 - (double)recipe->batch / (double)examples->count, 0);
        curvature += 8 * left_out * row_sharpness(examples, MIN(examples->count, (size_t)ROWS)) /
                     (double)recipe->batch;
        best = (recipe->optimiser == OPTIMISER_MOMENTUM ? 0.25 : 1) * (recipe->hidden.depth ? 0.5 : 1) /
               (curvature > 0 ? curvature : 1);
    }
    *rate = round_to_digits(best, 2);
    return true;
}
