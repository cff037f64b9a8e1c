/* Borrowed pieces of UTF-8 text, and the ways in which cells and names are compared. */
#ifndef TABLE_SPAN_H
#define TABLE_SPAN_H

#include <string.h>

#include "base/arena.h"

typedef struct {
    const char *text;
    size_t length;
} Span;

static inline Span span_of(const char *text) {
    return (Span){text, strlen(text)};
}

static inline bool span_equal(Span left, Span right) {
    return left.length == right.length && memcmp(left.text, right.text, left.length) == 0;
}

bool span_equal_caseless(Span left, Span right); /* ignores the case of ASCII letters only */

/* Whether the span is an item of a list such as "kg|g|mg". */
bool span_listed(Span span, const char *list);
bool span_listed_caseless(Span span, const char *list);

/* Without white space, no-break and zero-width spaces or a byte-order mark at either end. */
Span span_trimmed(Span span);

char *span_copy(Span span, Arena *arena);

/* Both replace the contents of `out`. Tidy text has its accents composed. Folded text is the same for all
 * spellings that differ only in letter case, letter width, spacing or a closing full stop. */
void span_tidy(Span span, GString *out);
void span_fold(Span span, GString *out);

/* The letter at `at`, with wide forms and typographic spaces, minus signs and apostrophes as in ASCII. */
gunichar plain_letter(const char *at);

/* The start of a cell, short enough for a message. */
typedef struct {
    char text[48];
} Excerpt;

Excerpt span_excerpt(Span span);

#endif
