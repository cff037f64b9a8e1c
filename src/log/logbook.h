/* Whatever a log's format, it is read into this: named tracks of numbers, each tied to its record. */
#ifndef LOG_LOGBOOK_H
#define LOG_LOGBOOK_H

#include <stdint.h>

#include "base/error.h"
#include "log/names.h"

enum { MOST_TRACKS = 100000, MOST_FIELDS = 1000, MOST_NAME_BYTES = 200 };

typedef struct {
    char *name;        /* its scope and then its key, such as "validation:epoch_loss" */
    size_t key_at;     /* the length of the scope */
    Meaning meaning;   /* of the key, with the scope's role if it has none of its own */
    double *values;    /* may be NaN or infinite; a blank is not kept */
    uint32_t *records; /* rising */
    size_t count, capacity, finite;
} Track;

/* A number, or a label in `text` such as the "val" of "phase": "val". */
typedef struct {
    Span key;
    double value;
    bool is_label;
    Span text;
} Field;

typedef struct {
    GPtrArray *tracks; /* in order of appearance */
    GHashTable *by_name;
    Track *expected[MOST_FIELDS]; /* by position in the last record, which the next one usually repeats */
    const char *scope;            /* tells apart the files of one log; set it with logbook_enter */
    uint32_t records;
    size_t damaged; /* records that could not be read */
    bool failed;    /* memory ran out */
} Logbook;

Logbook *logbook_new(void);
void logbook_free(Logbook *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Logbook, logbook_free)

/* `scope` is borrowed until the next call. */
void logbook_enter(Logbook *book, const char *scope);

/* Adds one record. A label that is a role qualifies its numbers, and one under a key such as "metric" names
 * the number under "value". */
void logbook_add(Logbook *book, const Field *fields, size_t count);

static inline Track *logbook_track(const Logbook *book, size_t position) {
    return position < book->tracks->len ? book->tracks->pdata[position] : NULL;
}

#define EACH_TRACK(track, book)                                                                              \
    for (size_t track##_at = 0; track##_at < (book)->tracks->len; track##_at++)                              \
        for (const Track *(track) = logbook_track(book, track##_at); (track); (track) = NULL)

static inline Span track_key(const Track *track) {
    return span_of(track->name + track->key_at);
}

static inline bool same_scope(const Track *one, const Track *other) {
    return span_equal((Span){one->name, one->key_at}, (Span){other->name, other->key_at});
}

#endif
