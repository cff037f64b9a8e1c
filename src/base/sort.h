/* Ordering rows by a key, in linear time. */
#ifndef BASE_SORT_H
#define BASE_SORT_H

#include <stdint.h>
#include <string.h>

#include "base/error.h"

/* Sorts `keys` upwards and moves `items` along with them. Equal keys keep their order. */
bool sort_by_key(uint64_t *keys, uint32_t *items, size_t count, fl_error *error);

/* A key that sorts as the number does, with both zeros equal and NaN last. */
static inline uint64_t sort_key(double value) {
    if (value != value)
        return UINT64_MAX;
    uint64_t bits = 0;
    value += 0.0;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 63 ? ~bits : bits | (UINT64_C(1) << 63);
}

/* Equal, or both NaN. */
static inline bool same_value(double one, double other) {
    return sort_key(one) == sort_key(other);
}

/* Sorts a few numbers in place; none may be NaN. */
void sort_doubles(double *values, size_t count);

/* In strcmp order, which is that of the levels of a category. */
void sort_names(const char **names, size_t count);

#endif
