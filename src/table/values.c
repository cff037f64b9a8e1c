/* Settles which way a column's numbers or dates are spelt, and reads them that way. */
#include <math.h>

#include "base/text.h"
#include "table/draft.h"

static const char *const spellings[2][2] = {
    {"a number with a decimal point", "a number with a decimal comma"},
    {"a date with the day first", "a date with the month first"}};

typedef struct {
    CellTally only[2]; /* cells that can be read one way only */
    CellTally open;    /* cells whose value depends on the way */
    bool customs[2], without_custom;
} Evidence;

static bool of_dates(const Draft *draft) {
    return draft->column.type == COLUMN_DATE;
}

static CellKind wanted_kind(const Draft *draft) {
    return of_dates(draft) ? CELL_DATE : CELL_NUMBER;
}

static int way_of(const Draft *draft, Spelling spelling) {
    if (of_dates(draft))
        return spelling.date_order ? spelling.date_order == 'm' : EITHER_WAY;
    return spelling.decimal ? spelling.decimal == ',' : EITHER_WAY;
}

static void record_way(Draft *draft, int way) {
    if (way != EITHER_WAY && of_dates(draft))
        draft->column.spelling.date_order = "dm"[way];
    else if (way != EITHER_WAY)
        draft->column.spelling.decimal = ".,"[way];
}

static int plain_way(const Draft *draft) {
    return draft->setting->layout->mark == ',';
}

static uint8_t plain_marks(const Draft *draft) {
    return draft->plain_numbers
               ? draft->setting->grid->seen[draft->position] & (SEEN_DECIMALS | SEEN_THOUSANDS)
               : 0;
}

/* 1.234 is a decimal to nearly every program; but semicolons come from the countries where it is not. */
static int custom_with_mark(const Draft *draft, bool point) {
    return point && draft->setting->layout->separator != ';' ? WITH_POINT : EITHER_WAY;
}

static void add_custom(Evidence *evidence, int custom) {
    *(custom == EITHER_WAY ? &evidence->without_custom : &evidence->customs[custom]) = true;
}

static Evidence gather_evidence(const Draft *draft) {
    Evidence evidence = {0};
    for (size_t i = 0; i < draft->words.count; i++) {
        const Meaning *meaning = &draft->meanings[i];
        if (meaning->kind != wanted_kind(draft) || meaning->readings[0] == meaning->readings[1])
            continue;
        int vote = meaning_vote(meaning);
        tally_word(vote == EITHER_WAY ? &evidence.open : &evidence.only[vote], &draft->words.words[i]);
        bool point =
            !of_dates(draft) && fabs(meaning->readings[WITH_POINT]) < fabs(meaning->readings[WITH_COMMA]);
        if (vote == EITHER_WAY)
            add_custom(&evidence,
                       meaning->custom != EITHER_WAY ? meaning->custom : custom_with_mark(draft, point));
    }
    if (plain_marks(draft) & SEEN_DECIMALS) {
        evidence.only[plain_way(draft)].count++;
    } else if (plain_marks(draft)) {
        evidence.open.count++;
        add_custom(&evidence, custom_with_mark(draft, plain_way(draft) == WITH_POINT));
    }
    return evidence;
}

/* 950 beside 12,500: a program that wrote the zeros of 12,500 as decimals would also write 950,000. */
static bool commas_part_thousands(const Draft *draft) {
    bool bare_hundreds = false, ends_in_zero = false;
    for (size_t row = 0; !plain_marks(draft) && row < draft->setting->grid->rows; row++)
        bare_hundreds |= fabs(draft->column.values[row]) >= 100;
    for (size_t i = 0; i < draft->words.count; i++) {
        const double *readings = draft->meanings[i].readings;
        bare_hundreds |= readings[WITH_POINT] == readings[WITH_COMMA] && fabs(readings[WITH_POINT]) >= 100;
        ends_in_zero |=
            fabs(readings[WITH_POINT]) > fabs(readings[WITH_COMMA]) && fmod(readings[WITH_POINT], 10) == 0;
    }
    return !of_dates(draft) && bare_hundreds && ends_in_zero;
}

static int way_from_outside(const Draft *draft, const Evidence *evidence, Spelling others) {
    const ColumnHint *hint = draft_layout(draft)->hint;
    if (way_of(draft, others) != EITHER_WAY)
        return way_of(draft, others);
    if (hint && way_of(draft, hint->spelling) != EITHER_WAY)
        return way_of(draft, hint->spelling);
    if (!evidence->without_custom && evidence->customs[0] != evidence->customs[1])
        return evidence->customs[1];
    return commas_part_thousands(draft) ? WITH_POINT : EITHER_WAY;
}

static bool fail_at(const Draft *draft, const Word *word, const char *fault, fl_error *error) {
    return fail(error, "%s, line %zu, column '%s': '%s' %s", draft->setting->source->name,
                draft_line(draft, word), draft->column.name, span_excerpt(word->span).text, fault);
}

