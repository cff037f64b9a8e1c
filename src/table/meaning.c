#include "table/meaning.h"

#include <math.h>

/* Letter case matters here, as Na is sodium and Nan a name. */
static const char missing[] = "|NA|N/A|n/a|NaN|nan|NAN|-nan|NaT|NULL|null|Null|?|#N/A|<NA>|\\N|(null)";
static const char errors[] =
    "#DIV/0!|#VALUE!|#REF!|#NAME?|#NUM!|#NULL!|#SPILL!|#CALC!|#ERROR!|#N/A!|#NV|#WERT!";
static const char placeholders[] = "na|n/a|n.a.|n.a|nan|nd|n.d.|n/d|null|nil|none|missing|unknown|undefined|"
                                   "not available|(blank)|-|--|---|—|.|..|...|*|??|inf|+inf|-inf|infinity|"
                                   "+infinity|-infinity|∞|-∞";

/* Room for 1e308 written out in full. */
enum { LONGEST_VALUE = 400 };

static void write_plainly(Span cell, char *out) {
    for (const char *at = cell.text; at < cell.text + cell.length; at = g_utf8_next_char(at)) {
        if ((guchar)*at < 0x80)
            *out++ = *at;
        else
            out += g_unichar_to_utf8(plain_letter(at), out);
    }
    *out = '\0';
}

static CellKind kind_of_word(Span word) {
    if (span_listed(word, missing))
        return CELL_MISSING;
    /* A spreadsheet shows ##### where a column is too narrow. */
    if (word.text[0] == '#' &&
        (span_listed(word, errors) || (word.length > 2 && !word.text[strspn(word.text, "#")])))
        return CELL_ERROR;
    return span_listed_caseless(word, placeholders) ? CELL_PLACEHOLDER : CELL_WORD;
}

Meaning meaning_of(Span cell) {
    Meaning meaning = {.readings = {NAN, NAN}, .kind = CELL_WORD, .custom = EITHER_WAY};
    if (cell.length > LONGEST_VALUE)
        return meaning;
    char text[LONGEST_VALUE + 1];
    write_plainly(cell, text);
    if (!strpbrk(text, "0123456789") || text[0] == '#')
        meaning.kind = kind_of_word(span_of(text));
    else if (!read_date(text, &meaning))
        read_number(text, &meaning);
    return meaning;
}

int meaning_vote(const Meaning *meaning) {
    bool first = !isnan(meaning->readings[0]), second = !isnan(meaning->readings[1]);
    return first == second || meaning->proves_nothing ? EITHER_WAY : second;
}
