/* A feature's rows in a few bands: its commonest levels, or ranges of its values, and the missing cells. */
#ifndef MEASURE_BANDING_H
#define MEASURE_BANDING_H

#include <stdint.h>

#include "base/rows.h"
#include "encode/dataset.h"

enum { MOST_BANDS = 32, NO_BAND = MOST_BANDS };

typedef struct {
    const Feature *feature;
    size_t count;             /* the last is for missing cells */
    double edges[MOST_BANDS]; /* ascending: the level of each band, or the least value in it */
} Banding;

void banding_make(Banding *banding, const Feature *feature, Rows rows);

size_t banding_find(const Banding *banding, uint32_t row);

/* Such as "colour is red" or "weight is 300 or more". */
const char *banding_describe(const Banding *banding, size_t band, Arena *arena);

#endif
