#include "base/fused.h"

#include "family/network/products.h"

#include <cblas.h>
#include <glib.h>
#include <stdbool.h>

#include "base/vector.h"

/* A tile of 12 sums, with its operands, fills the 16 registers of AVX2. */
enum { LANES = 8, TALL = 6, CROSS_OUT = 3, CROSS_IN = 4 };

typedef float Lanes __attribute__((vector_size(LANES * sizeof(float)), aligned(sizeof(float)), may_alias));
typedef float Quad __attribute__((vector_size(CROSS_IN * sizeof(float)), aligned(sizeof(float)), may_alias));

/* BLAS copies both operands before it multiplies, which pays only when they outgrow the nearest caches. */
static bool suits_blas(Panel one, Panel other) {
    return MIN(one.units, other.units) >= 32 && one.units * other.units > 128 * 128;
}

typedef struct {
    const float *values;
    size_t to_step, from_step;
} Factors;

G_ALWAYS_INLINE static inline void multiply_strip(Factors factors, Panel from, Panel to, size_t first,
                                                  size_t units) {
    for (size_t row = 0; row < to.padded; row += PANEL_STEP) {
        Lanes sums[TALL][2] = {0};
        const float *factor = factors.values + first * factors.to_step, *values = from.values + row;
        for (size_t at = 0; at < from.units; at++, factor += factors.from_step, values += from.stride)
            for (size_t i = 0; i < units; i++)
                for (size_t j = 0; j < 2; j++)
                    sums[i][j] += ((const Lanes *)values)[j] * factor[i * factors.to_step];
        for (size_t i = 0; i < units; i++)
            for (size_t j = 0; j < 2; j++)
                ((Lanes *)(panel_unit(to, first + i) + row))[j] = sums[i][j];
    }
}

VECTORISED static void multiply(Factors factors, Panel from, Panel to) {
    size_t unit = 0;
    for (; unit + TALL <= to.units; unit += TALL)
        multiply_strip(factors, from, to, unit, TALL);
    for (; unit + 4 <= to.units; unit += 4)
        multiply_strip(factors, from, to, unit, 4);
    for (; unit + 2 <= to.units; unit += 2)
        multiply_strip(factors, from, to, unit, 2);
    if (unit < to.units)
        multiply_strip(factors, from, to, unit, 1);
}

static void multiply_by_blas(Factors factors, Panel from, Panel to) {
    cblas_sgemm(CblasRowMajor, factors.from_step == 1 ? CblasNoTrans : CblasTrans, CblasNoTrans,
                (int)to.units, (int)to.padded, (int)from.units, 1, factors.values,
                (int)MAX(factors.to_step, factors.from_step), from.values, (int)from.stride, 0, to.values,
                (int)to.stride);
}

void panel_forward(const float *weights, Panel in, Panel out) {
    (suits_blas(in, out) ? multiply_by_blas : multiply)((Factors){weights, in.units, 1}, in, out);
}

void panel_backward(const float *weights, Panel out, Panel in) {
    (suits_blas(in, out) ? multiply_by_blas : multiply)((Factors){weights, 1, in.units}, out, in);
}

/* The sums of neighbouring lanes of two vectors, in the order of x86's horizontal add. */
#define ADD_PAIRS(a, b)                                                                                      \
    (__builtin_shufflevector(a, b, 0, 2, 8, 10, 4, 6, 12, 14) +                                              \
     __builtin_shufflevector(a, b, 1, 3, 9, 11, 5, 7, 13, 15))

G_ALWAYS_INLINE static inline Quad totals_of(const Lanes sums[CROSS_IN]) {
    Lanes low = ADD_PAIRS(sums[0], sums[1]), high = ADD_PAIRS(sums[2], sums[3]), all = ADD_PAIRS(low, high);
    return __builtin_shufflevector(all, all, 0, 1, 2, 3) + __builtin_shufflevector(all, all, 4, 5, 6, 7);
}

/* A tile that overhangs `in` works on its last unit again. */
G_ALWAYS_INLINE static inline void add_cross_strip(Panel out, Panel in, size_t first, size_t units,
                                                   float *sums) {
    for (size_t input = 0; input < in.units; input += CROSS_IN) {
        Lanes tile[CROSS_OUT][CROSS_IN] = {0};
        for (size_t row = 0; row < out.padded; row += LANES)
            for (size_t j = 0; j < CROSS_IN; j++)
                for (size_t i = 0; i < units; i++)
                    tile[i][j] += *(const Lanes *)(panel_unit(out, first + i) + row) *
                                  *(const Lanes *)(panel_unit(in, MIN(input + j, in.units - 1)) + row);
        for (size_t i = 0; i < units; i++) {
            Quad totals = totals_of(tile[i]);
            float *sum = sums + (first + i) * in.units + input;
            if (input + CROSS_IN <= in.units)
                *(Quad *)sum += totals;
            else
                for (size_t j = 0; input + j < in.units; j++)
                    sum[j] += totals[j];
        }
    }
}

VECTORISED static void add_cross(Panel out, Panel in, float *sums) {
    size_t unit = 0;
    for (; unit + CROSS_OUT <= out.units; unit += CROSS_OUT)
        add_cross_strip(out, in, unit, CROSS_OUT, sums);
    for (; unit < out.units; unit++)
        add_cross_strip(out, in, unit, 1, sums);
}

void panel_add_cross(Panel out, Panel in, float *sums) {
    if (suits_blas(in, out))
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)out.units, (int)in.units, (int)out.padded,
                    1, out.values, (int)out.stride, in.values, (int)in.stride, 1, sums, (int)in.units);
    else
        add_cross(out, in, sums);
}
