#include "base/text.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static NumberText formatted(double value, int precision, char conversion) {
    NumberText number;
    char format[16];
    snprintf(format, sizeof format, "%%.%d%c", precision, conversion);
    g_ascii_formatd(number.text, sizeof number.text, format, value + 0.0);
    return number;
}

NumberText exact_text(double value) {
    for (int digits = 15; digits < 17; digits++) {
        NumberText number = formatted(value, digits, 'g');
        if (g_ascii_strtod(number.text, NULL) == value)
            return number;
    }
    return formatted(value, 17, 'g');
}

double round_to_digits(double value, int digits) {
    return g_ascii_strtod(formatted(value, digits - 1, 'e').text, NULL);
}

static NumberText with_thousands_marks(NumberText plain) {
    NumberText marked = {{0}};
    char *out = marked.text;
    const char *whole_end = plain.text + strcspn(plain.text, ".");
    for (const char *in = plain.text; *in; in++) {
        *out++ = *in;
        if (g_ascii_isdigit(*in) && in + 1 < whole_end && (whole_end - in - 1) % 3 == 0)
            *out++ = ',';
    }
    return marked;
}

NumberText rounded_text(double value, int digits) {
    double rounded = round_to_digits(value, digits), size = fabs(rounded);
    if (!(size >= 1e-4 && size < 1e12))
        return formatted(value, digits, 'g');
    int decimals = digits - 1 - (int)floor(log10(size));
    return with_thousands_marks(formatted(rounded, MAX(decimals, 0), 'f'));
}

NumberText count_text(size_t count) {
    return with_thousands_marks(formatted((double)count, 0, 'f'));
}

bool text_to_number(const char *text, double *value) {
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*value);
}

char *text_printable(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        bool turns_text_around =
            (letter >= 0x202a && letter <= 0x202e) || (letter >= 0x2066 && letter <= 0x2069);
        if (g_unichar_iscntrl(letter) || turns_text_around)
            g_string_append_printf(printable, "\\x%02x", letter);
        else
            g_string_append_unichar(printable, letter);
    }
    return g_string_free(printable, FALSE);
}

size_t text_distance(const char *left, const char *right) {
    enum { LONGEST = 64 }; /* enough to tell names apart, and it bounds the cost */
    size_t rows = strnlen(left, LONGEST), columns = strnlen(right, LONGEST);
    size_t edits[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            size_t fewest = i + j;
            if (i > 0 && j > 0) {
                size_t replaced =
                    edits[i - 1][j - 1] + (g_ascii_strncasecmp(left + i - 1, right + j - 1, 1) != 0);
                fewest = MIN(replaced, MIN(edits[i - 1][j], edits[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1])
                fewest = MIN(fewest, edits[i - 2][j - 2] + 1);
            edits[i][j] = fewest;
        }
    return edits[rows][columns];
}

const char *text_nearest(const char *typed, const char *const *names) {
    const char *nearest = names[0];
    size_t least = G_MAXSIZE;
    for (; *names; names++) {
        /* A name that contains what was typed counts as a slip and a half away, however long it is. */
        size_t half_edits = 2 * text_distance(typed, *names);
        if (strlen(typed) > 2 && strcasestr(*names, typed))
            half_edits = MIN(half_edits, 3);
        if (half_edits < least) {
            least = half_edits;
            nearest = *names;
        }
    }
    return nearest;
}
