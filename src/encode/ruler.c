#include "encode/ruler.h"

#include <float.h>
#include <math.h>

#include "base/vector.h"

enum { SAMPLED_ROWS = 2048 };
static const double FURTHEST = 1e6; /* deviations: squares of this still fit a float */

static double deviation_of(const double *values, Rows rows, double *mean) {
    size_t sampled = MIN(rows.count, (size_t)SAMPLED_ROWS);
    double count = 0, squares = 0;
    *mean = 0;
    for (size_t i = 0; i < sampled; i++) {
        double value = values[rows.index[i * rows.count / sampled]], step = value - *mean;
        if (isnan(value))
            continue;
        *mean += step / ++count;
        squares += step * (value - *mean);
    }
    return sqrt(squares / count);
}

void ruler_finish(Ruler *ruler) {
    for (size_t axis = 0; axis < RULER_AXES; axis++)
        ruler->caps[axis] = ruler->deviations[axis] > 0 ? FLT_MAX : 1;
}

Ruler ruler_learn(const Dataset *data, Rows rows) {
    Ruler ruler = {0};
    size_t tried = MIN(data->feature_count, (size_t)RULER_AXES);
    for (size_t i = 0; i < tried; i++) {
        size_t feature = i * data->feature_count / tried;
        double deviation = deviation_of(data->features[feature].values, rows, &ruler.means[ruler.count]);
        if (!(deviation > 0 && isfinite(deviation)))
            continue;
        ruler.deviations[ruler.count] = data->features[feature].levels ? 0 : deviation;
        ruler.features[ruler.count++] = (uint32_t)feature;
    }
    ruler_finish(&ruler);
    return ruler;
}

void ruler_place(const Ruler *ruler, const Dataset *data, uint32_t row, float *point) {
    for (size_t axis = 0; axis < RULER_AXES; axis++) {
        double value = axis < ruler->count ? data->features[ruler->features[axis]].values[row] : 0;
        if (ruler->deviations[axis] > 0)
            value = isnan(value)
                        ? 0
                        : CLAMP((value - ruler->means[axis]) / ruler->deviations[axis], -FURTHEST, FURTHEST);
        point[axis] = isnan(value) ? -1 : (float)value;
    }
}

VECTORISED float ruler_squared_distance(const Ruler *ruler, const float *one, const float *other) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t axis = 0; axis < RULER_AXES; axis++) {
        float squared = (one[axis] - other[axis]) * (one[axis] - other[axis]);
        sum += squared < ruler->caps[axis] ? squared : ruler->caps[axis];
    }
    return sum;
}
