/* One search serves every k. The shortlist is ordered by its rough distances, and true ones are measured only
 * where rounding could change which side of a k a point is on. */
#include "base/sort.h"
#include "base/vector.h"
#include "family/knn.h"
#include "family/scaling.h"

/* Distances this close are ties that rounding has split, as between the two neighbours on a grid. */
static const double TIE = 1 + 1e-10;

/* Rough distances are keyed in steps of the margin, finely enough to lose nothing. */
static const uint64_t MARGIN_STEPS = 1 << 16;

/* One query's progress along its shortlist. */
typedef struct {
    const Knn *model;
    const Shortlist *list;
    uint64_t *keys;  /* the order of the list: rough distances, or the bits of true ones */
    size_t measured; /* where the last stretch of true distances ends */
} Search;

/* The points `first` to `end` of the list tie for the k-th place, and each counts for `share` of itself. */
typedef struct {
    size_t first, end;
    double share;
} Reach;

static bool sort_roughly(const Search *search, fl_error *error) {
    const Shortlist *list = search->list;
    double scale = (double)MARGIN_STEPS / list->margin;
    for (size_t i = 0; i < list->count; i++)
        search->keys[i] = (uint64_t)(int64_t)(MAX(list->distances[i], 0) * scale);
    return sort_by_key(search->keys, list->points, list->count, error);
}

VECTORISED static void measure(const Search *search, size_t first, size_t end) {
    size_t width = search->model->design.width;
    const double *place = search->list->place;
    for (size_t i = first; i < end; i++) {
        const double *other = search->model->places + search->list->points[i] * width;
        double squares = 0;
#pragma omp simd reduction(+ : squares)
        for (size_t column = 0; column < width; column++)
            squares += (place[column] - other[column]) * (place[column] - other[column]);
        memcpy(&search->keys[i], &squares, sizeof squares);
    }
}

static bool ties_with_previous(const Search *search, size_t i) {
    double pair[2];
    memcpy(pair, &search->keys[i - 1], sizeof pair);
    return pair[1] <= TIE * pair[0];
}

/* Moves `reach` on to the next stretch of points that cannot be told apart, and returns their rows. */
static size_t next_stretch(const Search *search, Reach *reach) {
    const Shortlist *list = search->list;
    size_t end = reach->first = reach->end, rows = 0;
    bool exact = end < search->measured;
    do
        rows += search->model->rows[list->points[end++]];
    while (exact ? end < search->measured && ties_with_previous(search, end)
                 : end < list->count && search->keys[end] - search->keys[end - 1] <= MARGIN_STEPS);
    reach->end = end;
    return rows;
}

/* Ties share the places left, so that the order of the rows in the file cannot matter. */
static bool find_reaches(Search *search, Reach *reaches, fl_error *error) {
    const Knn *model = search->model;
    Reach reach = {0};
    for (size_t rung = model->rung_count, nearer = 0, tied = 0; rung-- > 0;) {
        size_t k = MAX(model->ks[rung], nearer + 1); /* an unsettled rung stays with the one before */
        for (;;) {
            while (nearer + tied < k) {
                nearer += tied;
                tied = next_stretch(search, &reach);
            }
            if (reach.end <= search->measured || reach.end - reach.first == 1)
                break;
            measure(search, reach.first, reach.end);
            if (!sort_by_key(search->keys + reach.first, search->list->points + reach.first,
                             reach.end - reach.first, error))
                return false;
            search->measured = reach.end;
            reach.end = reach.first;
            tied = 0;
        }
        reach.share = (double)(k - nearer) / (double)tied;
        reaches[rung] = reach;
    }
    return true;
}

typedef struct {
    double weight, sum;
} Total;

static Total add_points(const Search *search, const double *means, size_t first, size_t end, Total total) {
    double origin = means[search->list->points[0]];
    for (size_t i = first; i < end; i++) {
        double weight = search->model->weights[search->list->points[i]];
        total.weight += weight;
        total.sum += weight * (means[search->list->points[i]] - origin);
    }
    return total;
}

/* Summing around the nearest point keeps its own target, or a constant one, exact. */
static void average_output(const Search *search, const Reach *reaches, const double *means, double *out,
                           size_t rung_step) {
    Total inside = {0};
    for (size_t rung = search->model->rung_count, added = 0; rung-- > 0; added = reaches[rung].first) {
        Reach reach = reaches[rung];
        inside = add_points(search, means, added, reach.first, inside);
        Total tied = add_points(search, means, reach.first, reach.end, (Total){0});
        out[rung * rung_step] =
            means[search->list->points[0]] +
            (inside.sum + reach.share * tied.sum) / (inside.weight + reach.share * tied.weight);
    }
}

bool knn_predict(const void *fitted, const Dataset *data, Rows rows, double *out, fl_error *error) {
    const Knn *model = fitted;
    size_t rung_step = model->outputs * rows.count;
    g_auto(Arena) arena = {0};
    Shortlister lister = knn_shortlister(model, &arena);
    uint64_t *keys = ARENA_NEW(&arena, uint64_t, model->count);
    Reach *reaches = ARENA_NEW(&arena, Reach, model->rung_count);
    if (arena.failed)
        return fail_memory(error);
    for (size_t row = 0; row < rows.count; row++) {
        if (row % lister.block == 0)
            knn_shortlist(&lister, data, (Rows){rows.index + row, MIN(lister.block, rows.count - row)});
        Search search = {model, &lister.lists[row % lister.block], keys, 0};
        if (!sort_roughly(&search, error) || !find_reaches(&search, reaches, error))
            return false;
        for (size_t output = 0; output < model->outputs; output++)
            average_output(&search, reaches, model->means + output * model->count,
                           out + output * rows.count + row, rung_step);
    }
    scale_exactly(out, model->rung_count * rung_step, model->exponent, out);
    return true;
}
