/* Tables read from text, and written out briefly for comparison. */
#ifndef TESTS_TABLE_SUPPORT_H
#define TESTS_TABLE_SUPPORT_H

#include <criterion/criterion.h>

#include "table/table.h"

/* Through a temporary file. */
Table *read_bytes(const void *bytes, size_t size, ReadOptions options, size_t threads, fl_error *error);
Table *must_read(const char *text, ReadOptions options);

/* Such as "x#1|2 city:Rome|Paris", then " [code]" for each note if asked. The mark after a name is # for
 * numbers, : for categories, @ for dates and ~ for text. The caller frees it. */
char *describe(const Table *table, bool with_notes);

typedef struct {
    const char *text;
    const char *expected; /* a description with notes, or ! and then part of the message of a refusal */
    ReadOptions options;
} Example;

void check_examples(const Example *examples, size_t count);

/* Examples leave out their options where there are none. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#define CHECK(...)                                                                                           \
    check_examples((Example[]){__VA_ARGS__}, sizeof((Example[]){__VA_ARGS__}) / sizeof(Example))

#define HINTS(...)                                                                                           \
    .hints = (ColumnHint[]){__VA_ARGS__},                                                                    \
    .hint_count = sizeof((ColumnHint[]){__VA_ARGS__}) / sizeof(ColumnHint)

#endif
