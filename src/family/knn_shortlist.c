/* Rules out nearly all points by a single-precision matrix product, with a margin for its rounding. The
 * points pass by a tile at a time, and each query's bound tightens as they do. */
#include <cblas.h>
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "base/vector.h"
#include "family/knn.h"

/* A tile of QUERY_BLOCK x POINT_TILE distances stays in the second-level cache. A list has room for all
 * points, as all may tie, so there are fewer queries at a time when there are very many points. */
enum { POINT_TILE = 512, FLAG_WORDS = 32, MOST_LISTED = 1 << 24, BISECTIONS = 24 };

Shortlister knn_shortlister(const Knn *model, Arena *arena) {
    size_t block = CLAMP(MOST_LISTED / model->count, 8, (size_t)QUERY_BLOCK), width = model->design.width;
    Shortlister lister = {.model = model,
                          .wanted = 1,
                          .block = block,
                          .places = ARENA_NEW(arena, double, block *width),
                          .lists = ARENA_NEW(arena, Shortlist, block),
                          .rough = ARENA_NEW(arena, float, block *width),
                          .distances = ARENA_NEW(arena, float, block *POINT_TILE)};
    for (size_t rung = 0; rung < model->rung_count; rung++)
        lister.wanted = MAX(lister.wanted, MIN(model->ks[rung], model->count));
    for (size_t query = 0; query < block && !arena->failed; query++)
        lister.lists[query] = (Shortlist){.place = lister.places + query * width,
                                          .points = ARENA_NEW(arena, uint32_t, model->count),
                                          .distances = ARENA_NEW(arena, float, model->count)};
    return lister;
}

/* A rough distance is off by under (width + 4) u (|q| + |x|)^2, with u the unit roundoff. As |x| <= |q| + d
 * at a distance d, that is under (width + 4) u (8 |q|^2 + 2 d^2). The margin covers two distances, and is
 * doubled for terms of second order. */
static void set_bound(Shortlist *list, float bound, size_t width) {
    double squares = 8 * list->length + 2 * (double)MAX(bound, 0);
    list->bound = bound;
    list->margin = 2 * (double)(width + 4) * FLT_EPSILON * squares + FLT_MIN;
}

static float widened_bound(const Shortlist *list) {
    return (float)MIN(list->bound + list->margin, FLT_MAX);
}

G_ALWAYS_INLINE static inline size_t count_within(const float *distances, size_t count, float bound) {
    uint32_t within = 0;
    for (size_t i = 0; i < count; i++)
        within += distances[i] <= bound;
    return within;
}

/* A bound that `wanted` of the distances are within, and not many more; there must be that many. */
VECTORISED static float bound_of_nearest(const float *distances, size_t count, size_t wanted) {
    float low = INFINITY, high = -INFINITY;
#pragma omp simd reduction(min : low) reduction(max : high)
    for (size_t i = 0; i < count; i++) {
        low = distances[i] < low ? distances[i] : low;
        high = distances[i] > high ? distances[i] : high;
    }
    for (size_t step = 0, kept = count; step < BISECTIONS && kept > wanted + wanted / 16 + 1; step++) {
        float middle = low + (high - low) / 2;
        size_t within = count_within(distances, count, middle);
        low = within < wanted ? middle : low;
        high = within < wanted ? high : middle;
        kept = within < wanted ? kept : within;
    }
    return high;
}

/* Lowers the bound if `wanted` of `distances` allow it, and drops what it then rules out. */
static void tighten(Shortlist *list, const float *distances, size_t count, size_t wanted, size_t width) {
    if (count < wanted)
        return;
    set_bound(list, fminf(list->bound, bound_of_nearest(distances, count, wanted)), width);
    float limit = widened_bound(list);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        float distance = list->distances[i];
        list->distances[kept] = distance;
        list->points[kept] = list->points[i];
        kept += distance <= limit;
    }
    list->count = kept;
}

