/* Seeded datasets, and fits on them, for the tests of every folder. */
#ifndef TESTS_SUPPORT_SAMPLE_H
#define TESTS_SUPPORT_SAMPLE_H

#include "family/family.h"

typedef struct {
    uint64_t seed;
    size_t rows, numbers, categories, classes;
    size_t levels;  /* of each category; 4 when left at 0 */
    double missing; /* share of the cells */
    bool weighted;
} SampleShape;

/* Numbers come first, then categories. The target is a noisy, curved rule of the first few features.
 * Everything lives in `arena`, and tests may cast away const to change a cell. */
Dataset sample_dataset(SampleShape shape, Arena *arena);

Rows sample_rows(size_t first, size_t count, Arena *arena);

/* A rung with the family's fallbacks and this value of its first option. */
Rung sample_rung(const Family *family, double first_option);

/* A task on `rows` with the dataset's weights. */
FitTask sample_task(const Dataset *data, Rows rows, const Rung *rungs, size_t rung_count, Arena *arena);

/* Fits, requires every rung to be settled, and returns predictions[rung][output][row]. */
double *sample_predictions(const Family *family, const FitTask *task, Rows scored, Arena *arena);

#endif
