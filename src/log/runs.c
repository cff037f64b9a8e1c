#include "log/runs.h"

#include <math.h>

#include "curve/shape.h"
#include "log/axis.h"

/* A stretch of a series over which the counter does not start again. */
typedef struct {
    size_t first, count, rewinds;
} Piece;

typedef struct {
    const Track *track;
    Points all;
    Piece *pieces;
    size_t count;
} Pieces;

static Points slice(Points all, Piece piece) {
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
static void add_point(Pieces *pieces, double step, double value, uint32_t position) {
    Piece *piece = &pieces->pieces[pieces->count - 1];
    Points sofar = slice(pieces->all, *piece);
    if (sofar.count && step <= sofar.steps[sofar.count - 1]) {
        bool back = step < sofar.steps[sofar.count - 1];
        size_t at = back ? first_from(sofar, step) : sofar.count - 1;
        if (back && at == 0) {
            piece = &pieces->pieces[pieces->count++];
            *piece = (Piece){piece[-1].first + piece[-1].count};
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

static bool cut(LogRuns *runs, const Track *counter, const Sum *sum, Pieces *pieces) {
    size_t count = sum_length(sum), retreats = 0;
    Points all = {ARENA_NEW(&runs->arena, double, count), ARENA_NEW(&runs->arena, double, count),
                  ARENA_NEW(&runs->arena, uint32_t, count), count};
    if (runs->arena.failed || !count)
        return !runs->arena.failed;
    axis_steps(runs->book, counter, sum->parts[0], count, all.steps);
    for (size_t i = 1; i < count; i++)
        retreats += all.steps[i] < all.steps[i - 1];
    *pieces = (Pieces){sum->parts[0], all, ARENA_ZEROED(&runs->arena, Piece, retreats + 1), 1};
    for (size_t i = 0; pieces->pieces && i < count; i++)
        add_point(pieces, all.steps[i], sum_value(sum, i), (uint32_t)i);
    return !runs->arena.failed;
}

static uint32_t record_at(const Pieces *pieces, size_t point) {
    return pieces->track->records[pieces->all.positions[point]];
}

/* Whether validation piece `index` was logged before training piece `next` began. Separate files have no
 * common order, so there the pieces are paired from the end: a run that crashed early never validated. */
static bool comes_before(const Pieces *validation, size_t index, const Pieces *train, size_t next) {
    if (next == train->count)
        return true;
    Piece piece = validation->pieces[index];
    bool interleaved = record_at(validation, 0) < train->track->records[train->track->count - 1] &&
                       record_at(train, 0) < validation->track->records[validation->track->count - 1];
    if (!interleaved || validation->count == train->count)
        return validation->count - index > train->count - next;
    return record_at(validation, piece.first + piece.count / 2) < record_at(train, train->pieces[next].first);
}

static double level_of(const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return NAN;
    return median_of(values, count);
}

/* A new run starts near where the last one started, and a resumed one near where it ended. */
static bool carries_on(Points before, Points after) {
    if (before.count < 3)
        return false;
    size_t points = MIN(before.count / 20 + 1, 9);
    double start = before.values[0], end = level_of(before.values + before.count - points, points);
    double next = after.values[0];
    if (start > 0 && end > 0 && next > 0)
        return fabs(log(next / end)) < fabs(log(start / end)) / 3;
    return fabs(next - end) < fabs(start - end) / 3;
}

static double usual_gap(Points curve) {
    return curve.count > 1 ? (curve.steps[curve.count - 1] - curve.steps[0]) / (double)(curve.count - 1) : 1;
}

/* What to add to the steps of `after` so that they follow on from `before`. */
static double offset_after(Points before, Points after) {
    if (!before.count || !after.count)
        return 0;
    double last = before.steps[before.count - 1];
    return after.steps[0] > 0 ? last : last + fmax(1, round(usual_gap(before))) - after.steps[0];
}

/* The pieces of a series lie one after another, so a curve only has to grow over the next. */
static void extend(Points *curve, Points more) {
    double offset = offset_after(*curve, more);
    for (size_t i = 0; i < more.count; i++)
        more.steps[i] += offset;
    if (curve->count)
        curve->count += more.count;
    else
        *curve = more;
}

static void assemble(LogRuns *runs, const Pieces *train, const Pieces *validation) {
    const Pieces *lead = train->count ? train : validation;
    for (size_t index = 0, taken = 0; index < lead->count; index++) {
        Points piece = slice(lead->all, lead->pieces[index]);
        if (piece.count == 1 && index > 0 && lead == validation)
            continue; /* a closing line that repeats the first round */
        LogRun *run = &runs->runs[runs->count ? runs->count - 1 : 0];
        if (runs->count && carries_on(lead == train ? run->train : run->validation, piece))
            run->recounts++;
        else if (runs->count++ == MOST_RUNS)
            return;
        run = &runs->runs[runs->count - 1];
        run->rewinds += lead->pieces[index].rewinds;
        extend(lead == train ? &run->train : &run->validation, piece);
        for (;
             lead == train && taken < validation->count && comes_before(validation, taken, train, index + 1);
             taken++)
            extend(&run->validation, slice(validation->all, validation->pieces[taken]));
    }
}

/* Frameworks validate once more after training, often with the best weights restored or on other rows. */
static void set_afterword_aside(LogRun *run) {
    Points *validation = &run->validation;
    run->afterword = NAN;
    if (validation->count < 3)
        return;
    const double *last = validation->steps + validation->count - 1;
    double gap = last[0] - last[-1], before = last[-1] - last[-2];
    if (gap <= 1 && gap * 10 < before && usual_gap(*validation) > before / 2)
        run->afterword = validation->values[--validation->count];
}

/* Training is often logged by batch and validation by epoch, under one counter's name or none. */
static void align(LogRun *run, bool counted) {
    Points train = run->train, validation = run->validation;
    if (train.count < 2 || validation.count < 2)
        return;
    double train_end = train.steps[train.count - 1], end = validation.steps[validation.count - 1];
    double allowed = counted ? 3 : 1.5;
    run->stretched = end > 0 && train_end > 0 && fmax(train_end / end, end / train_end) > allowed;
    for (size_t i = 0; run->stretched && i < train.count; i++)
        train.steps[i] = train.steps[i] / train_end * end;
}

static bool find_runs(LogRuns *runs, const LogRequest *request, fl_error *error) {
    const Track *counter = request->step ? log_require(runs->book, request->step, runs->name, error)
                                         : axis_choose(runs->book, &runs->choice);
    if (request->step && !counter)
        return false;
    runs->step_name = counter && counter_rank(track_key(counter)) != 1 ? track_key(counter).text : "point";
    Pieces train = {0}, validation = {0};
    if (!cut(runs, counter, &runs->choice.train, &train) ||
        !cut(runs, counter, &runs->choice.validation, &validation))
        return fail_memory(error);
    runs->runs = ARENA_ZEROED(&runs->arena, LogRun, MIN(MAX(train.count, validation.count), MOST_RUNS));
    if (!runs->runs)
        return fail_memory(error);
    assemble(runs, &train, &validation);
    if (runs->count > MOST_RUNS)
        return fail(error, "%s: '%s' starts again over %d times; give --step a counter that keeps rising",
                    runs->name, runs->step_name, MOST_RUNS);
    for (LogRun *run = runs->runs; run < runs->runs + runs->count; run++) {
        set_afterword_aside(run);
        align(run, counter != NULL);
    }
    return true;
}

LogRuns *log_runs_new(Logbook *book, const LogRequest *request, const char *name, fl_error *error) {
    g_autoptr(LogRuns) runs = g_new0(LogRuns, 1);
    runs->book = book;
    runs->name = arena_printf(&runs->arena, "%s", name);
    bool found = (runs->name || fail_memory(error)) &&
                 log_choose(book, request, name, &runs->choice, error) && find_runs(runs, request, error);
    return found ? g_steal_pointer(&runs) : NULL;
}

void log_runs_free(LogRuns *runs) {
    if (!runs)
        return;
    logbook_free(runs->book);
    arena_clear(&runs->arena);
    g_free(runs);
}

/* Formats round differently: to single precision, or to four or five digits. */
static bool starts_with(Points whole, Points part) {
    for (size_t i = 0; i < part.count; i++)
        if (i == whole.count || fabs(whole.values[i] - part.values[i]) > 2e-4 * fabs(whole.values[i]))
            return false;
    return true;
}

bool log_runs_cover(const LogRuns *whole, const LogRuns *part) {
    const LogRun *one = whole->runs, *other = part->runs;
    return part->count <= whole->count &&
           starts_with(other->validation.count ? one->validation : one->train, run_judged(other));
}

Judgement log_run_judge(const LogRuns *runs, const LogRun *run, double goal) {
    const LogChoice *choice = &runs->choice;
    Curves curves = {.train = points_series(run->train),
                     .validation = points_series(run->validation),
                     .higher_is_better = choice->higher_is_better,
                     .has_goal = !isnan(goal),
                     .goal = goal};
    if (choice->measures_differ)
        curves.train_measure =
            choice->train.parts[0]->meaning.kind == KIND_SCORE ? TRAIN_OTHER_SCORE : TRAIN_OTHER_LOSS;
    return curve_judge(&curves);
}
