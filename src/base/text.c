#include "base/text.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/shortest.h"

static NumberText formatted(double value, int precision, char conversion) {
    NumberText number;
    char format[16];
    snprintf(format, sizeof format, "%%.%d%c", precision, conversion);
    g_ascii_formatd(number.text, sizeof number.text, format, value + 0.0);
    return number;
}

NumberText exact_text(double value) {
    if (!isfinite(value) || value == 0)
        return formatted(value, 1, 'g');
    char buffer[20], *end = buffer + sizeof buffer, *digits = end;
    int exponent = 0;
    for (uint64_t rest = shortest_digits(fabs(value), &exponent); rest > 0; rest /= 10)
        *--digits = (char)('0' + rest % 10);
    int count = (int)(end - digits), whole = count + exponent;
    bool plain = whole > -4 && whole <= 15; /* where printf's %g changes over */
    int point = plain ? whole : 1;
    NumberText number = {{0}};
    char *out = number.text;
    if (value < 0)
        *out++ = '-';
    for (int at = MIN(point - 1, 0); at < MAX(count, point); at++) {
        if (at == point)
            *out++ = '.';
        *out++ = (char)(at >= 0 && at < count ? digits[at] : '0');
    }
    if (!plain)
        snprintf(out, 13, "e%+03d", whole - 1);
    return number;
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
    return fixed_text(rounded, MAX(decimals, 0));
}

NumberText trimmed_text(double value, int digits) {
    NumberText number = exact_text(round_to_digits(value, digits));
    return strchr(number.text, 'e') ? number : with_thousands_marks(number);
}

NumberText fixed_text(double value, int decimals) {
    return with_thousands_marks(formatted(fabs(value) < 0.5 * pow(10, -decimals) ? 0 : value, decimals, 'f'));
}

NumberText count_text(size_t count) {
    return fixed_text((double)count, 0);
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
