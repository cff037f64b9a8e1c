/* The terms of a polynomial in several numbers, by total degree, so that every lower degree is a prefix.
 * Each is a product of one-number polynomials that are orthonormal over the fitting rows (Forsythe 1957). */
#ifndef FAMILY_LINEAR_TERMS_H
#define FAMILY_LINEAR_TERMS_H

#include "family/linear/problem.h"

enum { MOST_DEGREE = 100, MOST_TERMS = 2000 };

/* The polynomial of this power in this number, times the term `rest`, which has only earlier numbers. Term 0
 * is the intercept, and terms 1 to `numbers` are the standardised numbers. */
typedef struct {
    uint32_t number, power, rest;
} Term;

/* p[k + 1](z) = ((z - shift) p[k](z) - back p[k - 1](z)) * scale, from p[0] = 1 and p[1] = z. */
typedef struct {
    double shift, back, scale;
} Recurrence;

typedef struct {
    size_t numbers, degree, count;
    const uint8_t *two_valued; /* by number: such a column has no square */
    bool plain_powers;         /* learn scaled powers in place of orthogonal polynomials */
    Term *items;
    uint32_t *alone;         /* [number][power]: the term that is that polynomial alone */
    Recurrence *recurrences; /* [number][power]: what leads to it, from power 2 */
    const uint32_t *rung_degrees;
} Terms;

/* Terms up to this degree, with the intercept, for so many numbers with two values and with more. */
double terms_count(size_t two_valued, size_t many_valued, size_t degree);

/* Starts `terms` by finding the two-valued numbers. */
bool terms_survey(const Problem *problem, Terms *terms, Arena *arena);
double terms_up_to(const Terms *terms, size_t degree);

/* Whether that many terms are within the limit. If not, says so. */
bool terms_within(double count, size_t limit, Unsettled *unsettled);

/* Completes `terms`, which must last as long as the model, and makes them the problem's basis. */
bool terms_learn(Problem *problem, Terms *terms, size_t degree, Arena *arena);

/* Methods of the family. */
void terms_save(const void *model, GVariantDict *record);
const void *terms_load(GVariant *record, const Dataset *data, Arena *arena);
bool terms_coefficients(const void *model, size_t rung, const Dataset *data, Arena *arena, Coefficients *out,
                        fl_error *error);

static inline size_t terms_slot(const Terms *terms, size_t number, size_t power) {
    return number * (terms->degree + 1) + power;
}

#endif
