/* Which of a log's series are the training and the validation curve, and which way is better. */
#ifndef LOG_CHOOSE_H
#define LOG_CHOOSE_H

#include "log/logbook.h"
#include "log/request.h"

enum { MOST_SUMMED = 12 };

/* One track, or the parts of a loss that are summed point by point. No parts stands for no series. */
typedef struct {
    const Track *parts[MOST_SUMMED];
    size_t count;
} Sum;

typedef struct {
    Sum train, validation;
    const Track *score; /* a validation score, such as accuracy, logged beside a validation loss; or NULL */
    bool higher_is_better, direction_guessed;
    bool measures_differ;  /* the two series are not the same quantity */
    bool training_guessed; /* it is the first of several numbered validation sets */
} LogChoice;

/* `name` is the log's, for messages. */
bool log_choose(const Logbook *book, const LogRequest *request, const char *name, LogChoice *choice,
                fl_error *error);

/* By its full name, or else by its key in any letter case. A failure lists what there is. */
const Track *log_require(const Logbook *book, const char *wanted, const char *name, fl_error *error);

size_t sum_length(const Sum *sum);
double sum_value(const Sum *sum, size_t position);
char *sum_name(const Sum *sum); /* NULL for no series; the caller frees it */

/* The validation series, or else the training series. */
static inline const Sum *choice_judged(const LogChoice *choice) {
    return choice->validation.count ? &choice->validation : &choice->train;
}

#endif
