/* Rows as the single-precision numbers that a network reads. */
#ifndef FAMILY_NETWORK_CODING_H
#define FAMILY_NETWORK_CODING_H

#include "encode/design.h"
#include "family/network/recipe.h"

/* Learnt from the fitting rows. A numeric target is `centre + unit * ` what the network gives. */
typedef struct {
    Design design;
    double centre, unit;
} Coding;

bool coding_learn(Coding *coding, const Recipe *recipe, const FitTask *task, Arena *arena, fl_error *error);

typedef struct {
    size_t count, width;
    float *inputs;  /* [row][width] */
    float *targets; /* the scaled number, or the class; NULL in rows to predict */
    float *weights; /* with a mean of 1 */
} Examples;

/* `weights` has one entry for each of `rows`, or is NULL. False when memory runs out. */
bool examples_make(Examples *examples, const Coding *coding, const Dataset *data, Rows rows,
                   const double *weights, Arena *arena);

#endif
