/* What a model was fitted on, in brief, for telling which new rows are unlike it. */
#ifndef RUN_FAMILIAR_H
#define RUN_FAMILIAR_H

#include "encode/ruler.h"

typedef struct {
    double *ranges; /* [feature][least, most], with a margin; NaN for a category */
    uint8_t **seen; /* a feature each: whether each level was seen; NULL for a number */
    Ruler ruler;
    float *landmarks; /* a sample of the rows, placed by the ruler */
    size_t landmark_count;
    double far; /* the squared distance from every landmark past which a row is far; infinite if unknown */
} Familiar;

/* NULL if memory runs out. The caller owns the record. */
GVariant *familiar_learn(const Dataset *data, Rows rows);

/* False for a record that does not suit the dataset. */
bool familiar_load(Familiar *familiar, GVariant *record, const Dataset *data, Arena *arena);

/* Appends why the row is unfamiliar, such as "new category: district"; nothing if it is not. */
void familiar_describe(const Familiar *familiar, const Dataset *data, uint32_t row, GString *out);

#endif
