#include "family/trees/cart_search.h"

#include "base/sort.h"

/* A tally is read out cell by cell, so it pays only while the cells are few beside the rows. */
enum { CELLS_A_ROW = 4 };

/* Cuts closer than this are ties, and the first is kept, rather than whichever rounding favours. */
static const double CLEARLY_BETTER = 1 + 1e-12;

CartSearch cart_search_new(size_t rows, size_t bins, size_t outputs, size_t least_rows, Arena *arena) {
    size_t cells = MIN(CELLS_A_ROW * rows, BYTE_VALUES * outputs);
    return (CartSearch){.moments = ARENA_NEW(arena, Moments, rows),
                        .labels = ARENA_NEW(arena, uint32_t, rows),
                        .class_weights = ARENA_NEW(arena, double, outputs),
                        .least_rows = least_rows,
                        .few_sorted_rows = bins <= INT32_MAX >> FEW_ROW_BITS ? FEW_SORTED_ROWS : 0,
                        .bins = ARENA_NEW(arena, uint32_t, rows),
                        .counts = ARENA_ZEROED(arena, uint32_t, MAX(cells, bins)),
                        .run_starts = ARENA_NEW(arena, uint32_t, bins),
                        .entries = ARENA_NEW(arena, Entry, rows),
                        .cells = ARENA_ZEROED(arena, Moments, cells),
                        .lots = ARENA_NEW(arena, Lot, rows + 1),
                        .spare_lots = ARENA_NEW(arena, Lot, rows + 1),
                        .keys = ARENA_NEW(arena, uint64_t, bins),
                        .left_weights = ARENA_NEW(arena, double, outputs)};
}

void cart_gather_bins(CartSearch *search, const CartColumn *column) {
    const uint32_t *rows = search->rows;
    uint32_t *restrict bins = search->bins;
    if (column->narrow)
        for (size_t i = 0; i < search->count; i++)
            bins[i] = column->narrow[rows[i]];
    else
        for (size_t i = 0; i < search->count; i++)
            bins[i] = column->wide[rows[i]];
}

void cart_sort_rows(CartSearch *search, const CartColumn *column, Entry *sorted) {
    cart_gather_bins(search, column);
    const uint32_t *bins = search->bins;
    uint32_t *starts = search->counts;
    for (size_t i = 0; i < search->count; i++)
        starts[bins[i]]++;
    for (uint32_t bin = 0, total = 0; bin < column->bins.count; bin++) {
        uint32_t rows = starts[bin];
        starts[bin] = total;
        total += rows;
    }
    for (uint32_t i = 0; i < search->count; i++)
        sorted[starts[bins[i]]++] = (Entry){i, bins[i]};
    memset(starts, 0, column->bins.count * sizeof *starts);
}

static Lot lot_of_row(const CartSearch *search, Entry entry) {
    Moments moments = search->moments[entry.place];
    Lot lot = {.weight = moments.weight, .excess = moments.excess, .bin = entry.bin, .rows = 1};
    if (search->classes > 1)
        lot.label = search->labels[entry.place];
    return lot;
}

static size_t lots_of_few_rows(CartSearch *search, const CartColumn *column) {
    int32_t keys[FEW_ROWS + LANES], sorted[FEW_ROWS];
    size_t count = search->count;
    uint32_t differences = 0;
    memset(keys + count, 0, LANES * sizeof *keys);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = search->rows[i], bin = column->narrow ? column->narrow[row] : column->wide[row];
        keys[i] = (int32_t)(bin << FEW_ROW_BITS | i);
        differences |= (uint32_t)(keys[i] ^ keys[0]);
    }
    if (differences < FEW_ROWS)
        return 0;
    sort_few(keys, count, sorted);
    Lot *restrict lots = search->lots;
    for (size_t i = 0; i < count; i++)
        lots[i] = lot_of_row(search, (Entry){(uint32_t)sorted[i] % FEW_ROWS, (uint32_t)sorted[i] / FEW_ROWS});
    return count;
}

static size_t lots_of_sorted_rows(CartSearch *search, const CartColumn *column) {
    if (!column->sorted)
        cart_sort_rows(search, column, search->entries);
    const Entry *sorted = column->sorted ? column->sorted + search->first : search->entries;
    Lot *restrict lots = search->lots;
    for (size_t i = 0; i < search->count; i++)
        lots[i] = lot_of_row(search, sorted[i]);
    return search->count;
}

static size_t lots_by_tally(CartSearch *search, const CartColumn *column) {
    const Moments *restrict moments = search->moments;
    Moments *restrict cells = search->cells;
    uint32_t *restrict counts = search->counts;
    size_t classes = search->classes, bins = column->bins.count, count = 0;
    for (size_t i = 0; i < search->count; i++) {
        size_t cell = column->narrow[search->rows[i]];
        cell = classes > 1 ? cell * classes + search->labels[i] : cell;
        cells[cell].weight += moments[i].weight;
        cells[cell].excess += moments[i].excess;
        counts[cell]++;
    }
    Lot *restrict lots = search->lots;
    if (classes > 1) {
        for (uint32_t bin = 0, cell = 0; bin < bins; bin++)
            for (size_t label = 0; label < classes; label++, cell++) {
                lots[count] = (Lot){cells[cell].weight, {.label = label}, bin, counts[cell]};
                count += counts[cell] > 0;
            }
    } else {
        for (uint32_t bin = 0; bin < bins; bin++) {
            lots[count] = (Lot){cells[bin].weight, {cells[bin].excess}, bin, counts[bin]};
            count += counts[bin] > 0;
        }
    }
    memset(cells, 0, bins * classes * sizeof *cells);
    memset(counts, 0, bins * classes * sizeof *counts);
    return count;
}

