#include "table/span.h"

bool span_equal_caseless(Span left, Span right) {
    return left.length == right.length && g_ascii_strncasecmp(left.text, right.text, left.length) == 0;
}

static bool listed(Span span, const char *list, bool (*equal)(Span, Span)) {
    for (const char *item = list, *end = list; *end; item = end + 1) {
        end = strchrnul(item, '|');
        if ((size_t)(end - item) == span.length && equal(span, (Span){item, span.length}))
            return true;
    }
    return false;
}

bool span_listed(Span span, const char *list) {
    return listed(span, list, span_equal);
}

bool span_listed_caseless(Span span, const char *list) {
    return listed(span, list, span_equal_caseless);
}

static inline bool is_padding(const char *at) {
    enum { ZERO_WIDTH_SPACE = 0x200b, BYTE_ORDER_MARK = 0xfeff };
    if ((guchar)*at < 0x80)
        return *at == ' ' || (*at >= '\t' && *at <= '\r');
    gunichar letter = g_utf8_get_char(at);
    return g_unichar_isspace(letter) || letter == ZERO_WIDTH_SPACE || letter == BYTE_ORDER_MARK;
}

Span span_trimmed(Span span) {
    const char *start = span.text, *end = start + span.length;
    while (start < end && is_padding(start))
        start = g_utf8_next_char(start);
    while (start < end) {
        const char *last = (guchar)end[-1] < 0x80 ? end - 1 : g_utf8_find_prev_char(start, end);
        if (!last || !is_padding(last))
            break;
        end = last;
    }
    return (Span){start, (size_t)(end - start)};
}

char *span_copy(Span span, Arena *arena) {
    char *copy = ARENA_NEW(arena, char, span.length + 1);
    if (copy)
        *(char *)mempcpy(copy, span.text, span.length) = '\0';
    return copy;
}

void span_tidy(Span span, GString *out) {
    g_string_append_len(g_string_truncate(out, 0), span.text, (gssize)span.length);
    if (g_str_is_ascii(out->str))
        return;
    g_autofree char *composed = g_utf8_normalize(out->str, -1, G_NORMALIZE_NFC);
    if (composed)
        g_string_assign(out, composed);
}

/* Unicode's compatibility forms would go too far: they turn 10² into 102. */
gunichar plain_letter(const char *at) {
    enum { FIRST_WIDE = 0xff01, LAST_WIDE = 0xff5e, MINUS = 0x2212, EN_DASH = 0x2013, APOSTROPHE = 0x2019 };
    gunichar letter = g_utf8_get_char(at);
    if (letter >= FIRST_WIDE && letter <= LAST_WIDE)
        return letter - FIRST_WIDE + '!';
    if (letter == MINUS || letter == EN_DASH)
        return '-';
    if (letter == APOSTROPHE)
        return '\'';
    return is_padding(at) ? ' ' : letter;
}

void span_fold(Span span, GString *out) {
    span_tidy(span_trimmed(span), out);
    if (!g_str_is_ascii(out->str)) {
        g_autofree char *lower = g_utf8_casefold(out->str, -1);
        g_string_truncate(out, 0);
        for (const char *at = lower; *at; at = g_utf8_next_char(at))
            g_string_append_unichar(out, plain_letter(at));
    }
    size_t kept = 0;
    for (const char *at = out->str; *at; at++) {
        if (!g_ascii_isspace(*at))
            out->str[kept++] = g_ascii_tolower(*at);
        else if (!g_ascii_isspace(at[1]))
            out->str[kept++] = ' ';
    }
    kept -= kept > 1 && out->str[kept - 1] == '.' && out->str[kept - 2] != '.';
    g_string_truncate(out, kept);
}

Excerpt span_excerpt(Span span) {
    Excerpt excerpt = {{0}};
    const char *end = NULL;
    g_utf8_validate_len(span.text, MIN(span.length, sizeof excerpt.text - sizeof "..."), &end);
    size_t kept = (size_t)(end - span.text);
    memcpy(excerpt.text, span.text, kept);
    if (kept < span.length)
        memcpy(excerpt.text + kept, "...", sizeof "...");
    return excerpt;
}
