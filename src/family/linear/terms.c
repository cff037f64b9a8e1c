#include "base/fused.h"

#include "family/linear/terms.h"

#include <math.h>
#include <string.h>

#include "base/record.h"
#include "base/text.h"
#include "base/vector.h"

/* The polynomials need only be nearly orthogonal, so a sample and the two extremes are enough to learn them.
 */
enum { SAMPLED_ROWS = 4096, RECURRENCE_SIZE = sizeof(Recurrence) / sizeof(double) };

/* Terms are cut off here, far beyond the fitting rows, so that a wild cell cannot turn a sum into NaN. */
static const double FARTHEST = 1e100;

/* What is left of a power past the number's distinct values is rounding error, and must not be scaled up. */
static const double LEAST_NORM = 1e-8;

double terms_count(size_t two_valued, size_t many_valued, size_t degree) {
    double count = 0, choices = 1;
    for (size_t used = 0; used <= MIN(two_valued, degree); used++) {
        double products = 1; /* of the other numbers, up to the degree that is left */
        for (size_t power = 1; power <= degree - used; power++)
            products = products * (double)(many_valued + power) / (double)power;
        count += choices * products;
        choices = choices * (double)(two_valued - used) / (double)(used + 1);
    }
    return count;
}

double terms_up_to(const Terms *terms, size_t degree) {
    size_t two_valued = 0;
    for (size_t number = 0; number < terms->numbers; number++)
        two_valued += terms->two_valued[number] != 0;
    return terms_count(two_valued, terms->numbers - two_valued, degree);
}

bool terms_within(double count, size_t limit, Unsettled *unsettled) {
    NumberText counted = count < 1e15 ? count_text((size_t)count) : rounded_text(fmin(count, G_MAXDOUBLE), 3);
    if (count > (double)limit)
        g_snprintf(unsettled->reason, sizeof unsettled->reason, "it has %s terms, and the limit is %s",
                   counted.text, count_text(limit).text);
    return count <= (double)limit;
}

static bool is_two_valued(const FitTask *task, size_t feature, Spread spread) {
    for (size_t i = 0; i < task->rows.count; i++) {
        double value = task->data->features[feature].values[task->rows.index[i]];
        if (value > spread.least && value < spread.most)
            return false;
    }
    return true;
}

bool terms_survey(const Problem *problem, Terms *terms, Arena *arena) {
    const Design *design = &problem->basis.design;
    uint8_t *two_valued = ARENA_NEW(arena, uint8_t, design->numbers);
    if (!two_valued)
        return fail_memory(problem->error);
    for (size_t number = 0; number < design->numbers; number++) {
        size_t feature = design->columns[number].feature;
        two_valued[number] = is_two_valued(problem->task, feature, problem->spreads[feature]);
    }
    *terms = (Terms){.numbers = design->numbers, .two_valued = two_valued};
    return true;
}

/* Each term of one degree begets those of the next: its last number once more, or any later number. */
static bool list_terms(Terms *terms, Arena *arena) {
    terms->items = ARENA_NEW(arena, Term, (size_t)terms_up_to(terms, terms->degree));
    terms->alone = ARENA_ZEROED(arena, uint32_t, terms_slot(terms, terms->numbers, 0));
    if (arena->failed)
        return false;
    terms->items[0] = (Term){0};
    terms->count = 1;
    for (uint32_t degree = 1, parent = 0; degree <= terms->degree; degree++)
        for (size_t end = terms->count; parent < end; parent++) {
            Term last = terms->items[parent];
            if (parent && !terms->two_valued[last.number])
                terms->items[terms->count++] = (Term){last.number, last.power + 1, last.rest};
            for (uint32_t number = parent ? last.number + 1 : 0; number < terms->numbers; number++)
                terms->items[terms->count++] = (Term){number, 1, parent};
        }
    for (uint32_t index = 1; index < terms->count; index++)
        if (terms->items[index].rest == 0)
            terms->alone[terms_slot(terms, terms->items[index].number, terms->items[index].power)] = index;
    return true;
}

static inline double bounded(double value) {
    value = value < FARTHEST ? value : FARTHEST;
    return value > -FARTHEST ? value : -FARTHEST;
}

VECTORISED static void recur(Recurrence step, const double *number, const double *last, const double *before,
                             size_t count, double *out) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        out[i] = bounded(((number[i] - step.shift) * last[i] - step.back * before[i]) * step.scale);
}

VECTORISED static void multiply(const double *left, const double *right, size_t count, double *out) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        out[i] = bounded(left[i] * right[i]);
}

static void expand_terms(const Basis *basis, const Dataset *data, Rows rows, Matrix dense) {
    const Terms *terms = basis->recipe;
    for (size_t index = 1; index < terms->count; index++) {
        Term term = terms->items[index];
        size_t slot = terms_slot(terms, term.number, term.power);
        double *out = matrix_column(dense, index);
        if (term.rest)
            multiply(matrix_column(dense, term.rest), matrix_column(dense, terms->alone[slot]), rows.count,
                     out);
        else if (term.power == 1)
            design_encode_number(&basis->design.columns[term.number], data, rows, out);
        else
            recur(terms->recurrences[slot], matrix_column(dense, 1 + term.number),
                  matrix_column(dense, terms->alone[slot - 1]), matrix_column(dense, terms->alone[slot - 2]),
                  rows.count, out);
    }
}

