#include "log/runs.h"

#include <math.h>

#include "curve/shape.h"
#include "log/axis.h"

static uint32_t record_at(const LogPieces *pieces, size_t point) {
    return pieces->track->records[pieces->all.positions[point]];
}

/* Whether validation piece `index` was logged before training piece `next` began. Separate files have no
 * common order, so there the pieces are paired from the end: a run that crashed early never validated. */
static bool comes_before(const LogPieces *validation, size_t index, const LogPieces *train, size_t next) {
    if (next == train->count)
        return true;
    LogPiece piece = validation->pieces[index];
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

static void assemble(LogRuns *runs, const LogPieces *train, const LogPieces *validation) {
    const LogPieces *lead = train->count ? train : validation;
    for (size_t index = 0, taken = 0; index < lead->count; index++) {
        Points piece = piece_points(lead, index);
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
            extend(&run->validation, piece_points(validation, taken));
    }
}

/* Several validation values to a step are its batches, and the luckiest batch is no best step. */
static void average_batches(LogRun *run) {
    Points *points = &run->validation;
    size_t steps = 0;
    for (size_t i = 0; i < points->count; i++)
        steps += i == 0 || points->steps[i] > points->steps[i - 1];
    run->batched = steps > 0 && points->count > 2 * steps;
    if (!run->batched)
        return;
    for (size_t kept = 0, first = 0, end = 0; kept < steps; kept++, first = end) {
        double sum = 0;
        for (; end < points->count && points->steps[end] == points->steps[first]; end++)
            sum += points->values[end];
        points->steps[kept] = points->steps[first];
        points->positions[kept] = points->positions[end - 1];
        points->values[kept] = sum / (double)(end - first);
    }
    points->count = steps;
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
    LogPieces train, validation;
    if (!pieces_cut(&train, runs->book, counter, &runs->choice.train, &runs->arena) ||
        !pieces_cut(&validation, runs->book, counter, &runs->choice.validation, &runs->arena))
        return fail_memory(error);
    runs->runs = ARENA_ZEROED(&runs->arena, LogRun, MIN(MAX(train.count, validation.count), MOST_RUNS));
    if (!runs->runs)
        return fail_memory(error);
    assemble(runs, &train, &validation);
    if (runs->count > MOST_RUNS)
        return fail(error, "%s: '%s' starts again over %d times; give --step a counter that keeps rising",
                    runs->name, runs->step_name, MOST_RUNS);
    for (LogRun *run = runs->runs; run < runs->runs + runs->count; run++) {
        average_batches(run);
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
        if (i == whole.count || !isfinite(whole.values[i]) != !isfinite(part.values[i]) ||
            fabs(whole.values[i] - part.values[i]) > 2e-4 * fabs(whole.values[i]))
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
