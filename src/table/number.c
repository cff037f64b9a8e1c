/* Numbers as people write them: 1,234.5  1.234,5  1 234  (12)  12-  $5  5 €  12%  12 kg. */
#include <math.h>

#include "table/decimal.h"
#include "table/meaning.h"

static const char currency_codes[] = "USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|BRL|Rs|Rs.|kr";

/* Any one word after a space is a unit. Letters that touch the digits must be listed here, as 3rd, 2B and
 * 5G are names. */
static const char touching_units[] =
    "%|‰|°|°C|°F|℃|℉|mg|g|kg|t|lb|lbs|oz|nm|µm|mm|cm|m|km|in|ft|mi|m2|m²|m³|"
    "sqft|ml|mL|l|L|cc|ms|s|sec|min|h|hr|hrs|yr|yrs|mph|km/h|m/s|W|kW|kWh|hp|"
    "V|Hz|kHz|MHz|GHz|KB|MB|GB|TB|px|dB|Pa|hPa|kPa|ppm|bpm|kcal";

typedef struct {
    Span digits, exponent, unit;
    int signs, open_brackets;
    bool negative, is_money;
} Parts;

/* A symbol, perhaps with its country as in US$, or a code. */
static size_t currency_length(const char *text) {
    const char *symbol = text;
    while (g_ascii_isalpha(*symbol) || (symbol > text && *symbol == '.'))
        symbol++;
    if (symbol - text <= 2 && g_unichar_type(g_utf8_get_char(symbol)) == G_UNICODE_CURRENCY_SYMBOL)
        return (size_t)(g_utf8_next_char(symbol) - text);
    Span code = {text, (size_t)(symbol - text)};
    return code.length > 0 && span_listed(code, currency_codes) ? code.length : 0;
}

static const char *take_currency(const char *at, Parts *parts) {
    size_t length = parts->unit.length ? 0 : currency_length(at);
    if (length == 0)
        return NULL;
    parts->unit = (Span){at, length};
    parts->is_money = true;
    return at + length;
}

static const char *take_sign(const char *at, Parts *parts) {
    parts->signs++;
    parts->negative = *at != '+';
    parts->open_brackets += *at == '(';
    return at + 1;
}

static bool starts_digits(const char *at) {
    return g_ascii_isdigit(at[*at == '.' || *at == ',']);
}

static const char *take_prefix(const char *at, Parts *parts) {
    while (at && !starts_digits(at)) {
        if (*at == ' ')
            at++;
        else
            at = *at == '-' || *at == '+' || *at == '(' ? take_sign(at, parts) : take_currency(at, parts);
    }
    return at;
}

static const char *take_digits(const char *start, Parts *parts) {
    const char *at = start;
    while (g_ascii_isdigit(*at) || *at == '.' || *at == ',' ||
           ((*at == ' ' || *at == '\'') && g_ascii_isdigit(at[1])))
        at++;
    parts->digits = (Span){start, (size_t)(at - start)};
    parts->exponent = (Span){at, 0};
    if (*at == 'e' || *at == 'E') {
        const char *power = at + 1 + (at[1] == '-' || at[1] == '+');
        if (g_ascii_isdigit(*power))
            parts->exponent.length = (size_t)(power - at) + strspn(power, "0123456789");
    }
    return at + parts->exponent.length;
}

static const char *take_unit(const char *at, Parts *parts) {
    Span unit = {at, strcspn(at, " )")};
    bool is_word = at[-1] == ' ' && g_unichar_isalpha(g_utf8_get_char(at));
    if (parts->unit.length || !(is_word || span_listed(unit, touching_units)))
        return NULL;
    parts->unit = unit;
    return at + unit.length;
}

static const char *take_suffix(const char *at, Parts *parts) {
    while (at && *at) {
        if (*at == ' ' || *at == ')') {
            parts->open_brackets -= *at++ == ')';
        } else if (*at == '-') {
            at = take_sign(at, parts);
        } else {
            const char *after_currency = take_currency(at, parts);
            at = after_currency ? after_currency : take_unit(at, parts);
        }
    }
    return at;
}

/* Copies the digits before the decimal mark. Thousands marks must be alike and leave groups of three, or of
 * two and then three as in India. */
static bool append_whole_part(Span whole, char **out) {
    const char *end = whole.text + whole.length;
    char thousands = '\0';
    size_t group = 0;
    for (const char *at = whole.text; at < end; at++) {
        if (g_ascii_isdigit(*at)) {
            *(*out)++ = *at;
            group++;
            continue;
        }
        bool fits = thousands ? *at == thousands && (group == 3 || (group == 2 && thousands == ','))
                              : group >= 1 && group <= 3 && whole.text[0] != '0';
        if (!fits)
            return false;
        thousands = *at;
        group = 0;
    }
    return !thousands || group == 3;
}

static double reading_with(const Parts *parts, char mark) {
    char plain[512], *out = plain;
    const char *end = parts->digits.text + parts->digits.length;
    const char *decimals = memchr(parts->digits.text, mark, parts->digits.length);
    Span whole = {parts->digits.text, (size_t)((decimals ? decimals : end) - parts->digits.text)};
    if (!append_whole_part(whole, &out) || (parts->exponent.length && out < plain + whole.length))
        return NAN;
    out =
        mempcpy(out, whole.text + whole.length, parts->digits.length - whole.length + parts->exponent.length);
    /* Moving the point, unlike dividing, makes 7.1% the very same double as 0.071. */
    bool percent = span_equal(parts->unit, span_of("%"));
    if (percent && !parts->exponent.length)
        out = stpcpy(out, "e-2");
    Decimal number = decimal_scan(plain, out, mark);
    if (number.end != out)
        return NAN;
    return (parts->negative ? -number.value : number.value) / (percent && parts->exponent.length ? 100 : 1);
}

bool read_number(const char *text, Meaning *meaning) {
    Parts parts = {.unit = {"", 0}};
    const char *digits = take_prefix(text, &parts);
    if (!digits || !take_suffix(take_digits(digits, &parts), &parts) || parts.signs > 1 ||
        parts.open_brackets || parts.unit.length >= sizeof meaning->unit)
        return false;
    double with_point = reading_with(&parts, '.'), with_comma = reading_with(&parts, ',');
    if (isnan(with_point) && isnan(with_comma))
        return false;
    bool english_money = parts.unit.text < digits && span_listed(parts.unit, "$|£|US$|¥|₹");
    *meaning = (Meaning){.readings = {with_point, with_comma},
                         .kind = CELL_NUMBER,
                         .custom = english_money ? WITH_POINT : EITHER_WAY,
                         .is_money = parts.is_money};
    memcpy(meaning->unit, parts.unit.text, parts.unit.length);
    return true;
}
