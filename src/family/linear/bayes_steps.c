/* How the belief in a straight line sharpens, a row at a time. The noise is held at its final value. */
#include <cblas.h>
#include <math.h>
#include <string.h>

#include "family/linear/bayes.h"

enum { SIZE = 3, MOST_STEPS = 34 }; /* no rows, each power of two that a row number can be, and all rows */

typedef struct {
    const BayesFit *fit;
    double belief[SIZE][SIZE]; /* [column][row], with noise of the size `balance` */
    double observations_a_weight;
} Walk;

/* The line that lies these many deviations from the mean, in the table's units. */
static void line_at(const Walk *walk, double first, double second, double line[2]) {
    const BayesModel *model = walk->fit->model;
    const DesignColumn *column = model->line.basis.design.columns;
    double values[2] = {walk->belief[2][0] + first * model->noise.deviation,
                        walk->belief[2][1] + second * model->noise.deviation};
    triangle_solve((Matrix){(double *)walk->belief, 2, 2, SIZE}, values);
    line[1] = model->line.unit * values[1] * column->scale;
    line[0] = model->line.centre + model->line.unit * values[0] - line[1] * column->centre;
}

static LineBelief read_belief(const Walk *walk) {
    const BayesModel *model = walk->fit->model;
    const DesignColumn *column = model->line.basis.design.columns;
    double noise = model->line.unit * model->noise.deviation;
    double pivot = column->centre + walk->belief[1][0] / walk->belief[0][0] / column->scale;
    LineBelief belief;
    line_at(walk, 0, 0, belief.mean);
    /* At the pivot, the line's height and its slope are independent. */
    belief.deviation[1] = fabs(noise * column->scale / walk->belief[1][1]);
    belief.deviation[0] = hypot(noise / walk->belief[0][0], pivot * belief.deviation[1]);
    belief.correlation = -pivot * belief.deviation[1] / belief.deviation[0];
    return belief;
}

static double observations_at(const Walk *walk, size_t position) {
    return task_weight(walk->fit->problem.task, position) * walk->observations_a_weight;
}

/* By Givens rotations. */
static void learn_row(Walk *walk, size_t position) {
    const FitTask *task = walk->fit->problem.task;
    const LinearModel *line = &walk->fit->model->line;
    double row[SIZE] = {1, 0, (task->data->target[task->rows.index[position]] - line->centre) / line->unit};
    design_encode_number(line->basis.design.columns, task->data, rows_slice(task->rows, position, 1),
                         row + 1);
    vector_scale(row, sqrt(observations_at(walk, position)), SIZE);
    for (int at = 0; at < 2; at++) {
        double diagonal = walk->belief[at][at], length = hypot(diagonal, row[at]);
        cblas_drot(SIZE - at, &walk->belief[at][at], SIZE, row + at, 1, diagonal / length, row[at] / length);
    }
}

/* Twenty random draws can be far too wide or lopsided, so these are quasi-random: Box and Muller's transform
 * of a golden-ratio lattice. Every step uses the same, so that each line can be followed as it settles. */
static void finish_step(const Walk *walk, LineStep *step) {
    step->posterior = read_belief(walk);
    for (int line = 0; line < DRAWN_LINES; line++) {
        double radius = sqrt(-2 * log((line + 0.5) / DRAWN_LINES)), angle = line * M_PI * (sqrt(5) - 1);
        line_at(walk, radius * cos(angle), radius * sin(angle), step->lines[line]);
    }
}

static LineStep start_step(const Walk *walk, size_t position) {
    const FitTask *task = walk->fit->problem.task;
    const BayesModel *model = walk->fit->model;
    uint32_t row = task->rows.index[position];
    return (LineStep){.rows = position + 1,
                      .input = task->data->features[0].values[row],
                      .target = task->data->target[row],
                      .noise =
                          model->line.unit * model->noise.deviation / sqrt(observations_at(walk, position)),
                      .prior = read_belief(walk)};
}

bool bayes_steps(const BayesFit *fit, Arena *arena, Posterior *posterior) {
    const Problem *problem = &fit->problem;
    if (problem->task->data->feature_count != 1 || problem->basis.dense != 2 || problem_width(problem) != 2)
        return true;
    LineStep *step = posterior->steps = ARENA_ZEROED(arena, LineStep, MOST_STEPS);
    if (!step)
        return fail_memory(problem->error);
    Walk walk = {.fit = fit, .observations_a_weight = problem_observations(problem) / problem->target.weight};
    memcpy(walk.belief, fit->prior.values, sizeof walk.belief);
    vector_scale((double *)walk.belief, fit->model->noise.balance, (size_t)SIZE * SIZE);
    finish_step(&walk, step++);
    for (size_t position = 0; position < problem->task->rows.count; position++) {
        bool shown = (position & (position + 1)) == 0 || position + 1 == problem->task->rows.count;
        if (shown)
            *step = start_step(&walk, position);
        learn_row(&walk, position);
        if (shown)
            finish_step(&walk, step++);
    }
    posterior->step_count = (size_t)(step - posterior->steps);
    return true;
}
