/* Evaluating, saving and loading the curves of an additive model. */
#include "base/fused.h"

#include "family/linear/curves.h"

#include "base/record.h"
#include "base/vector.h"

enum { CHUNK = 256, CUBIC_SIZE = sizeof(Cubic) / sizeof(double) };

/* No learnt curve comes near it, and it keeps a bend under 1e150 for any encoded number. */
static const double LARGEST_COEFFICIENT = 1e80;

/* Counting the knots below a value has no branch to mispredict, and is safe in any order of knots. */
VECTORISED static void count_knots_below(const Curve *curve, const double *values, size_t count,
                                         int64_t *pieces) {
    for (size_t i = 0; i < count; i++)
        pieces[i] = 0;
    for (size_t knot = 0; knot < curve->knot_count; knot++)
        for (size_t i = 0; i < count; i++)
            pieces[i] += values[i] >= curve->knots[knot];
}

VECTORISED void curve_evaluate(const Curve *curve, const double *values, Matrix out) {
    int64_t pieces[CHUNK];
    double offsets[CHUNK];
    for (size_t start = 0; curve->bend_count && start < out.rows; start += CHUNK) {
        size_t count = MIN((size_t)CHUNK, out.rows - start);
        count_knots_below(curve, values + start, count, pieces);
        for (size_t i = 0; i < count; i++)
            offsets[i] = values[start + i] - curve->knots[pieces[i] - (pieces[i] > 0)];
        for (size_t bend = 0; bend < curve->bend_count; bend++) {
            const Cubic *cubics = curve->pieces + bend * (curve->knot_count + 1);
            double *column = matrix_column(out, bend) + start;
            for (size_t i = 0; i < count; i++) {
                const Cubic *cubic = &cubics[pieces[i]];
                double offset = offsets[i];
                column[i] = cubic->constant +
                            offset * (cubic->linear + offset * (cubic->square + offset * cubic->cube));
            }
        }
    }
}

static void expand_curves(const Basis *basis, const Dataset *data, Rows rows, Matrix dense) {
    const Curve *curves = basis->recipe;
    for (size_t number = 0, next = 1 + basis->design.numbers; number < basis->design.numbers; number++) {
        double *line = matrix_column(dense, 1 + number);
        design_encode_number(&basis->design.columns[number], data, rows, line);
        curve_evaluate(&curves[number], line,
                       matrix_part(dense, 0, next, rows.count, curves[number].bend_count));
        next += curves[number].bend_count;
    }
}

Basis curves_basis(Design design, const Curve *curves) {
    Basis basis = {design, 1 + design.numbers, expand_curves, curves};
    for (size_t number = 0; number < design.numbers; number++)
        basis.dense += curves[number].bend_count;
    return basis;
}

typedef struct {
    char knots[32], pieces[32];
} CurveKeys;

static CurveKeys keys_of(size_t number) {
    CurveKeys keys;
    g_snprintf(keys.knots, sizeof keys.knots, "knots%zu", number);
    g_snprintf(keys.pieces, sizeof keys.pieces, "pieces%zu", number);
    return keys;
}

void curves_save(const void *model, GVariantDict *record) {
    const Basis *basis = &((const LinearModel *)model)->basis;
    linear_save(model, record);
    for (size_t number = 0; number < basis->design.numbers; number++) {
        const Curve *curve = (const Curve *)basis->recipe + number;
        if (curve->bend_count == 0)
            continue;
        CurveKeys keys = keys_of(number);
        record_put(record, keys.knots, RECORD_DOUBLES, curve->knots, curve->knot_count);
        record_put(record, keys.pieces, RECORD_DOUBLES, curve->pieces,
                   curve->bend_count * (curve->knot_count + 1) * CUBIC_SIZE);
    }
}

static bool load_curve(GVariant *record, CurveKeys keys, Arena *arena, Curve *curve) {
    *curve = (Curve){.knot_count = record_count(record, keys.knots, RECORD_DOUBLES)};
    if (curve->knot_count == 0)
        return true;
    size_t bend_size = (curve->knot_count + 1) * CUBIC_SIZE;
    curve->bend_count = record_count(record, keys.pieces, RECORD_DOUBLES) / bend_size;
    curve->knots = record_get_bounded(record, keys.knots, curve->knot_count, DESIGN_FARTHEST, arena);
    curve->pieces = (Cubic *)record_get_bounded(record, keys.pieces, curve->bend_count * bend_size,
                                                LARGEST_COEFFICIENT, arena);
    return curve->knots && curve->pieces;
}

const void *curves_load(GVariant *record, const Dataset *data, Arena *arena) {
    Design design;
    if (!design_load(record, data, arena, &design))
        return NULL;
    Curve *curves = ARENA_NEW(arena, Curve, design.numbers);
    for (size_t number = 0; curves && number < design.numbers; number++)
        if (!load_curve(record, keys_of(number), arena, &curves[number]))
            return NULL;
    return curves ? linear_load_values(record, curves_basis(design, curves), data, arena) : NULL;
}
