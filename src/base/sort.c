#include "base/sort.h"

#include <stdlib.h>

#include "base/arena.h"

enum { MOST_DIGIT_BITS = 11, FEW = 24 };

typedef struct {
    uint64_t *keys;
    uint32_t *items;
} Pairs;

static void insertion_sort(Pairs pairs, size_t count) {
    for (size_t i = 1; i < count; i++) {
        uint64_t key = pairs.keys[i];
        uint32_t item = pairs.items[i];
        size_t at = i;
        for (; at > 0 && pairs.keys[at - 1] > key; at--) {
            pairs.keys[at] = pairs.keys[at - 1];
            pairs.items[at] = pairs.items[at - 1];
        }
        pairs.keys[at] = key;
        pairs.items[at] = item;
    }
}

/* Most significant digit first, on the range that the keys really span: hashes take two passes, not eight. */
static void radix_sort(Pairs pairs, Pairs spare, size_t count) {
    uint64_t least = UINT64_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        least = MIN(least, pairs.keys[i]);
        most = MAX(most, pairs.keys[i]);
    }
    if (least == most)
        return;
    unsigned digit_bits = MIN((unsigned)MOST_DIGIT_BITS, g_bit_storage(count));
    unsigned span_bits = g_bit_storage(most - least);
    unsigned shift = span_bits > digit_bits ? span_bits - digit_bits : 0;
    size_t buckets = (size_t)((most - least) >> shift) + 1;
    uint32_t ends[(1 << MOST_DIGIT_BITS) + 1];
    memset(ends, 0, (buckets + 1) * sizeof *ends);
    for (size_t i = 0; i < count; i++)
        ends[((pairs.keys[i] - least) >> shift) + 1]++;
    for (size_t bucket = 1; bucket < buckets; bucket++)
        ends[bucket] += ends[bucket - 1];
    for (size_t i = 0; i < count; i++) {
        uint32_t at = ends[(pairs.keys[i] - least) >> shift]++;
        spare.keys[at] = pairs.keys[i];
        spare.items[at] = pairs.items[i];
    }
    memcpy(pairs.keys, spare.keys, count * sizeof *pairs.keys);
    memcpy(pairs.items, spare.items, count * sizeof *pairs.items);
    for (size_t bucket = 0, start = 0; bucket < buckets; start = ends[bucket++])
        if (ends[bucket] - start > FEW)
            radix_sort((Pairs){pairs.keys + start, pairs.items + start}, spare, ends[bucket] - start);
}

bool sort_by_key(uint64_t *keys, uint32_t *items, size_t count, fl_error *error) {
    Pairs pairs;
    pairs.keys = keys;
    pairs.items = items;
    if (count > FEW) {
        g_auto(Arena) arena = {0};
        Pairs spare = {ARENA_NEW(&arena, uint64_t, count), ARENA_NEW(&arena, uint32_t, count)};
        if (arena.failed)
            return fail_memory(error);
        radix_sort(pairs, spare, count);
    }
    insertion_sort(pairs, count); /* finishes the small buckets, whose keys are near their places */
    return true;
}

static int compare_doubles(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void sort_doubles(double *values, size_t count) {
    if (count > 1)
        qsort(values, count, sizeof *values, compare_doubles);
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void sort_names(const char **names, size_t count) {
    qsort(names, count, sizeof *names, compare_names);
}
