#include "family/linear/likelihood.h"

#include <math.h>
#include <string.h>

#include "base/vector.h"
#include "family/linear/link.h"

/* The score of a class that the fitting rows lack: its probability is zero to 43 places. */
static const double ABSENT = -100;

Likelihood likelihood_new(Batches batches, size_t outputs, Arena *arena) {
    Matrix longest = batches.items[0].block.dense;
    Likelihood likelihood = {
        .batches = batches, .width = block_width(&batches.items[0].block), .outputs = outputs};
    for (size_t index = 0; index < batches.count; index++)
        likelihood.rows += batches.items[index].block.dense.rows;
    likelihood.curvatures = ARENA_NEW(arena, double, (likelihood.rows * outputs));
    likelihood.residuals = ARENA_NEW(arena, double, (longest.rows * outputs));
    likelihood.spare = ARENA_NEW(arena, double, (longest.stride * (longest.columns + 1)));
    return likelihood;
}

static double class_weight(const Likelihood *likelihood, size_t class) {
    double weight = 0;
    for (size_t index = 0; index < likelihood->batches.count; index++) {
        const Batch *batch = &likelihood->batches.items[index];
        for (size_t row = 0; row < batch->block.dense.rows; row++)
            weight += batch->weights[row] * (batch->targets[row] == (double)class);
    }
    return weight;
}

void likelihood_start(const Likelihood *likelihood, double *values, bool *movable) {
    size_t width = likelihood->width, present = 0;
    memset(values, 0, likelihood->outputs * width * sizeof *values);
    if (likelihood->outputs == 1) {
        double log_odds = log(class_weight(likelihood, 1)) - log(class_weight(likelihood, 0));
        movable[0] = isfinite(log_odds);
        values[0] = movable[0] ? log_odds : copysign(ABSENT, log_odds);
        return;
    }
    double sum = 0;
    for (size_t output = 0; output < likelihood->outputs; output++) {
        values[output * width] = log(class_weight(likelihood, output));
        movable[output] = isfinite(values[output * width]);
        present += movable[output];
        sum += movable[output] ? values[output * width] : 0;
    }
    for (size_t output = 0; output < likelihood->outputs; output++) {
        values[output * width] = movable[output] ? values[output * width] - sum / (double)present : ABSENT;
        movable[output] &= present > 1;
    }
}

/* A residual is the weight times p or times 1 - p, but for its sign. Returns the sum of the curvatures. */
VECTORISED static double find_curvatures(Matrix residuals, const double *weights, double *curvatures) {
    double sum = 0;
    for (size_t output = 0; output < residuals.columns; output++) {
#pragma omp simd reduction(+ : sum)
        for (size_t row = 0; row < residuals.rows; row++) {
            double size = fabs(matrix_column(residuals, output)[row]);
            double curvature = size < weights[row] ? size * (1 - size / weights[row]) : 0;
            curvatures[output * residuals.rows + row] = curvature;
            sum += curvature;
        }
    }
    return sum;
}

Measure likelihood_measure(Likelihood *likelihood, const double *values, double *gradient) {
    size_t width = likelihood->width, outputs = likelihood->outputs;
    double *curvatures = likelihood->curvatures, share = 1 / (double)likelihood->rows;
    Measure sum = {0};
    memset(gradient, 0, outputs * width * sizeof *gradient);
    for (size_t index = 0; index < likelihood->batches.count; index++) {
        const Batch *batch = &likelihood->batches.items[index];
        Matrix residuals = matrix_of(likelihood->residuals, batch->block.dense.rows, outputs);
        block_scores(&batch->block, matrix_of(values, width, outputs), residuals);
        sum.loss += link_residuals(residuals, batch->targets, batch->weights, likelihood->spare);
        block_add_cross(&batch->block, residuals, matrix_of(gradient, width, outputs));
        sum.curvature += find_curvatures(residuals, batch->weights, curvatures);
        curvatures += residuals.rows * outputs;
    }
    vector_scale(gradient, share, outputs * width);
    return (Measure){sum.loss * share, sum.curvature * share};
}

bool likelihood_hessian(const Likelihood *likelihood, size_t output, Matrix hessian, const Problem *problem) {
    size_t cells = likelihood->width * likelihood->width;
    const double *curvatures = likelihood->curvatures;
    memset(hessian.values, 0, cells * sizeof(double));
    for (size_t index = 0; index < likelihood->batches.count; index++) {
        if (!problem_continue(problem))
            return false;
        const Block *block = &likelihood->batches.items[index].block;
        const double *weights = curvatures + output * block->dense.rows;
        block_add_dense_gram(block, weights, likelihood->spare, hessian);
        block_add_sparse_gram(block, weights, likelihood->spare, hessian);
        curvatures += block->dense.rows * likelihood->outputs;
    }
    vector_scale(hessian.values, 1 / (double)likelihood->rows, cells);
    matrix_mirror(hessian);
    return true;
}
