/* Numbers and names as people read and type them, whatever the locale. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/* Returned by value, so that `exact_text(x).text` can be an argument. */
typedef struct {
    char text[40];
} NumberText;

NumberText exact_text(double value);               /* the fewest digits that read back as `value` */
NumberText rounded_text(double value, int digits); /* significant digits, with thousands marks: 24,100 */
NumberText count_text(size_t count);               /* 2,637 */
NumberText trimmed_text(double value, int digits); /* the same, without trailing zeros */
NumberText fixed_text(double value, int decimals); /* for a value under 1e15 */
double round_to_digits(double value, int digits);

/* False unless all of `text` is one finite number. */
bool text_to_number(const char *text, double *value);

/* A valid UTF-8 copy in which control characters are spelt out. The caller frees it. */
char *text_printable(const char *text);

/* Edits that turn one name into the other, ignoring letter case; swapping two neighbours is one edit. */
size_t text_distance(const char *left, const char *right);

/* The name that `typed` most likely meant, from a NULL-ended list that is not empty. */
const char *text_nearest(const char *typed, const char *const *names);

#endif
