/* From orthogonal terms to plain powers of the table's own numbers. The sums cancel heavily, so they are
 * taken in long double. */
#include <float.h>
#include <math.h>

#include "family/linear/terms.h"

/* A coefficient within this many roundings of zero is reported as zero. */
static const double ROUNDINGS = 8;

typedef struct {
    uint32_t term; /* read as plain powers */
    long double factor;
} Monomial;

typedef struct {
    const Terms *terms;
    long double *powers; /* [number][power][plain power]: each one-number polynomial, written out */
    Monomial *monomials; /* of one term */
    long double *sums, *sizes;
} Expansion;

static long double *written_out(const Expansion *expansion, size_t number, size_t power) {
    return expansion->powers + terms_slot(expansion->terms, number, power) * (expansion->terms->degree + 1);
}

static void write_out_number(const Expansion *expansion, size_t number, const DesignColumn *column) {
    const Terms *terms = expansion->terms;
    written_out(expansion, number, 0)[0] = 1;
    for (size_t power = 1; power <= terms->degree; power++) {
        Recurrence step =
            power > 1 ? terms->recurrences[terms_slot(terms, number, power)] : (Recurrence){.scale = 1};
        const long double *last = written_out(expansion, number, power - 1);
        const long double *before = written_out(expansion, number, power > 1 ? power - 2 : 0);
        long double shift = (long double)column->centre * column->scale + step.shift;
        for (size_t plain = 0; plain <= power; plain++)
            written_out(expansion, number, power)[plain] = ((plain ? column->scale * last[plain - 1] : 0) -
                                                            shift * last[plain] - step.back * before[plain]) *
                                                           step.scale;
    }
}

static uint32_t find_term(const Terms *terms, Term wanted) {
    uint32_t index = wanted.rest;
    while (terms->items[index].rest != wanted.rest || terms->items[index].number != wanted.number ||
           terms->items[index].power != wanted.power)
        index++;
    return index;
}

/* Lists the monomials of a term, and returns how many. */
static size_t expand(const Expansion *expansion, uint32_t index) {
    Monomial *monomials = expansion->monomials;
    if (index == 0) {
        monomials[0] = (Monomial){0, 1};
        return 1;
    }
    Term term = expansion->terms->items[index];
    const long double *powers = written_out(expansion, term.number, term.power);
    size_t rest_count = expand(expansion, term.rest), count = rest_count;
    for (size_t i = 0; i < rest_count; i++) {
        for (uint32_t plain = 1; plain <= term.power; plain++)
            monomials[count++] =
                (Monomial){find_term(expansion->terms, (Term){term.number, plain, monomials[i].term}),
                           monomials[i].factor * powers[plain]};
        monomials[i].factor *= powers[0];
    }
    return count;
}

/* Converts the first `count` values of one output. */
static void convert(const Expansion *expansion, const LinearModel *model, const double *values, size_t count,
                    double *out) {
    double largest = 1;
    for (size_t index = 0; index < count; index++) {
        expansion->sums[index] = expansion->sizes[index] = 0;
        largest = fmax(largest, fabs(values[index]));
    }
    for (uint32_t index = 0; index < count; index++)
        for (size_t i = values[index] != 0 ? expand(expansion, index) : 0; i-- > 0;) {
            Monomial monomial = expansion->monomials[i];
            expansion->sums[monomial.term] += values[index] * monomial.factor;
            expansion->sizes[monomial.term] += fabsl(monomial.factor);
        }
    for (size_t index = 0; index < count; index++) {
        long double value = (index ? 0 : model->centre) + model->unit * expansion->sums[index];
        long double noise = ROUNDINGS * DBL_EPSILON * largest * model->unit * expansion->sizes[index];
        out[index] = fabsl(value) > noise ? (double)value : 0;
    }
}

static void name_terms(const Basis *basis, size_t dense, const Dataset *data, Arena *arena,
                       Coefficients *out) {
    const Terms *terms = basis->recipe;
    out->terms[0] = "(intercept)";
    for (size_t index = 1; index < dense && !arena->failed; index++) {
        Term term = terms->items[index];
        const char *name = data->features[basis->design.columns[term.number].feature].name;
        if (term.rest)
            out->terms[index] =
                arena_printf(arena, "%s*%s", out->terms[term.rest],
                             out->terms[terms->alone[terms_slot(terms, term.number, term.power)]]);
        else
            out->terms[index] = arena_printf(arena, "%s", name);
        if (!term.rest && term.power > 1)
            out->terms[index] = arena_printf(arena, "%s^%u", name, term.power);
    }
    for (size_t index = dense; index < out->count; index++)
        out->terms[index] =
            design_column_name(&basis->design, basis->design.numbers + index - dense, data, arena);
}

bool terms_coefficients(const void *fitted, size_t rung, const Dataset *data, Arena *arena, Coefficients *out,
                        fl_error *error) {
    const LinearModel *model = fitted;
    const Basis *basis = &model->basis;
    const Terms *terms = basis->recipe;
    size_t degree = MIN(terms->rung_degrees[rung], terms->degree), dense = (size_t)terms_up_to(terms, degree);
    size_t count = degree ? dense + basis_width(basis) - basis->dense : 1;
    g_auto(Arena) scratch = {0};
    Expansion expansion = {
        terms,
        ARENA_ZEROED(&scratch, long double, terms_slot(terms, terms->numbers, 0) * (terms->degree + 1)),
        ARENA_NEW(&scratch, Monomial, dense), ARENA_NEW(&scratch, long double, dense),
        ARENA_NEW(&scratch, long double, dense)};
    *out = (Coefficients){ARENA_NEW(arena, const char *, count),
                          ARENA_NEW(arena, double, (model->outputs * count)), count};
    if (scratch.failed || arena->failed)
        return fail_memory(error);
    for (size_t number = 0; number < terms->numbers; number++)
        write_out_number(&expansion, number, &basis->design.columns[number]);
    for (size_t output = 0; output < model->outputs; output++) {
        const double *values = matrix_column(model_rung(model, rung), output);
        convert(&expansion, model, values, dense, out->values + output * count);
        for (size_t index = dense; index < count; index++)
            out->values[output * count + index] = model->unit * values[basis->dense + index - dense];
    }
    name_terms(basis, dense, data, arena, out);
    return !arena->failed || fail_memory(error);
}
