/* A polynomial in the numbers, with every term up to a total degree and no penalty. */
#include <math.h>

#include "family/linear/cost.h"
#include "family/linear/poly_fit.h"
#include "family/registry.h"

enum { DEFAULT_DEGREES = 12, EXTRA_DEGREES = 4, HIGHEST_EXTENSION = 24 };

static const ModelOption OPTIONS[] = {
    {"degree", "the highest total power of a term", NAN, 0, MOST_DEGREE, true, +1, true},
};

/* Default ladders stop at this many terms, and at this cost for a fit on 1,000 rows; extensions go four times
 * as far. The cost may grow with the rows as the time of a whole check does, tenfold for fifty times as many.
 */
static const double DEFAULT_TERMS = 300, DEFAULT_COST = 15e6, COST_GROWTH = 0.6;

static Shape shape_at(const FitSize *size, size_t degree) {
    Shape shape = plain_shape(size);
    return with_dense(shape, terms_count(0, (size_t)shape.dense - 1, degree));
}

/* Products of several numbers grow ill-conditioned with the degree: they call for QR, or for more steps. */
static double solving_cost(const FitSize *size, Shape shape, size_t degree) {
    double strain = shape.dense > (double)degree + 1 ? CLAMP((double)degree - 1, 1, 3) : 1;
    if (!size->data->classes)
        return strain * hessian_cost(shape);
    return strain * (6 * hessian_cost(shape) + (shape.outputs > 1 ? 60 : 20) * pass_cost(shape));
}

/* Degrees from `first` on, while each adds terms, has two rows and a distinct input a term, and is cheap. */
static size_t plausible_degrees(const FitSize *size, size_t first, size_t last, double reach,
                                double *values) {
    g_auto(Problem) problem = {0};
    Terms terms;
    if (!problem_glance(&problem, size) || !terms_survey(&problem, &terms, &problem.scratch))
        return 0;
    double most = fmin((double)size->fit_rows / 2, (double)poly_distinct_inputs(&problem, MOST_TERMS));
    size_t count = 0;
    for (size_t degree = first; degree <= last; degree++) {
        double needed = poly_term_count(&problem, &terms, degree);
        Shape shape = with_dense(plain_shape(size), terms_up_to(&terms, degree));
        if (needed > most || needed == poly_term_count(&problem, &terms, degree - 1) ||
            shape.dense > reach * DEFAULT_TERMS ||
            solving_cost(size, shape, degree) > reach * DEFAULT_COST * pow(shape.rows / 1000, COST_GROWTH))
            break;
        values[count++] = (double)degree;
    }
    return count;
}

static size_t poly_ladder(const FitSize *size, const Rung *base G_GNUC_UNUSED, double *values) {
    values[0] = 1;
    return 1 + plausible_degrees(size, 2, DEFAULT_DEGREES, 1, values + 1);
}

static size_t poly_extend(const FitSize *size, const Rung *edge, bool more_flexible, double *values) {
    size_t degree = (size_t)edge->value[0], last = MIN(degree + EXTRA_DEGREES, (size_t)HIGHEST_EXTENSION);
    return more_flexible ? plausible_degrees(size, degree + 1, last, 4, values) : 0;
}

static double poly_cost(const FitSize *size, const Rung *rungs, size_t rung_count) {
    Shape top = plain_shape(size);
    double solving = 0;
    for (size_t rung = 0; rung < rung_count; rung++) {
        size_t degree = (size_t)rungs[rung].value[0];
        Shape shape = shape_at(size, degree);
        if (shape.width - shape.groups > fmin(shape.rows, MOST_TERMS))
            break;
        double cost = solving_cost(size, shape, degree);
        top = shape;
        solving = size->data->classes ? solving + cost : fmax(solving, cost);
    }
    return solving + handling_cost(size, top, rung_count);
}

const Family poly_family = {
    .name = "poly",
    .help = "a polynomial with every term up to a total degree; logistic for classes",
    .options = OPTIONS,
    .option_count = G_N_ELEMENTS(OPTIONS),
    .ladder = poly_ladder,
    .extend = poly_extend,
    .cost = poly_cost,
    .fit = poly_fit,
    .predict = linear_predict,
    .coefficients = terms_coefficients,
    .save = terms_save,
    .load = terms_load,
};