static size_t commonest_class(const CartSearch *search) {
    size_t commonest = 0;
    for (size_t label = 1; label < search->classes; label++)
        commonest = search->class_weights[label] > search->class_weights[commonest] ? label : commonest;
    return commonest;
}

/* The best split of a category is a cut of its levels in the order of their means (Fisher 1958). For more
 * than two classes no such order exists, and the share of the commonest class stands in. */
static bool order_levels(CartSearch *search, size_t count, fl_error *error) {
    Lot *lots = search->lots, *ordered = search->spare_lots;
    size_t runs = 0, commonest = commonest_class(search);
    for (uint32_t start = 0, end = 0; start < count; start = end) {
        double weight = 0, sum = 0;
        for (; end < count && lots[end].bin == lots[start].bin; end++) {
            weight += lots[end].weight;
            sum += search->classes > 1 ? lots[end].weight * (lots[end].label == commonest) : lots[end].excess;
        }
        search->keys[runs] = sort_key(sum / weight);
        search->run_starts[runs++] = start;
    }
    if (!sort_by_key(search->keys, search->run_starts, runs, error))
        return false;
    for (size_t run = 0, filled = 0; run < runs; run++)
        for (size_t start = search->run_starts[run], i = start; i < count && lots[i].bin == lots[start].bin;
             i++)
            ordered[filled++] = lots[i];
    search->lots = ordered;
    search->spare_lots = lots;
    return true;
}

bool cart_lots(CartSearch *search, const CartColumn *column, size_t *count, fl_error *error) {
    bool few = search->count <= (column->sorted ? search->few_sorted_rows : FEW_ROWS);
    if (column->narrow && column->bins.count * search->classes <= search->count * (few ? 1 : CELLS_A_ROW))
        *count = lots_by_tally(search, column);
    else
        *count = few ? lots_of_few_rows(search, column) : lots_of_sorted_rows(search, column);
    return !column->category || order_levels(search, *count, error);
}

/* The score that a cut must now pass, and the last lot on the left of the one that set it. */
typedef struct {
    double bar;
    size_t last_left;
} Passed;

static bool may_cut(const CartSearch *search, const Lot *lot, size_t left_rows) {
    return lot[0].bin != lot[1].bin && left_rows >= search->least_rows &&
           search->count - left_rows >= search->least_rows;
}

/* Found by subtraction, which very unequal weights can leave at 0. */
static double right_weight(double total, double left) {
    return MAX(total - left, total * 1e-15);
}

/* Lots before `first` count as being on the right. Comparing products keeps divisions out of the loop. */
static Passed scan_means(const CartSearch *search, size_t first, size_t count, Passed passed) {
    const Lot *lots = search->lots;
    double left = 0, excess = 0, total = search->weight;
    for (size_t i = first, rows = 0; i + 1 < count; i++) {
        left += lots[i].weight;
        excess += lots[i].excess;
        rows += lots[i].rows;
        double weights = left * right_weight(total, left);
        if (G_UNLIKELY(excess * excess > passed.bar * weights) && may_cut(search, &lots[i], rows))
            passed = (Passed){CLEARLY_BETTER * excess * excess / weights, i};
    }
    return passed;
}

/* Gini's index falls as each side's sum of squared class weights, over its weight, rises. */
static Passed scan_classes(const CartSearch *search, size_t first, size_t count, Passed passed) {
    const Lot *lots = search->lots;
    const double *totals = search->class_weights;
    double *restrict lefts = search->left_weights;
    double left = 0, left_squares = 0, right_squares = 0;
    for (size_t label = 0; label < search->classes; label++) {
        lefts[label] = 0;
        right_squares += totals[label] * totals[label];
    }
    for (size_t i = first, rows = 0; i + 1 < count; i++) {
        double weight = lots[i].weight, before = lefts[lots[i].label];
        lefts[lots[i].label] = before + weight;
        left_squares += weight * (2 * before + weight);
        right_squares -= weight * (2 * (totals[lots[i].label] - before) - weight);
        left += weight;
        rows += lots[i].rows;
        double right = right_weight(search->weight, left);
        double purity = left_squares * right + MAX(right_squares, 0) * left;
        if (G_UNLIKELY(purity > passed.bar * left * right) && may_cut(search, &lots[i], rows))
            passed = (Passed){CLEARLY_BETTER * purity / (left * right), i};
    }
    return passed;
}

static void scan(const CartSearch *search, const CartColumn *column, size_t first, size_t count,
                 double charge, Cut *best) {
    Passed passed = {best->bar + charge, SIZE_MAX};
    passed = search->classes > 1 ? scan_classes(search, first, count, passed)
                                 : scan_means(search, first, count, passed);
    if (passed.last_left == SIZE_MAX)
        return;
    const Lot *last = &search->lots[passed.last_left];
    *best = (Cut){passed.bar - charge, column, passed.last_left, last[0].bin, last[1].bin, first > 0};
}

bool cart_search(CartSearch *search, CartColumn *column, Cut *best, fl_error *error) {
    if (search->first < column->constant_until)
        return true;
    size_t count = 0, missing = 0, cuts = 0;
    if (!cart_lots(search, column, &count, error))
        return false;
    const Lot *lots = search->lots;
    if (count == 0 || lots[0].bin == lots[count - 1].bin) {
        column->constant_until =
            search->first + search->count; /* the nodes up to there descend from this one */
    } else if (column->category) {
        for (size_t i = 1; i < count; i++)
            cuts += lots[i].bin != lots[i - 1].bin;
        scan(search, column, 0, count, search->level_charge * (double)(cuts - 1), best);
    } else {
        scan(search, column, 0, count, 0, best);
        while (lots[missing].bin == 0)
            missing++;
        if (missing > 0)
            scan(search, column, missing, count, 0, best);
    }
    return true;
}