/* Few points pass, and unpredictably. So they are flagged in bits, and only words with a flag are opened. */
VECTORISED static void admit(Shortlist *list, const float *distances, size_t first, size_t count) {
    uint32_t flags[FLAG_WORDS] = {0}, flagged[FLAG_WORDS];
    float limit = widened_bound(list);
    for (size_t bit = (count + FLAG_WORDS - 1) / FLAG_WORDS; bit-- > 0;)
        for (size_t word = 0; word < FLAG_WORDS; word++)
            flags[word] = 2 * flags[word] + (distances[bit * FLAG_WORDS + word] <= limit);
    size_t flagged_count = 0, listed = list->count;
#pragma GCC unroll 8
    for (uint32_t word = 0; word < FLAG_WORDS; word++) {
        flagged[flagged_count] = word;
        flagged_count += flags[word] != 0;
    }
    for (size_t i = 0; i < flagged_count; i++)
        for (uint32_t bits = flags[flagged[i]]; bits; bits &= bits - 1) {
            size_t at = (size_t)__builtin_ctz(bits) * FLAG_WORDS + flagged[i];
            list->points[listed] = (uint32_t)(first + at);
            list->distances[listed++] = distances[at];
        }
    list->count = listed;
}

static void start_lists(const Shortlister *lister, size_t queries) {
    size_t width = lister->model->design.width;
    for (size_t i = 0; i < queries * width; i++)
        lister->rough[i] = (float)lister->places[i];
    for (Shortlist *list = lister->lists; list < lister->lists + queries; list++) {
        list->length = vector_dot(list->place, list->place, width);
        list->count = 0;
        set_bound(list, FLT_MAX, width);
    }
}

/* |q - x|^2 = |q|^2 + |x|^2 - 2 q.x */
VECTORISED static void multiply_tile(const Shortlister *lister, size_t queries, size_t first, size_t count) {
    const Knn *model = lister->model;
    int width = (int)model->design.width;
    for (size_t query = 0; query < queries; query++) {
        float *restrict distances = lister->distances + query * POINT_TILE,
                        length = (float)lister->lists[query].length;
        for (size_t i = 0; i < count; i++)
            distances[i] = length + model->lengths[first + i];
        for (size_t i = count; i % FLAG_WORDS; i++)
            distances[i] = INFINITY;
    }
    if (width > 0)
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)queries, (int)count, width, -2,
                    lister->rough, width, model->rough + first * model->design.width, width, 1,
                    lister->distances, POINT_TILE);
}

/* How many of the nearest points can be among the first `seen`, if their order is random: the expected number
 * and over four standard deviations. */
static size_t likely_at_most(const Shortlister *lister, size_t seen) {
    double expected = (double)lister->wanted * (double)seen / (double)lister->model->count;
    return MIN(lister->wanted, (size_t)(expected + 4 * sqrt(expected) + 4));
}

/* False if a hopeful bound has left a list short. */
static bool fill_lists(const Shortlister *lister, size_t queries, bool hopeful) {
    const Knn *model = lister->model;
    size_t width = model->design.width;
    start_lists(lister, queries);
    for (size_t first = 0, review = 4 * POINT_TILE; first < model->count; first += POINT_TILE) {
        size_t count = MIN((size_t)POINT_TILE, model->count - first), seen = first + count;
        size_t wanted = hopeful ? likely_at_most(lister, seen) : lister->wanted;
        multiply_tile(lister, queries, first, count);
        for (size_t query = 0; query < queries; query++) {
            Shortlist *list = &lister->lists[query];
            const float *distances = lister->distances + query * POINT_TILE;
            if (first == 0)
                tighten(list, distances, count, wanted, width);
            admit(list, distances, first, count);
            if (first > 0 && (seen == review || seen == model->count))
                tighten(list, list->distances, list->count, wanted, width);
        }
        review *= seen == review ? 3 : 1;
    }
    bool enough = true;
    for (const Shortlist *list = lister->lists; list < lister->lists + queries; list++)
        enough &= count_within(list->distances, list->count, list->bound) >= lister->wanted;
    return enough;
}

void knn_shortlist(const Shortlister *lister, const Dataset *data, Rows queries) {
    knn_encode(&lister->model->design, data, queries, lister->places);
    if (!fill_lists(lister, queries.count, true))
        fill_lists(lister, queries.count, false);
}
