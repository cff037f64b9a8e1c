#include "table/dictionary.h"

#include "base/random.h"

struct DictionarySlot {
    uint32_t hash, word; /* the word's number from 1; 0 in a free slot */
};

static uint32_t hash_of(Span span) {
    uint64_t hash = span.length, tail = 0;
    size_t i = 0;
    for (uint64_t eight = 0; i + sizeof eight <= span.length; i += sizeof eight) {
        memcpy(&eight, span.text + i, sizeof eight);
        hash = key_mix(hash, eight);
    }
    for (; i < span.length; i++)
        tail = tail << 8 | (guchar)span.text[i];
    return (uint32_t)key_mix(hash, tail);
}

static bool grow(Dictionary *dictionary) {
    size_t capacity = MAX(16, 2 * dictionary->capacity);
    Word *words = g_try_renew(Word, dictionary->words, capacity / 2);
    if (!words)
        return false;
    dictionary->words = words;
    struct DictionarySlot *slots = g_try_new0(struct DictionarySlot, capacity);
    if (!slots)
        return false;
    for (size_t i = 0; i < dictionary->capacity; i++) {
        if (!dictionary->slots[i].word)
            continue;
        size_t at = dictionary->slots[i].hash & (capacity - 1);
        while (slots[at].word)
            at = (at + 1) & (capacity - 1);
        slots[at] = dictionary->slots[i];
    }
    g_free(dictionary->slots);
    dictionary->slots = slots;
    dictionary->capacity = capacity;
    return true;
}

Word *dictionary_add(Dictionary *dictionary, Span span) {
    if (2 * dictionary->count == dictionary->capacity && !grow(dictionary))
        return NULL;
    uint32_t hash = hash_of(span);
    for (size_t at = hash;; at++) {
        struct DictionarySlot *slot = &dictionary->slots[at & (dictionary->capacity - 1)];
        if (!slot->word) {
            dictionary->words[dictionary->count++] = (Word){.span = span};
            *slot = (struct DictionarySlot){hash, (uint32_t)dictionary->count};
            return &dictionary->words[slot->word - 1];
        }
        if (slot->hash == hash && span_equal(dictionary->words[slot->word - 1].span, span))
            return &dictionary->words[slot->word - 1];
    }
}

void dictionary_clear(Dictionary *dictionary) {
    g_free(dictionary->words);
    g_free(dictionary->slots);
    *dictionary = (Dictionary){0};
}
