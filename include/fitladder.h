/* fitladder: is this model underfitting or overfitting, how good could any model be, and what should change?
 *
 *     fl_error error;
 *     fl_settings *settings = fl_settings_new();
 *     fl_settings_set(settings, "target", "price", &error);
 *     fl_result *result = fl_check("houses.csv", settings, &error);
 *     puts(result ? fl_result_string(result, "verdict") : error.message);
 *     fl_result_free(result);
 *     fl_settings_free(settings);
 *
 * The library never prints or exits, and keeps no state between calls. It sets OpenBLAS to one thread, as it
 * runs its own. Strings passed in are borrowed for the call; strings returned belong to the object they came
 * from. */
#ifndef FITLADDER_H
#define FITLADDER_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

const char *fl_version(void); /* such as "0.1.0" */
const char *fl_commit(void);  /* of the source that was built, or "unknown" */

/* Errors. A call that fails returns false or NULL, and fills the caller's fl_error. */

typedef enum { FL_OK, FL_BAD_INPUT, FL_NO_MEMORY, FL_SYSTEM, FL_CANCELLED } fl_status;

typedef struct {
    fl_status status;
    char message[1024]; /* the place of the fault and the next step */
} fl_error;

/* Settings. They have the names and values of the command line's options: "folds", "loo". */

typedef struct fl_settings fl_settings;

fl_settings *fl_settings_new(void);
void fl_settings_free(fl_settings *settings);

/* `value` is NULL for an option that takes none. Set a repeatable one, such as "model", once for each value.
 */
bool fl_settings_set(fl_settings *settings, const char *name, const char *value, fl_error *error);

/* Called on the caller's thread, at least ten times a second during long work, with the share of that stage
 * that is done. Returning false stops the work, with FL_CANCELLED and nothing saved. */
typedef bool fl_progress(void *context, const char *stage, double done);
void fl_settings_on_progress(fl_settings *settings, fl_progress *progress, void *context);

/* Called in the same way while `train` trains, with a chart of the losses so far: lines of plain text. */
typedef void fl_drawing(void *context, const char *picture);
void fl_settings_on_drawing(fl_settings *settings, fl_drawing *draw, void *context);

/* Commands. A table is a path, or "-" for standard input; a run is the folder that an analysis left. */

typedef struct fl_result fl_result;

fl_result *fl_check(const char *table, const fl_settings *settings, fl_error *error);
fl_result *fl_ladder(const char *table, const fl_settings *settings, fl_error *error);
fl_result *fl_train(const char *table, const fl_settings *settings, fl_error *error);
fl_result *fl_forecast(const char *curve, const fl_settings *settings, fl_error *error);
fl_result *fl_inspect(const char *table, const fl_settings *settings, fl_error *error);
fl_result *fl_test(const char *run, const fl_settings *settings, fl_error *error);
fl_result *fl_verify(const char *run, const fl_settings *settings, fl_error *error);
fl_result *fl_report(const char *run, const fl_settings *settings, fl_error *error);

/* Teaches a Bayesian run the table's rows, and leaves a new run. */
fl_result *fl_update(const char *run, const char *table, const fl_settings *settings, fl_error *error);

/* Hands CSV to `write`, a piece at a time; returning false stops it. The result has the count and any
 * findings. */
typedef bool fl_writer(void *context, const char *bytes, size_t count);
fl_result *fl_predict(const char *run, const char *table, const fl_settings *settings, fl_writer *write,
                      void *context, fl_error *error);

/* Diagnoses training logs: files, folders, or "-". `paths` is ended by NULL. With "follow" set, it returns
 * once stopping the training is warranted. */
fl_result *fl_log(const char *const *paths, const fl_settings *settings, fl_error *error);

/* The rule behind "follow", for your own training loop. It waits through noise and stops soon after a real
 * turn. Each point takes constant time, and a stop, once called, stands. */

typedef struct fl_watcher fl_watcher;
typedef enum { FL_GO_ON, FL_STOP_TURNED, FL_STOP_STALLED, FL_STOP_NOT_FINITE } fl_watch;

fl_watcher *fl_watcher_new(bool higher_is_better);
fl_watch fl_watcher_add(fl_watcher *watcher, double value); /* the next validation loss or score */
size_t fl_watcher_best(const fl_watcher *watcher);          /* which of them was best, counted from 0 */
void fl_watcher_free(fl_watcher *watcher);

/* Results. Each is one JSON document, and its text is made from that alone. A path is like "pick/interval/0".
 */

const char *fl_result_json(fl_result *result);
const char *fl_result_text(fl_result *result);
double fl_result_number(const fl_result *result, const char *path);      /* NaN when absent */
const char *fl_result_string(const fl_result *result, const char *path); /* "" when absent */
bool fl_result_passed(
    const fl_result *result); /* false if a requirement, --fail-on or a verification failed */
void fl_result_free(fl_result *result);

/* The catalogue, from which help is made. Each function gives NULL past its last entry. */

typedef struct {
    const char *name;
    const char *value; /* what it takes, such as "COL"; NULL for nothing */
    const char *topic, *help;
    const char *commands; /* those that take it, separated by spaces */
} fl_option;

const fl_option *fl_option_at(size_t position);

/* A family's name and help; then, for `option` from 1 on, those of each of its options. */
const char *fl_family_at(size_t family, size_t option, const char **help);

/* The entry of a NULL-ended list that a mistyped word most likely meant. */
const char *fl_nearest(const char *word, const char *const *choices);

#ifdef __cplusplus
}
#endif

#endif
