#include "verify/rational.h"

#include <string.h>

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(__mpq_struct, mpq_clear)
#define RATIONAL(name)                                                                                       \
    g_auto(__mpq_struct) name##_storage;                                                                     \
    mpq_ptr name = &name##_storage;                                                                          \
    mpq_init(name)

/* Each term of one degree is a term of the one before times a feature, never an earlier one than it already
 * has. */
static bool list_terms(Rational *rational, size_t degree) {
    size_t features = rational->data->feature_count, last_feature[MOST_EXACT_TERMS] = {0};
    rational->count = 1;
    for (size_t done = 0, first = 0; done < degree && features > 0; done++)
        for (size_t end = rational->count; first < end; first++)
            for (size_t feature = last_feature[first]; feature < features; feature++) {
                if (rational->count == MOST_EXACT_TERMS)
                    return false;
                memcpy(rational->powers[rational->count], rational->powers[first],
                       sizeof rational->powers[0]);
                rational->powers[rational->count][feature]++;
                last_feature[rational->count++] = feature;
            }
    return true;
}

/* Term number `count` is the target. */
static void term_value(const Rational *rational, size_t term, uint32_t row, mpq_t value) {
    RATIONAL(cell);
    mpq_set_d(value, term == rational->count ? rational->data->target[row] : 1);
    for (size_t feature = 0;
         term < rational->count && feature < MIN(rational->data->feature_count, (size_t)MOST_EXACT_TERMS);
         feature++)
        for (size_t power = 0; power < rational->powers[term][feature]; power++) {
            mpq_set_d(cell, rational->data->features[feature].values[row]);
            mpq_mul(value, value, cell);
        }
}

/* sum += sign * one * other */
static void add_product(mpq_t sum, int sign, const mpq_t one, const mpq_t other) {
    RATIONAL(product);
    mpq_mul(product, one, other);
    (sign > 0 ? mpq_add : mpq_sub)(sum, sum, product);
}

static void sum_rows(Rational *rational, Rows rows) {
    size_t count = rational->count;
    mpq_t values[MOST_EXACT_TERMS + 1];
    RATIONAL(weighted);
    for (size_t term = 0; term <= count; term++)
        mpq_init(values[term]);
    for (const uint32_t *row = rows.index; row < rows.index + rows.count; row++)
        for (size_t one = 0; one <= count; one++) {
            term_value(rational, one, *row, values[one]);
            mpq_set_d(weighted, dataset_weight(rational->data, *row));
            mpq_mul(weighted, weighted, values[one]);
            for (size_t other = 0; other <= one; other++)
                add_product(rational->sums[other][one], 1, weighted, values[other]);
        }
    for (size_t one = 0; one <= count; one++) {
        mpq_clear(values[one]);
        for (size_t other = 0; other < one; other++)
            mpq_set(rational->sums[one][other], rational->sums[other][one]);
    }
}

static void for_each_number(Rational *rational, void (*apply)(mpq_ptr)) {
    for (size_t one = 0; one <= MOST_EXACT_TERMS; one++)
        for (size_t other = 0; other <= MOST_EXACT_TERMS; other++)
            apply(rational->sums[one][other]);
    for (size_t term = 0; term < MOST_EXACT_TERMS; term++)
        apply(rational->weights[term]);
}

Rational *rational_new(const Dataset *data, size_t degree, Rows rows) {
    g_autofree Rational *rational = g_new0(Rational, 1);
    rational->data = data;
    if (!list_terms(rational, degree))
        return NULL;
    for_each_number(rational, mpq_init);
    sum_rows(rational, rows);
    return g_steal_pointer(&rational);
}

void rational_free(Rational *rational) {
    for_each_number(rational, mpq_clear);
    g_free(rational);
}

/* A term's weighted squares about its mean. */
static void centred_squares(const Rational *rational, size_t term, mpq_t squares) {
    RATIONAL(mean);
    mpq_div(mean, rational->sums[0][term], rational->sums[0][0]);
    mpq_set(squares, rational->sums[term][term]);
    add_product(squares, -1, mean, rational->sums[0][term]);
}

/* The normal equations are positive semi-definite, so elimination needs no pivoting, and a zero pivot means
 * that the term is a combination of earlier ones. */
bool rational_solve(Rational *rational, double lambda) {
    size_t count = rational->count;
    RATIONAL(factor);
    RATIONAL(squares);
    mpq_set_d(factor, lambda);
    for (size_t term = 1; term < count; term++) {
        centred_squares(rational, term, squares);
        add_product(rational->sums[term][term], 1, factor, squares);
    }
    for (size_t pivot = 0; pivot < count; pivot++) {
        if (mpq_sgn(rational->sums[pivot][pivot]) == 0)
            return false;
        for (size_t below = pivot + 1; below < count; below++) {
            mpq_div(factor, rational->sums[pivot][below], rational->sums[pivot][pivot]);
            for (size_t column = below; column <= count; column++)
                add_product(rational->sums[below][column], -1, factor, rational->sums[pivot][column]);
        }
    }
    for (size_t term = count; term-- > 0;) {
        mpq_set(factor, rational->sums[term][count]);
        for (size_t later = term + 1; later < count; later++)
            add_product(factor, -1, rational->sums[term][later], rational->weights[later]);
        mpq_div(rational->weights[term], factor, rational->sums[term][term]);
    }
    return true;
}

/* Each miss is exact. Only then is it rounded, as adding positive numbers loses nothing that matters. */
double rational_loss(const Rational *rational, Rows rows, bool absolute) {
    RATIONAL(miss);
    RATIONAL(value);
    double sum = 0;
    for (const uint32_t *row = rows.index; row < rows.index + rows.count; row++) {
        term_value(rational, rational->count, *row, miss);
        for (size_t term = 0; term < rational->count; term++) {
            term_value(rational, term, *row, value);
            add_product(miss, -1, value, rational->weights[term]);
        }
        mpq_abs(miss, miss);
        sum += dataset_weight(rational->data, *row) * mpq_get_d(miss) * (absolute ? 1 : mpq_get_d(miss));
    }
    return sum;
}

void rational_descend(Rational *rational, double rate, bool intercept, bool standardised) {
    size_t count = rational->count;
    mpq_t slopes[MOST_EXACT_TERMS];
    RATIONAL(step);
    RATIONAL(mean);
    RATIONAL(scale);
    for (size_t term = 0; term < count; term++) {
        mpq_init(slopes[term]);
        mpq_neg(slopes[term], rational->sums[term][count]);
        for (size_t other = 0; other < count; other++)
            add_product(slopes[term], 1, rational->sums[term][other], rational->weights[other]);
    }
    for (size_t term = intercept ? 0 : 1; term < count; term++) {
        /* Centring takes the intercept's slope out of a column's, and puts the column's step into the
         * intercept. */
        mpq_set_ui(mean, 0, 1);
        mpq_set(scale, rational->sums[0][0]);
        if (standardised && term > 0) {
            mpq_div(mean, rational->sums[0][term], scale);
            centred_squares(rational, term, scale);
            add_product(slopes[term], -1, mean, slopes[0]);
        }
        if (mpq_sgn(scale) == 0)
            continue;
        mpq_set_d(step, 2 * rate);
        mpq_mul(step, step, slopes[term]);
        mpq_div(step, step, scale);
        mpq_sub(rational->weights[term], rational->weights[term], step);
        add_product(rational->weights[0], 1, mean, step);
    }
    for (size_t term = 0; term < count; term++)
        mpq_clear(slopes[term]);
}