/* Stieltjes's procedure. `points` has columns for the number, its weights, and three polynomials. */
static void learn_recurrences(Matrix points, const Terms *terms, Recurrence *recurrences) {
    size_t count = points.rows;
    const double *number = matrix_column(points, 0), *weights = matrix_column(points, 1);
    double *before = matrix_column(points, 2), *last = matrix_column(points, 3),
           *next = matrix_column(points, 4);
    for (size_t i = 0; i < count; i++) {
        before[i] = 1;
        last[i] = number[i];
    }
    for (size_t power = 2; power <= terms->degree; power++) {
        Recurrence step = {.scale = 1};
        double squares = 0;
        for (size_t i = 0; !terms->plain_powers && i < count; i++) {
            squares += weights[i] * last[i] * last[i];
            step.shift += weights[i] * number[i] * last[i] * last[i];
            step.back += weights[i] * number[i] * last[i] * before[i];
        }
        step.shift /= fmax(squares, LEAST_NORM);
        recur(step, number, last, before, count, next);
        multiply(next, weights, count, before);
        double norm = sqrt(vector_dot(next, before, count));
        step.scale = norm > LEAST_NORM ? 1 / norm : 1;
        vector_scale(next, step.scale, count);
        recurrences[power] = step;
        double *used = before;
        before = last, last = next, next = used;
    }
}

/* The sample, and then the number's two extremes with the weight of a row each: a polynomial that was never
 * asked to be small out there would be huge. */
static void place_points(const Problem *problem, const FitTask *sample, const DesignColumn *column,
                         Matrix points) {
    size_t count = sample->rows.count;
    double *values = matrix_column(points, 0), *weights = matrix_column(points, 1);
    design_encode_number(column, sample->data, sample->rows, values);
    task_shares(sample, weights);
    Spread spread = problem->spreads[column->feature];
    values[count] = (spread.least * 0.5 - column->centre * 0.5) * column->scale * 2;
    values[count + 1] = (spread.most * 0.5 - column->centre * 0.5) * column->scale * 2;
    weights[count] = weights[count + 1] =
        count < problem->task->rows.count ? 1 / (double)problem->task->rows.count : 0;
}

static Basis basis_of(Design design, const Terms *terms) {
    return (Basis){design, terms->count, expand_terms, terms};
}

bool terms_learn(Problem *problem, Terms *terms, size_t degree, Arena *arena) {
    Design design = degree ? problem->basis.design : (Design){0};
    terms->numbers = design.numbers;
    terms->degree = degree;
    terms->recurrences = ARENA_ZEROED(arena, Recurrence, terms_slot(terms, terms->numbers, 0));
    FitTask sample = task_sample(problem->task, SAMPLED_ROWS, &problem->scratch);
    size_t count = sample.rows.count + 2;
    Matrix points = matrix_new(&problem->scratch, count, 5);
    if (!list_terms(terms, arena) || problem->scratch.failed)
        return fail_memory(problem->error);
    for (size_t number = 0; degree > 1 && number < terms->numbers; number++) {
        place_points(problem, &sample, &design.columns[number], points);
        learn_recurrences(points, terms, terms->recurrences + terms_slot(terms, number, 0));
    }
    problem->basis = basis_of(design, terms);
    problem->moments = (Moments){0}; /* they are sums of the plain numbers */
    return true;
}

void terms_save(const void *model, GVariantDict *record) {
    const Terms *terms = ((const LinearModel *)model)->basis.recipe;
    linear_save(model, record);
    record_put(record, "degree", RECORD_UINT32S, &(uint32_t){(uint32_t)terms->degree}, 1);
    record_put(record, "two_valued", RECORD_BYTES, terms->two_valued, terms->numbers);
    record_put(record, "recurrences", RECORD_DOUBLES, terms->recurrences,
               RECURRENCE_SIZE * terms_slot(terms, terms->numbers, 0));
}

const void *terms_load(GVariant *record, const Dataset *data, Arena *arena) {
    Design design;
    Terms *terms = ARENA_NEW(arena, Terms, 1);
    const uint32_t *degree = record_get(record, "degree", RECORD_UINT32S, 1, arena);
    if (!terms || !degree || *degree > MOST_DEGREE || !design_load(record, data, arena, &design))
        return NULL;
    *terms = (Terms){.numbers = design.numbers, .degree = *degree, .rung_degrees = degree};
    terms->two_valued = record_get(record, "two_valued", RECORD_BYTES, design.numbers, arena);
    terms->recurrences = (Recurrence *)record_get_bounded(
        record, "recurrences", RECURRENCE_SIZE * terms_slot(terms, terms->numbers, 0), FARTHEST, arena);
    if (!terms->two_valued || !terms->recurrences || terms_up_to(terms, *degree) > MOST_TERMS ||
        !list_terms(terms, arena))
        return NULL;
    return linear_load_values(record, basis_of(design, terms), data, arena);
}
