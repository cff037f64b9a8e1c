#include "log/choose.h"

#include <math.h>

#include "base/text.h"

size_t sum_length(const Sum *sum) {
    size_t length = sum->count ? SIZE_MAX : 0;
    for (size_t i = 0; i < sum->count; i++)
        length = MIN(length, sum->parts[i]->count);
    return length;
}

double sum_value(const Sum *sum, size_t position) {
    double value = 0;
    for (size_t i = 0; i < sum->count; i++)
        value += sum->parts[i]->values[position];
    return value;
}

char *sum_name(const Sum *sum) {
    const char *names[MOST_SUMMED + 1] = {NULL};
    for (size_t i = 0; i < sum->count; i++)
        names[i] = sum->parts[i]->name;
    return sum->count ? g_strjoinv(" + ", (char **)names) : NULL;
}

static Sum sum_of(const Track *track) {
    return (Sum){{track}, track != NULL};
}

static char *listed_names(const Logbook *book) {
    g_autoptr(GString) list = g_string_new("");
    EACH_TRACK (track, book)
        if (list->len < 400)
            g_string_append_printf(list, "%s%s", track_at ? ", " : "", track->name);
    return text_printable(g_string_append(list, list->len < 400 ? "" : ", ...")->str);
}

static const Track *find_track(const Logbook *book, const char *wanted) {
    const Track *exact = g_hash_table_lookup(book->by_name, wanted);
    EACH_TRACK (track, book)
        if (!exact && span_equal_caseless(track_key(track), span_of(wanted)))
            return track;
    return exact;
}

const Track *log_require(const Logbook *book, const char *wanted, const char *name, fl_error *error) {
    const Track *track = find_track(book, wanted);
    g_autofree char *names = track ? NULL : listed_names(book);
    if (!track)
        error_set(error, FL_BAD_INPUT, "%s has no series '%s'; choose from: %s", name, wanted, names);
    return track;
}

static bool read_sum(const Logbook *book, const char *wanted, const char *name, Sum *sum, fl_error *error) {
    *sum = sum_of(find_track(book, wanted));
    if (sum->count || strcmp(wanted, "none") == 0)
        return true;
    g_auto(GStrv) parts = g_strsplit(wanted, "+", MOST_SUMMED);
    for (char **part = parts; *part; part++) {
        const Track *track = log_require(book, g_strstrip(*part), name, error);
        if (!track)
            return false;
        sum->parts[sum->count++] = track;
    }
    return true;
}

static bool is_held_out(const Track *track) {
    return track->meaning.role >= ROLE_TEST;
}

static bool same_stem(const Track *one, const Track *other) {
    return strcmp(one->meaning.stem, other->meaning.stem) == 0;
}

static bool is_plain_loss(const Track *track) {
    return span_listed(span_of(track->meaning.stem), "loss|losses");
}

/* How well a track would serve, as marks that are compared in order. */
typedef struct {
    int marks[8];
} Merit;

static Merit merit_of(const Track *track, const Track *partner) {
    const Meaning *meaning = &track->meaning;
    return (Merit){{
        track->count > 1, /* a single value is a summary, such as a test score or the whole run's mean */
        partner && same_stem(track, partner),
        partner && meaning->kind == partner->meaning.kind && !is_plain_loss(partner) && is_plain_loss(track),
        (int)meaning->kind,
        is_plain_loss(track),
        (int)meaning->role,
        !meaning->per_batch,
        meaning->set,
    }};
}

static bool outranks(Merit one, Merit other) {
    for (size_t i = 0; i < G_N_ELEMENTS(one.marks); i++)
        if (one.marks[i] != other.marks[i])
            return one.marks[i] > other.marks[i];
    return false;
}

typedef bool Suits(const Track *track, const Track *partner);

static const Track *best_track(const Logbook *book, Suits *suits, const Track *partner) {
    const Track *best = NULL;
    EACH_TRACK (track, book)
        if (track != partner && track->meaning.kind != KIND_BYSTANDER && suits(track, partner) &&
            (!best || outranks(merit_of(track, partner), merit_of(best, partner))))
            best = track;
    return best;
}

/* A series that is NaN from start to end means that there was no validation. */
static bool suits_validation(const Track *track, const Track *train G_GNUC_UNUSED) {
    return is_held_out(track) && track->finite > 0 &&
           (track->count > 1 || (track->meaning.role == ROLE_VALIDATION && is_measure(track->meaning.kind)));
}

/* A plain "loss" printed a few times, all before or after the validation series, is of something else. */
static bool is_stray(const Track *track, const Track *validation) {
    return !track->meaning.role && validation->count > 2 * track->count &&
           (track->records[track->count - 1] < validation->records[0] ||
            track->records[0] > validation->records[validation->count - 1]);
}

static bool suits_training(const Track *track, const Track *validation) {
    if (is_held_out(track) || (validation && is_stray(track, validation)))
        return false;
    if (validation)
        return same_stem(track, validation) || track->meaning.kind == KIND_LOSS;
    return is_measure(track->meaning.kind) || (track->meaning.role && track->count > 1);
}

