/* Placing a number's knots and finding its smoothest bends. */
#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "base/sort.h"
#include "family/linear/curves.h"

enum { SAMPLED_ROWS = 2048, CELLS = MOST_KNOTS * MOST_KNOTS };

/* Standardised values nearer than this count as one, which bounds the coefficients of a piece. */
static const double LEAST_GAP = 1e-7;

/* The smoothest bend of an evenly spread number has a roughness of 500, as the first mode of a free beam. A
 * lone far value can make one look almost straight, and it would then escape the penalty. */
static const double LEAST_ROUGHNESS = 50;

/* A gap of more typical ones than this is penalised as if shrunk to it. Else a code such as 9999 would let
 * the curve swing wildly, and for nothing, where there are no rows. */
static const double WIDEST_GAP = 10;

typedef struct {
    FitTask sample;
    double *values, *weights, *distinct, *evaluated;
    uint64_t *keys;
    uint32_t *order;
    double curvatures[CELLS]; /* [spline][knot]: second derivatives of the spline that is 1 at one knot */
    double gram[CELLS], modes[CELLS], roughness[MOST_KNOTS], work[CELLS];
    Cubic cardinal[MOST_KNOTS * (MOST_KNOTS + 1)];
} Workshop;

/* Even quantiles of the distinct values, so that ties cannot pile knots up. */
static bool place_knots(Workshop *shop, size_t most, Curve *curve, fl_error *error) {
    size_t rows = shop->sample.rows.count, count = 0;
    for (uint32_t i = 0; i < rows; i++) {
        shop->keys[i] = sort_key(shop->values[i]);
        shop->order[i] = i;
    }
    if (!sort_by_key(shop->keys, shop->order, rows, error))
        return false;
    for (size_t i = 0; i < rows; i++)
        if (count == 0 || shop->values[shop->order[i]] > shop->distinct[count - 1] + LEAST_GAP)
            shop->distinct[count++] = shop->values[shop->order[i]];
    curve->knot_count = count > 2 ? MIN(most, count) : 0;
    for (size_t knot = 0, gaps = curve->knot_count - 1; knot < curve->knot_count; knot++)
        curve->knots[knot] = shop->distinct[(knot * (count - 1) + gaps / 2) / gaps];
    return true;
}

/* The tridiagonal equations that make each spline's slope continuous, with no curvature at the ends. */
static void find_curvatures(Workshop *shop, const double *knots, size_t count) {
    double diagonal[MOST_KNOTS], beside[MOST_KNOTS];
    memset(shop->curvatures, 0, count * count * sizeof(double));
    for (size_t knot = 1; knot + 1 < count; knot++) {
        double left = knots[knot] - knots[knot - 1], right = knots[knot + 1] - knots[knot];
        diagonal[knot - 1] = (left + right) / 3;
        beside[knot - 1] = right / 6;
        shop->curvatures[(knot - 1) * count + knot] = 1 / left;
        shop->curvatures[knot * count + knot] = -1 / left - 1 / right;
        shop->curvatures[(knot + 1) * count + knot] = 1 / right;
    }
    LAPACKE_dptsv_work(LAPACK_COL_MAJOR, (int)count - 2, (int)count, diagonal, beside, shop->curvatures + 1,
                       (int)count);
}

static void write_cardinal(Workshop *shop, const double *knots, size_t count, size_t spline) {
    const double *curvatures = shop->curvatures + spline * count;
    Cubic *pieces = shop->cardinal + spline * (count + 1);
    for (size_t knot = 0; knot + 1 < count; knot++) {
        double gap = knots[knot + 1] - knots[knot], here = curvatures[knot], next = curvatures[knot + 1];
        double start = knot == spline, end = knot + 1 == spline, slope = (end - start) / gap;
        pieces[knot + 1] =
            (Cubic){start, slope - gap * (2 * here + next) / 6, here / 2, (next - here) / (6 * gap)};
        if (knot == 0)
            pieces[0] = (Cubic){start, pieces[1].linear, 0, 0};
        if (knot + 2 == count)
            pieces[count] = (Cubic){end, slope + gap * (here + 2 * next) / 6, 0, 0};
    }
}

static double median_gap(const double *knots, size_t count) {
    double gaps[MOST_KNOTS];
    for (size_t knot = 0; knot + 1 < count; knot++)
        gaps[knot] = knots[knot + 1] - knots[knot];
    sort_doubles(gaps, count - 1);
    return gaps[(count - 2) / 2];
}

