/* Distinct pieces of text, numbered in the order in which they came. Unlike GHashTable it takes text that is
 * not ended by NUL, and it survives running out of memory. */
#ifndef TABLE_DICTIONARY_H
#define TABLE_DICTIONARY_H

#include <stdint.h>

#include "table/span.h"

typedef struct {
    Span span; /* borrowed */
    uint32_t count, first_row;
} Word;

typedef struct {
    Word *words;
    size_t count;
    struct DictionarySlot *slots;
    size_t capacity; /* of slots: a power of two, and twice that of words */
} Dictionary;

/* The word with this text; a new one has a count of 0. It lasts until the next call. NULL without memory. */
Word *dictionary_add(Dictionary *dictionary, Span span);

void dictionary_clear(Dictionary *dictionary);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Dictionary, dictionary_clear)

#endif
