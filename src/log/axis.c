#include "log/axis.h"

#include <math.h>

/* Each file of a log has its own counter of that name. */
static const Track *counter_for(const Logbook *book, const Track *counter, const Track *track) {
    if (!counter || !track)
        return NULL;
    g_autofree char *name =
        g_strdup_printf("%.*s%s", (int)track->key_at, track->name, track_key(counter).text);
    return g_hash_table_lookup(book->by_name, name);
}

/* Moves `at` to the counter's last value up to that record. */
static double step_of_record(const Track *counter, size_t *at, uint32_t record) {
    while (*at + 1 < counter->count && counter->records[*at + 1] <= record)
        ++*at;
    return counter->values[*at];
}

typedef struct {
    size_t advances, retreats, shared_records;
} Fit;

static Fit fit_of(const Track *counter, const Track *track) {
    Fit fit = {0};
    double before = NAN;
    for (size_t i = 0, at = 0; counter && i < track->count; i++) {
        double step = step_of_record(counter, &at, track->records[i]);
        fit.advances += step > before;
        fit.retreats += step < before;
        fit.shared_records += counter->records[at] == track->records[i];
        before = step;
    }
    return fit;
}

/* A counter that goes back more often than another counts within an epoch. */
static bool fits_better(Fit one, Fit other, bool finer) {
    if (one.retreats != other.retreats)
        return one.retreats < other.retreats;
    if (one.advances != other.advances)
        return one.advances > other.advances;
    return one.shared_records != other.shared_records ? one.shared_records > other.shared_records : finer;
}

const Track *axis_choose(const Logbook *book, const LogChoice *choice) {
    const Track *judged = choice_judged(choice)->parts[0], *train = choice->train.parts[0], *best = NULL;
    Fit best_fit = {0};
    EACH_TRACK (counter, book) {
        int rank = counter_rank(track_key(counter));
        if (!rank || !same_scope(counter, judged) || counter->finite < counter->count)
            continue;
        Fit fit = fit_of(counter, judged);
        fit.retreats += fit_of(counter_for(book, counter, train), train).retreats;
        if ((fit.advances || judged->count == 1) &&
            (!best || fits_better(fit, best_fit, rank > counter_rank(track_key(best))))) {
            best = counter;
            best_fit = fit;
        }
    }
    return best;
}

void axis_steps(const Logbook *book, const Track *counter, const Track *track, size_t count, double *steps) {
    counter = counter_for(book, counter, track);
    bool counted = counter && (count == 1 || fit_of(counter, track).advances);
    for (size_t i = 0, at = 0; i < count; i++) {
        steps[i] = counted ? step_of_record(counter, &at, track->records[i]) : (double)i;
        if (!isfinite(steps[i]))
            steps[i] = i ? steps[i - 1] : 0;
    }
}