static bool suits_twin(const Track *track, const Track *validation) {
    return !is_held_out(track) && same_stem(track, validation);
}

/* XGBoost calls its sets validation_0 and validation_1, and the first is by custom the training set. */
static bool suits_first_set(const Track *track, const Track *validation) {
    return same_stem(track, validation) && track->meaning.set == 0 && validation->meaning.set > 0;
}

static bool logged_together(const Track *one, const Track *other) {
    return one->meaning.role == other->meaning.role && one->meaning.per_batch == other->meaning.per_batch &&
           one->count <= other->count + 1 && other->count <= one->count + 1;
}

static bool suits_score(const Track *track, const Track *validation) {
    return track->meaning.kind == KIND_SCORE && track->finite && logged_together(track, validation) &&
           !strstr(track->meaning.stem, "precision") && !strstr(track->meaning.stem, "recall");
}

static bool is_part(const Track *track) {
    return track->meaning.kind == KIND_LOSS && !is_plain_loss(track) && strstr(track->meaning.stem, "loss") &&
           !strstr(track->meaning.stem, "logloss");
}

/* Where no total is logged, the parts are summed. A validation loss is a part only if training has it too:
 * otherwise it is the loss on one of several sets. */
static void gather_parts(const Logbook *book, LogChoice *choice) {
    const Track *first = choice_judged(choice)->parts[0];
    bool validated = choice->validation.count > 0;
    Sum parts = {0}, twins = {0};
    size_t tried = 0;
    EACH_TRACK (track, book) {
        if (!is_part(first) || !is_part(track) || !logged_together(track, first) || !track->finite ||
            ++tried > MOST_SUMMED)
            continue;
        const Track *twin = validated ? best_track(book, suits_twin, track) : track;
        if (twin) {
            parts.parts[parts.count++] = track;
            twins.parts[twins.count++] = twin;
        }
    }
    if (parts.count < 2 || tried > MOST_SUMMED)
        return;
    choice->train = twins;
    choice->validation = validated ? parts : choice->validation;
}

/* The one series of a bare list, or of a table that TensorBoard exported. */
static const Track *only_series(const Logbook *book) {
    const Track *only = NULL;
    EACH_TRACK (track, book) {
        if (track->meaning.kind == KIND_BYSTANDER || track->count < 2)
            continue;
        if (only)
            return NULL;
        only = track;
    }
    return only;
}

static void fill_in(const Logbook *book, const LogRequest *request, LogChoice *choice) {
    if (!request->validation)
        choice->validation = sum_of(best_track(book, suits_validation, choice->train.parts[0]));
    const Track *validation = choice->validation.parts[0];
    if (!request->train) {
        const Track *train = best_track(book, suits_training, validation);
        if (!train && validation)
            choice->training_guessed = (train = best_track(book, suits_first_set, validation)) != NULL;
        choice->train = sum_of(train || validation ? train : only_series(book));
    }
    if (!request->train && !request->validation && choice_judged(choice)->count)
        gather_parts(book, choice);
    if (validation && validation->meaning.kind > KIND_SCORE)
        choice->score = best_track(book, suits_score, validation);
}

/* Training moves a measure the better way, at first if not later. */
static bool rises_at_first(const Sum *sum) {
    double first = NAN, change = 0;
    for (size_t i = 0; i <= sum_length(sum) / 2 && i < sum_length(sum); i++) {
        double value = sum_value(sum, i);
        first = isfinite(first) ? first : value;
        change += isfinite(value - first) ? value - first : 0;
    }
    return change > 0;
}

static void choose_direction(const LogRequest *request, LogChoice *choice) {
    const Track *judged = choice_judged(choice)->parts[0], *train = choice->train.parts[0];
    Kind kind = judged->meaning.kind;
    choice->measures_differ = train && is_measure(train->meaning.kind) && train->meaning.kind != kind;
    choice->direction_guessed = !request->better && !is_measure(kind);
    if (choice->direction_guessed)
        choice->higher_is_better =
            rises_at_first(train && !choice->measures_differ ? &choice->train : choice_judged(choice));
    else
        choice->higher_is_better = request->better ? request->better == BETTER_HIGHER : kind == KIND_SCORE;
}

bool log_choose(const Logbook *book, const LogRequest *request, const char *name, LogChoice *choice,
                fl_error *error) {
    *choice = (LogChoice){0};
    if (!book->tracks->len)
        return fail(error,
                    "%s holds no named numbers; a log is CSV, JSON, TensorBoard events, an MLflow run, or "
                    "lines such as 'epoch 3 loss 0.52 val_loss 0.61'",
                    name);
    if ((request->train && !read_sum(book, request->train, name, &choice->train, error)) ||
        (request->validation && !read_sum(book, request->validation, name, &choice->validation, error)))
        return false;
    fill_in(book, request, choice);
    if (!choice_judged(choice)->count) {
        g_autofree char *names = listed_names(book);
        return fail(error,
                    "%s: no series has the name of a loss or a score; give --train and --validation from: %s",
                    name, names);
    }
    choose_direction(request, choice);
    return true;
}