/* The integral of the squared second derivative, in units in which typical gaps between knots sum to 1. */
static void find_roughness(Workshop *shop, const double *knots, size_t count) {
    Matrix roots = matrix_of(shop->work, count - 1, count);
    memset(shop->modes, 0, count * count * sizeof(double));
    double typical = median_gap(knots, count);
    /* Over a gap, the integral is the square of the mean curvature plus a twelfth of that of its change. */
    for (size_t part = 0; part < 2; part++) {
        for (size_t knot = 0; knot + 1 < count; knot++) {
            double gap = knots[knot + 1] - knots[knot],
                   span = (double)(count - 1) * fmax(typical, gap / WIDEST_GAP);
            double scale = sqrt(gap * span) * span;
            for (size_t spline = 0; spline < count; spline++) {
                const double *ends = shop->curvatures + spline * count + knot;
                matrix_column(roots, spline)[knot] =
                    scale * (part ? (ends[1] - ends[0]) / sqrt(12) : (ends[0] + ends[1]) / 2);
            }
        }
        matrix_add_gram(roots, matrix_of(shop->modes, count, count));
    }
}

/* Solves roughness v = r gram v. The first two solutions are the straight lines. */
static bool find_modes(Workshop *shop, const Curve *curve) {
    size_t count = curve->knot_count;
    find_curvatures(shop, curve->knots, count);
    for (size_t spline = 0; spline < count; spline++)
        write_cardinal(shop, curve->knots, count, spline);
    Matrix evaluated = matrix_of(shop->evaluated, shop->sample.rows.count, count);
    curve_evaluate(&(Curve){count, count, curve->knots, shop->cardinal, NULL}, shop->values, evaluated);
    weigh_rows(evaluated, shop->weights, evaluated);
    matrix_add_gram(evaluated,
                    matrix_of(memset(shop->gram, 0, count * count * sizeof(double)), count, count));
    find_roughness(shop, curve->knots, count);
    return !LAPACKE_dsygv_work(LAPACK_COL_MAJOR, 1, 'V', 'U', (int)count, shop->modes, (int)count, shop->gram,
                               (int)count, shop->roughness, shop->work, CELLS);
}

static bool learn_curve(Workshop *shop, size_t bends, Curve *curve, Arena *arena, fl_error *error) {
    size_t most_knots = MIN(2 * bends + 2, bends + SPARE_KNOTS);
    *curve = (Curve){.knots = ARENA_NEW(arena, double, most_knots)};
    if (!curve->knots)
        return fail_memory(error);
    if (!place_knots(shop, most_knots, curve, error))
        return false;
    size_t count = curve->knot_count, bend_size = (count + 1) * sizeof(Cubic) / sizeof(double);
    if (count == 0 || !find_modes(shop, curve)) {
        curve->knot_count = 0;
        return true;
    }
    curve->bend_count = MIN(bends, count - 2);
    curve->pieces = ARENA_NEW(arena, Cubic, curve->bend_count * (count + 1));
    curve->roughness = ARENA_NEW(arena, double, curve->bend_count);
    if (arena->failed)
        return fail_memory(error);
    for (size_t bend = 0; bend < curve->bend_count; bend++)
        curve->roughness[bend] = fmax(shop->roughness[2 + bend], LEAST_ROUGHNESS);
    matrix_multiply(matrix_of((double *)shop->cardinal, bend_size, count),
                    matrix_of(shop->modes + 2 * count, count, curve->bend_count),
                    matrix_of((double *)curve->pieces, bend_size, curve->bend_count));
    return true;
}

static Workshop *workshop_new(Problem *problem, size_t bends) {
    Arena *scratch = &problem->scratch;
    Workshop *shop = ARENA_NEW(scratch, Workshop, 1);
    if (!shop)
        return NULL;
    shop->sample = task_sample(problem->task, SAMPLED_ROWS, scratch);
    size_t rows = shop->sample.rows.count;
    shop->values = ARENA_NEW(scratch, double, rows);
    shop->weights = ARENA_NEW(scratch, double, rows);
    shop->distinct = ARENA_NEW(scratch, double, rows);
    shop->evaluated = ARENA_NEW(scratch, double, (rows * (bends + SPARE_KNOTS)));
    shop->keys = ARENA_NEW(scratch, uint64_t, rows);
    shop->order = ARENA_NEW(scratch, uint32_t, rows);
    if (scratch->failed)
        return NULL;
    task_shares(&shop->sample, shop->weights);
    return shop;
}

bool curves_learn(Problem *problem, size_t bends, Arena *arena) {
    Design design = problem->basis.design;
    Curve *curves = ARENA_ZEROED(arena, Curve, design.numbers);
    Workshop *shop = workshop_new(problem, bends);
    if (!curves || !shop)
        return fail_memory(problem->error);
    for (size_t number = 0; bends && number < design.numbers; number++) {
        design_encode_number(&design.columns[number], shop->sample.data, shop->sample.rows, shop->values);
        if (!problem_continue(problem) || !learn_curve(shop, bends, &curves[number], arena, problem->error))
            return false;
    }
    problem->basis = curves_basis(design, curves);
    return true;
}
