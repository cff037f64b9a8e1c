#include <math.h>

#include "log/readers.h"
#include "table/decimal.h"

static const char *scan_bare(const char *at, const char *end, char decimal_mark, double *value) {
    at += at < end && *at == '+';
    Decimal number = decimal_scan(at, end, decimal_mark);
    *value = number.value;
    if (number.end)
        return number.end;
    const char *start = at + (at < end && *at == '-'), *stop = start;
    while (stop < end && (g_ascii_isalnum(*stop) || *stop == '_'))
        stop++;
    Span word = {start, (size_t)(stop - start)};
    *value = span_listed_caseless(word, "nan") ? NAN : INFINITY;
    return span_listed_caseless(word, "nan|inf|infinity") ? stop : NULL;
}

const char *scan_number(const char *at, const char *end, char decimal_mark, double *value) {
    const char *opening = memchr(at, '(', MIN((size_t)(end - at), sizeof "np.float64"));
    if (!opening ||
        !span_listed((Span){at, (size_t)(opening - at)}, "tensor|tf.Tensor|array|np.float32|np.float64"))
        return scan_bare(at, end, decimal_mark, value);
    const char *closing = memchr(opening, ')', MIN((size_t)(end - opening), 100));
    opening += opening + 1 < end && opening[1] == '[';
    return closing && scan_bare(opening + 1, closing, '.', value) ? closing + 1 : NULL;
}

Field field_of(Span key, Span text, char decimal_mark) {
    Field field = {key};
    const char *end = text.text + text.length;
    const char *stop = scan_number(text.text, end, decimal_mark, &field.value);
    /* 85% and the 3/10 of an epoch are numbers too; a date such as 3/10/2024 is not. */
    bool whole =
        stop && (stop == end || (*stop == '%' && stop + 1 == end) || (*stop == '/' && counter_rank(key) > 1));
    return whole ? field : (Field){key, .is_label = true, .text = text};
}
