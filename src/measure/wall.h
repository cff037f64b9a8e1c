/* Rows with equal inputs and different targets: the squared error that no rule on these columns can remove.
 */
#ifndef MEASURE_WALL_H
#define MEASURE_WALL_H

#include "measure/lab.h"

typedef struct {
    size_t rows, distinct_inputs;
    size_t repeated_rows; /* those whose input another row has too */
    double weight;
    double squared_sum; /* about the mean of each input: "pure error" */
    double noise; /* that sum over its degrees of freedom, an unbiased variance; NaN if no input repeats */
} Wall;

bool wall_measure(Wall *wall, const Dataset *data, Rows rows, fl_error *error);

#endif