static bool fail_ambiguous(const Draft *draft, const Word *word, fl_error *error) {
    const double *readings = draft->meanings[word - draft->words.words].readings;
    if (of_dates(draft))
        return fail_at(
            draft, word,
            "does not show whether the day or the month comes first; pass --dates dmy or --dates mdy", error);
    g_autofree char *fault =
        g_strdup_printf("could be %s or %s; pass --decimal . for the first or --decimal , for the second",
                        exact_text(readings[0]).text, exact_text(readings[1]).text);
    return fail_at(draft, word, fault, error);
}

/* A rare slip in a decimal mark is a stray. Dates in both orders cast doubt on every date that fits both. */
static bool check_agreement(const Draft *draft, const Evidence *evidence, int way, bool forced,
                            fl_error *error) {
    CellTally against = evidence->only[!way];
    size_t values = draft->kinds[wanted_kind(draft)];
    bool slips = (against.count == 1 && values > 2) || 50 * against.count <= values;
    if (!against.first || (slips && (forced || !of_dates(draft))))
        return true;
    g_autofree char *fault = g_strdup_printf(
        "is not %s, as %s; %s, or pass --type '%s=category'", spellings[of_dates(draft)][way],
        forced ? (of_dates(draft) ? "--dates says" : "--decimal says") : "others in the column are",
        forced ? "leave that option out" : "spell them all alike", draft->column.name);
    return fail_at(draft, against.first, fault, error);
}

static bool note_strays(Draft *draft, int way, fl_error *error) {
    CellTally strays = {0};
    for (size_t i = 0; i < draft->words.count; i++) {
        Meaning *meaning = &draft->meanings[i];
        if (meaning->kind != wanted_kind(draft))
            meaning->readings[way] = NAN;
        bool has_content =
            meaning->kind == CELL_WORD || meaning->kind == CELL_NUMBER || meaning->kind == CELL_DATE;
        if (has_content && isnan(meaning->readings[way]))
            tally_word(&strays, &draft->words.words[i]);
    }
    if (strays.first && draft->kinds[wanted_kind(draft)] == 0)
        return fail_at(draft, strays.first,
                       of_dates(draft)
                           ? "is not a date, and this column must hold dates; write them like 2026-04-30"
                           : "is not a number, and this column must hold numbers; correct it, or name "
                             "it with --missing",
                       error);
    draft_note(draft, "stray-cells", strays,
               of_dates(draft) ? "unlike its dates, taken as missing"
                               : "unlike its numbers, taken as missing",
               "; --type COLUMN=category keeps every cell");
    draft_note(draft, "placeholder-cells", draft_tally(draft, CELL_PLACEHOLDER),
               "with no value, taken as missing", "");
    return true;
}

static void note_unit(Draft *draft) {
    CellTally cells = {0};
    for (size_t i = 0; i < draft->words.count; i++)
        if (draft->meanings[i].kind == CELL_NUMBER && draft->meanings[i].unit[0])
            tally_word(&cells, &draft->words.words[i]);
    if (draft->unit && !of_dates(draft))
        draft_note(draft, "unit-cells", cells,
                   draft->unit->unit[0] == '%' ? "in per cent, divided by 100" : "read without the unit", "");
}

static bool read_values(Draft *draft, int way, fl_error *error) {
    if (!note_strays(draft, way, error))
        return false;
    note_unit(draft);
    double *cells = draft->column.values;
    size_t word = 0, rows = draft->setting->grid->rows, missing = rows - draft->plain_numbers;
    for (size_t row = 0; draft->words.count > 0 && row < rows; row++)
        if (unbox(cells[row], &word)) {
            cells[row] = draft->meanings[word].readings[way];
            missing -= isnan(cells[row]) ? 0 : 1;
        }
    draft->column.missing = missing;
    return true;
}

static void note_guess(Draft *draft, const Evidence *evidence, int way) {
    if (!evidence->open.first || (!of_dates(draft) && evidence->customs[way]))
        return;
    g_autofree char *what =
        g_strdup_printf("open to two readings, each taken as %s", spellings[of_dates(draft)][way]);
    draft_note(draft, "assumed-spelling", evidence->open, what,
               of_dates(draft) ? "; --dates overrides that" : "; --decimal overrides that");
}

bool draft_make_values(Draft *draft, const Spelling *others, fl_error *error) {
    Evidence evidence = gather_evidence(draft);
    int way = way_of(draft, draft->setting->options->spelling);
    bool forced = way != EITHER_WAY, votes = evidence.only[0].count + evidence.only[1].count > 0;
    if (!forced && votes)
        way = evidence.only[1].count > evidence.only[0].count;
    bool open = way == EITHER_WAY && evidence.open.count > 0;
    draft->state = open && !others ? DRAFT_OPEN : DRAFT_DONE;
    if (draft->state == DRAFT_OPEN)
        return true;
    if (open)
        way = way_from_outside(draft, &evidence, *others);
    if (!forced && plain_marks(draft) && (way != plain_way(draft) || evidence.only[!way].count > 0)) {
        draft->state = DRAFT_NEEDS_TEXT;
        return true;
    }
    if (evidence.open.first && way == EITHER_WAY)
        return fail_ambiguous(draft, evidence.open.first, error);
    if (open)
        note_guess(draft, &evidence, way);
    record_way(draft, way);
    way = MAX(way, 0);
    return check_agreement(draft, &evidence, way, forced, error) && read_values(draft, way, error);
}
