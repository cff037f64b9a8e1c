/* A rough, cheap distance between rows, for telling near from far: on at most 32 features, in standard
 * deviations, with a different level counting as one. */
#ifndef ENCODE_RULER_H
#define ENCODE_RULER_H

#include "base/rows.h"
#include "encode/dataset.h"

enum { RULER_AXES = 32 };

typedef struct {
    size_t count;
    uint32_t features[RULER_AXES];
    double means[RULER_AXES], deviations[RULER_AXES]; /* a deviation of 0 marks a category */
    float caps[RULER_AXES];                           /* on each axis's squared difference */
} Ruler;

/* From a sample of the rows, of which there is at least one. */
Ruler ruler_learn(const Dataset *data, Rows rows);

/* Sets the caps from the rest. */
void ruler_finish(Ruler *ruler);

/* Writes RULER_AXES coordinates. A missing number sits at the mean. */
void ruler_place(const Ruler *ruler, const Dataset *data, uint32_t row, float *point);
float ruler_squared_distance(const Ruler *ruler, const float *one, const float *other);

#endif
