#include "log/pieces.h"

#include <math.h>

#include "log/axis.h"

Points piece_points(const LogPieces *pieces, size_t index) {
    Points all = pieces->all;
    LogPiece piece = pieces->pieces[index];
    return (Points){all.steps + piece.first, all.values + piece.first, all.positions + piece.first,
                    piece.count};
}

static size_t first_from(Points curve, double step) {
    size_t low = 0, high = curve.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (curve.steps[middle] < step)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Adds a point, over any that a resumed run has superseded. An exact repeat of an earlier point, such as a
 * booster's closing line on its best round, is left out. */
static void add_point(LogPieces *pieces, double step, double value, uint32_t position) {
    LogPiece *piece = &pieces->pieces[pieces->count - 1];
    Points sofar = piece_points(pieces, pieces->count - 1);
    if (sofar.count && step <= sofar.steps[sofar.count - 1]) {
        bool back = step < sofar.steps[sofar.count - 1];
        size_t at = back ? first_from(sofar, step) : sofar.count - 1;
        if (back && at == 0) {
            piece = &pieces->pieces[pieces->count++];
            *piece = (LogPiece){piece[-1].first + piece[-1].count};
        } else if (sofar.steps[at] == step && sofar.values[at] == value) {
            return;
        } else if (back) {
            piece->count = at;
            piece->rewinds++;
        }
    }
    size_t end = piece->first + piece->count++;
    pieces->all.steps[end] = step;
    pieces->all.values[end] = value;
    pieces->all.positions[end] = position;
}

/* Some writers put NaN where nothing was measured, so that most values follow one. Gives the longest such
 * gap, or 0 if NaN means what it says. A longer run of them is a fault even then. */
static size_t longest_filler(const Sum *sum) {
    size_t gaps = 0, values = 0, longest = 0, length = 0;
    for (size_t i = 0, count = sum_length(sum); i < count; i++) {
        if (isnan(sum_value(sum, i))) {
            length++;
            continue;
        }
        values++;
        gaps += length > 0;
        longest = MAX(longest, length);
        length = 0;
    }
    return gaps >= 2 && 2 * gaps > values ? longest : 0;
}

bool pieces_cut(LogPieces *pieces, const Logbook *book, const Track *counter, const Sum *sum, Arena *arena) {
    size_t count = sum_length(sum), retreats = 0, filler = longest_filler(sum), blanks = 0;
    Points all = {ARENA_NEW(arena, double, count), ARENA_NEW(arena, double, count),
                  ARENA_NEW(arena, uint32_t, count), count};
    *pieces = (LogPieces){0};
    if (arena->failed || !count)
        return !arena->failed;
    axis_steps(book, counter, sum->parts[0], count, all.steps);
    for (size_t i = 1; i < count; i++)
        retreats += all.steps[i] < all.steps[i - 1];
    *pieces = (LogPieces){sum->parts[0], all, ARENA_ZEROED(arena, LogPiece, retreats + 1), 1};
    for (size_t i = 0; pieces->pieces && i < count; i++) {
        double value = sum_value(sum, i);
        blanks = isnan(value) ? blanks + 1 : 0;
        if (blanks == 0 || blanks > filler)
            add_point(pieces, all.steps[i], value, (uint32_t)i);
    }
    return !arena->failed;
}
