/* What the name of a logged number says about it. All knowledge of frameworks' vocabulary is here. */
#ifndef LOG_NAMES_H
#define LOG_NAMES_H

#include "table/span.h"

/* Where two series could serve, the later role and the later kind are preferred. */
typedef enum { ROLE_NONE, ROLE_TRAIN, ROLE_TEST, ROLE_VALIDATION } Role;
typedef enum {
    KIND_BYSTANDER, /* rates, timings, norms and counters: never judged unless asked for */
    KIND_UNKNOWN,
    KIND_SCORE, /* higher is better */
    KIND_ERROR,
    KIND_LOSS,
} Kind;

typedef struct {
    Role role;
    Kind kind;
    bool per_batch;
    int set;       /* the 1 of validation_1, or -1 */
    char stem[64]; /* what is measured: "box loss" for both train/box_loss and valBoxLoss_epoch */
} Meaning;

Meaning name_meaning(Span name);

static inline bool is_measure(Kind kind) {
    return kind > KIND_UNKNOWN;
}

/* Of one whole word, such as "val". */
Role word_role(Span word);

/* Whether a word on a console line belongs to the name that follows it, as in "best val loss". */
bool word_qualifies(Span word);

/* 0 unless the name is that of a counter of progress; finer counters rank higher. */
int counter_rank(Span name);

#endif
