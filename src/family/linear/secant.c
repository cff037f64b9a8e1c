#include "family/linear/secant.h"

#include "base/matrix.h"
#include "base/vector.h"

Secants secants_new(size_t size, Arena *arena) {
    return (Secants){.size = size,
                     .steps = ARENA_NEW(arena, double, (SECANT_MEMORY * size)),
                     .changes = ARENA_NEW(arena, double, (SECANT_MEMORY * size)),
                     .masked = ARENA_NEW(arena, double, 2 * SECANT_MEMORY * size)};
}

void secants_add(Secants *secants, const double *from, const double *to, const double *gradient_from,
                 const double *gradient_to) {
    size_t slot = secants->count++ % SECANT_MEMORY * secants->size;
    for (size_t i = 0; i < secants->size; i++) {
        secants->steps[slot + i] = to[i] - from[i];
        secants->changes[slot + i] = gradient_to[i] - gradient_from[i];
    }
}

/* Writes the step of this age and then its change. Returns 1 / their product, or 0 if they show no curvature.
 */
static double mask_pair(const Secants *secants, size_t age, const double *ridge, const bool *moving,
                        double *pair) {
    size_t size = secants->size, slot = (secants->count - 1 - age) % SECANT_MEMORY * size;
    for (size_t i = 0; i < size; i++) {
        pair[i] = moving[i] ? secants->steps[slot + i] : 0;
        pair[size + i] = moving[i] ? secants->changes[slot + i] + ridge[i] * pair[i] : 0;
    }
    double product = vector_dot(pair, pair + size, size);
    return product > 1e-30 ? 1 / product : 0;
}

void secants_divide(const Secants *secants, const double *ridge, const bool *moving,
                    void (*divide)(const void *context, double *vector), const void *context,
                    double *vector) {
    size_t size = secants->size, count = MIN(secants->count, (size_t)SECANT_MEMORY);
    double inverses[SECANT_MEMORY], shares[SECANT_MEMORY];
    for (size_t age = 0; age < count; age++) {
        double *step = secants->masked + 2 * age * size;
        inverses[age] = mask_pair(secants, age, ridge, moving, step);
        shares[age] = inverses[age] * vector_dot(step, vector, size);
        vector_add(vector, -shares[age], step + size, size);
    }
    divide(context, vector);
    for (size_t age = count; age-- > 0;) {
        const double *step = secants->masked + 2 * age * size;
        vector_add(vector, shares[age] - inverses[age] * vector_dot(step + size, vector, size), step, size);
    }
}
