/* What the last few steps showed about a function's curvature: the memory of L-BFGS (Nocedal 1980). */
#ifndef FAMILY_LINEAR_SECANT_H
#define FAMILY_LINEAR_SECANT_H

#include "base/arena.h"

enum { SECANT_MEMORY = 12 };

typedef struct {
    size_t size, count;      /* count is of all steps so far; 0 forgets them */
    double *steps, *changes; /* [memory][size], a ring; a change is that of the loss's gradient */
    double *masked;          /* the same, on the moving values and with the ridge */
} Secants;

/* Check `arena->failed`. */
Secants secants_new(size_t size, Arena *arena);

void secants_add(Secants *secants, const double *from, const double *to, const double *gradient_from,
                 const double *gradient_to);

/* Divides `vector` by the Hessian of loss + ridge over the values that are `moving`. `divide` does that
 * roughly, and the steps correct it. The ridge is added here so that steps outlive a change of penalty. */
void secants_divide(const Secants *secants, const double *ridge, const bool *moving,
                    void (*divide)(const void *context, double *vector), const void *context, double *vector);

#endif
