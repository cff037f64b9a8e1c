/* One fit of a linear family: its rows in the forms that the solvers work on. Weights are scaled to sum to 1
 * in every result, and a regression's target is standardised. */
#ifndef FAMILY_LINEAR_PROBLEM_H
#define FAMILY_LINEAR_PROBLEM_H

#include "family/linear/model.h"
#include "family/linear/moments.h"

/* Rows of the problem. Over all of them the weights average 1. */
typedef struct {
    Block block;
    double *weights, *targets;
} Batch;

typedef struct {
    Batch *items;
    size_t count;
} Batches;

typedef struct {
    const FitTask *task;
    Basis basis; /* plain at first; a family may replace it before using anything below */
    Spread target;
    Spread *spreads; /* by feature, for the numeric ones */
    Moments moments;
    Matrix gram;     /* X'WX, in full, after problem_sum */
    double *cross;   /* X'Wy, likewise */
    Batches batches; /* after problem_batches */
    Arena scratch;
    fl_error *error;
} Problem;

/* Learns the design, which goes in `arena`. `problem` must be zeroed, and is to be cleared in any case. */
bool problem_start(Problem *problem, const FitTask *task, Arena *arena, fl_error *error);
/* Likewise on a sample of the rows, for choosing a ladder. False when memory runs out. */
bool problem_glance(Problem *problem, const FitSize *size);
void problem_clear(Problem *problem);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Problem, problem_clear)

static inline size_t problem_width(const Problem *problem) {
    return basis_width(&problem->basis);
}

static inline bool problem_is_wide(const Problem *problem) {
    return problem_width(problem) > problem->task->rows.count;
}

/* How many independent rows the weights stand for: their sum if they are counts, else Kish's size. */
double problem_observations(const Problem *problem);

/* How many columns a solver may hold at once. */
size_t problem_widest(const Problem *problem);

/* False, with the error set, once the scratch memory has run out or the work is cancelled. */
static inline bool problem_continue(const Problem *problem) {
    if (problem->scratch.failed)
        return fail_memory(problem->error);
    return worker_continue(problem->task->worker, problem->error);
}

/* All zeros, for the task's rungs; NULL on failure. */
LinearModel *problem_model(const Problem *problem, Arena *arena);

/* Sets `batches` to every row, for solvers that make many passes, unless that was done before. */
bool problem_batches(Problem *problem);

/* Every row as one batch without indicators, whose column j is that of the basis, centred and divided by
 * units[j]. The intercept stays as it is. Also gives the centres. */
bool problem_dense(Problem *problem, const double *units, Batch *batch, double **centres);

/* Sets `gram` and `cross`, unless that was done before. */
bool problem_sum(Problem *problem);

/* The R of a QR factorisation of sqrt(W) [X y], with X's columns moved to `places` if that is not NULL. */
bool problem_triangle(Problem *problem, const uint32_t *places, Matrix *triangle);

/* At most `most` of the task's rows, evenly spread but in no fixed rhythm, with their weights. */
FitTask task_sample(const FitTask *task, size_t most, Arena *arena);

/* The weights, scaled to sum to 1. */
void task_shares(const FitTask *task, double *shares);

#endif
