/* Rows with equal inputs, and the scatter of the target among some rows. */
#ifndef MEASURE_REPEATS_H
#define MEASURE_REPEATS_H

#include "base/error.h"
#include "base/rows.h"
#include "encode/dataset.h"

/* Only the rows whose input another row has too. Equal inputs have equal keys, and are neighbours. */
typedef struct {
    uint64_t *keys;
    uint32_t *rows;
    size_t count;
} Repeats;

bool repeats_find(Repeats *repeats, const Dataset *data, Rows rows, Arena *arena, fl_error *error);

/* Weighted squares about the rows' own mean, over all outputs; squares / freedom is an unbiased variance. */
typedef struct {
    double squares, freedom;
} Scatter;

Scatter scatter_of(const Dataset *data, Rows rows);

#endif
