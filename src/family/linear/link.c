#include "family/linear/link.h"

#include <math.h>
#include <string.h>

#include "base/exponential.h"
#include "base/vector.h"

/* Scores further apart count as this far. It keeps products of probabilities clear of subnormal numbers. */
static const double WIDEST_GAP = 100;

/* Both leave the logarithm of a row's normaliser as top + log(total). */
VECTORISED static void logistic(double *scores, size_t rows, double *top, double *total) {
    for (size_t row = 0; row < rows; row++)
        total[row] = fabs(scores[row]) < WIDEST_GAP ? -fabs(scores[row]) : -WIDEST_GAP;
    vector_exp(total, rows);
    for (size_t row = 0; row < rows; row++) {
        double score = scores[row], odds = total[row];
        top[row] = score > 0 ? score : 0;
        total[row] = 1 + odds;
        scores[row] = (score > 0 ? 1 : odds) / (1 + odds);
    }
}

VECTORISED static void softmax(Matrix scores, double *top, double *total) {
    memcpy(top, scores.values, scores.rows * sizeof *top);
    memset(total, 0, scores.rows * sizeof *total);
    for (size_t output = 1; output < scores.columns; output++) {
        const double *column = matrix_column(scores, output);
        for (size_t row = 0; row < scores.rows; row++)
            top[row] = column[row] > top[row] ? column[row] : top[row];
    }
    for (size_t output = 0; output < scores.columns; output++) {
        double *column = matrix_column(scores, output);
        for (size_t row = 0; row < scores.rows; row++)
            column[row] = column[row] - top[row] > -WIDEST_GAP ? column[row] - top[row] : -WIDEST_GAP;
        vector_exp(column, scores.rows);
        for (size_t row = 0; row < scores.rows; row++)
            total[row] += column[row];
    }
    for (size_t output = 0; output < scores.columns; output++)
        for (size_t row = 0; row < scores.rows; row++)
            matrix_column(scores, output)[row] /= total[row];
}

void link_probabilities(Matrix scores, double *spare) {
    if (scores.columns == 1)
        logistic(scores.values, scores.rows, spare, spare + scores.rows);
    else
        softmax(scores, spare, spare + scores.rows);
}

VECTORISED double link_residuals(Matrix scores, const double *classes, const double *weights, double *spare) {
    size_t rows = scores.rows, first_class = scores.columns == 1;
    double loss = 0;
    for (size_t output = 0; output < scores.columns; output++) {
        const double *column = matrix_column(scores, output), own = (double)(first_class + output);
#pragma omp simd reduction(+ : loss)
        for (size_t row = 0; row < rows; row++)
            loss -= weights[row] * column[row] * (classes[row] == own ? 1 : 0);
    }
    link_probabilities(scores, spare);
    for (size_t output = 0; output < scores.columns; output++) {
        double *column = matrix_column(scores, output), own = (double)(first_class + output);
        for (size_t row = 0; row < rows; row++)
            column[row] = weights[row] * (column[row] - (classes[row] == own ? 1 : 0));
    }
    vector_log(spare + rows, rows);
    return loss + vector_dot(weights, spare, rows) + vector_dot(weights, spare + rows, rows);
}
