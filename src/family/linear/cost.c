#include "family/linear/cost.h"

#include <math.h>

#include "encode/design.h"

/* Nanoseconds for a multiplication and an addition: in a large matrix product; in a factorisation; and when
 * each number is fetched for that one use. */
static const double PRODUCT = 0.05, FACTORING = 0.12, STREAMING = 0.17;
static const double FIXED = 15e3;

Shape plain_shape(const FitSize *size) {
    DesignSize design = design_size(size->data, size->rows);
    return (Shape){(double)size->fit_rows, 1 + (double)design.numbers, (double)design.categories,
                   1 + (double)design.width, (double)dataset_outputs(size->data)};
}

Shape with_dense(Shape shape, double dense) {
    shape.width += dense - shape.dense;
    shape.dense = dense;
    return shape;
}

double pass_cost(Shape shape) {
    double products = 2 * shape.dense * (STREAMING + PRODUCT * shape.outputs);
    double solving = shape.width * (40 + STREAMING * shape.width);
    return shape.rows * (products + shape.outputs * (4 + 1.5 * shape.groups)) + shape.outputs * solving;
}

double hessian_cost(Shape shape) {
    double dense = shape.dense * (0.4 + PRODUCT * shape.dense / 2);
    double sparse = shape.groups * (3 + STREAMING * shape.dense + 0.4 * shape.groups);
    double factoring = shape.width * shape.width * (3 + FACTORING * shape.width / 6);
    return shape.outputs * (shape.rows * (dense + sparse) + factoring);
}

double handling_cost(const FitSize *size, Shape shape, size_t rung_count) {
    double encoding = shape.dense + 4 * shape.groups;
    double scoring = PRODUCT * shape.dense + 0.6 * shape.groups + (size->data->classes ? 3 : 1);
    return FIXED + 2 * shape.rows * encoding +
           (double)size->scored_rows * (encoding + (double)rung_count * shape.outputs * scoring);
}

static double kernel_cost(Shape shape) {
    return shape.rows * shape.rows * (PRODUCT * shape.width / 2 + 2 * FACTORING * shape.rows);
}

static double logistic_cost(Shape shape, size_t rung_count) {
    double rungs = (double)rung_count, passes = shape.outputs > 1 ? 15 + 7 * rungs : 6 + 3 * rungs;
    return passes * pass_cost(shape) + (3 + rungs / 4) * hessian_cost(shape);
}

/* As the solvers see a wide table: no wider than it is long, and dense. */
static Shape narrowed(Shape shape) {
    return shape.width > shape.rows ? (Shape){shape.rows, shape.rows, 0, shape.rows, shape.outputs} : shape;
}

double ridge_cost(const FitSize *size, Shape shape, size_t rung_count) {
    bool wide = shape.width > shape.rows;
    if (size->data->classes)
        return (wide ? 2 * kernel_cost(shape) : 0) + logistic_cost(narrowed(shape), rung_count);
    if (wide)
        return kernel_cost(shape) + PRODUCT * shape.rows * shape.width * (double)rung_count;
    return hessian_cost(shape) + shape.width * shape.width * (20 + FACTORING * shape.width);
}

double lasso_cost(const FitSize *size, Shape shape, size_t rung_count) {
    Shape narrow = narrowed(shape);
    double rungs = (double)rung_count;
    double screening = shape.width > shape.rows ? 2 * rungs * STREAMING * shape.rows * shape.width : 0;
    double active_sets = narrow.width * narrow.width * STREAMING * (2 * narrow.width + 6 * rungs);
    return screening + shape.outputs * active_sets +
           (size->data->classes ? logistic_cost(narrow, rung_count) : hessian_cost(narrow));
}
