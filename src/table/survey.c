#include <math.h>

#include "table/draft.h"
#include "table/names.h"
#include "table/splitter.h"

enum { CELLS_BETWEEN_CHECKS = 1 << 16 };

CellTally draft_tally(const Draft *draft, CellKind kind) {
    CellTally tally = {0};
    for (size_t i = 0; i < draft->words.count; i++)
        if (draft->meanings[i].kind == kind)
            tally_word(&tally, &draft->words.words[i]);
    return tally;
}

void draft_note(Draft *draft, const char *code, CellTally cells, const char *what, const char *advice) {
    if (cells.count > 0)
        notes_add(&draft->notes, code, cells.count, "column '%s': %s %s (%s'%s' on line %zu)%s",
                  draft->column.name, counted(cells.count, "cell").text, what,
                  cells.count > 1 ? "first " : "", span_excerpt(cells.first->span).text,
                  draft_line(draft, cells.first), advice);
}

static bool is_missing_number(const Setting *setting, double number) {
    for (size_t i = 0; i < setting->missing_number_count; i++)
        if (number == setting->missing_numbers[i])
            return true;
    return false;
}

static Word *add_word(Draft *draft, Cell cell, size_t row) {
    Word *word = cell.end ? dictionary_add(&draft->words, cell.span) : NULL;
    if (!word || word->count++ > 0)
        return word;
    word->first_row = (uint32_t)row;
    if (cell.fleeting)
        word->span.text = span_copy(cell.span, &draft->scratch);
    return word->span.text ? word : NULL;
}

static bool gather_words(Draft *draft, Worker *worker, fl_error *error) {
    enum { LOOK_AHEAD = 16 };
    const Setting *setting = draft->setting;
    g_auto(Splitter) splitter = splitter_new(setting->layout->separator, 0);
    double *cells = draft->column.values;
    size_t rows = setting->grid->rows, plain_numbers = 0, offset = 0;
    for (size_t row = 0; row < rows; row++) {
        if (row % CELLS_BETWEEN_CHECKS == 0 && !worker_continue(worker, error))
            return false;
        if (is_missing_number(setting, cells[row]))
            cells[row] = NAN;
        if (!isnan(cells[row])) {
            plain_numbers++;
            continue;
        }
        if (row + LOOK_AHEAD < rows && unbox(cells[row + LOOK_AHEAD], &offset))
            __builtin_prefetch(setting->source->text.text + offset);
        if (!unbox(cells[row], &offset))
            continue;
        const Word *word = add_word(draft, split_cell(&splitter, setting->source->text.text + offset), row);
        if (!word)
            return fail_memory(error);
        cells[row] = box((size_t)(word - draft->words.words));
    }
    draft->kinds[CELL_NUMBER] = draft->plain_numbers = plain_numbers;
    return true;
}

static bool is_declared_missing(const Setting *setting, Span text, const Meaning *meaning) {
    for (const char *const *spelling = setting->options->missing; spelling && *spelling; spelling++)
        if (span_equal_caseless(text, span_of(*spelling)))
            return true;
    int way = meaning_vote(meaning) == EITHER_WAY ? setting->layout->mark == ',' : meaning_vote(meaning);
    return meaning->kind == CELL_NUMBER && is_missing_number(setting, meaning->readings[way]);
}

static bool interpret_words(Draft *draft, Worker *worker, fl_error *error) {
    draft->meanings = ARENA_NEW(&draft->scratch, Meaning, draft->words.count);
    if (!draft->meanings)
        return fail_memory(error);
    for (size_t i = 0; i < draft->words.count; i++) {
        if (i % CELLS_BETWEEN_CHECKS == 0 && !worker_continue(worker, error))
            return false;
        const Word *word = &draft->words.words[i];
        Meaning *meaning = &draft->meanings[i];
        *meaning = meaning_of(word->span);
        if (is_declared_missing(draft->setting, word->span, meaning))
            *meaning = (Meaning){.readings = {NAN, NAN}, .kind = CELL_MISSING};
        draft->kinds[meaning->kind] += word->count;
    }
    return true;
}

/* 1 year and 2 years have one unit; 1 m and 2 ms do not. */
static bool same_unit(const Meaning *left, const Meaning *right) {
    Span units[2] = {span_of(left->unit), span_of(right->unit)};
    for (size_t i = 0; i < 2; i++)
        units[i].length -= units[i].length > 2 && units[i].text[units[i].length - 1] == 's';
    return span_equal(units[0], units[1]);
}

/* The unit of most numbers that have one, by the majority vote of Boyer and Moore. It is the column's unit if
 * bare numbers are in the minority, or if it is a currency: a lone 5m among bare numbers is no 5. */
static const Meaning *common_unit(const Draft *draft) {
    const Meaning *leader = NULL;
    long lead = 0;
    size_t with_unit = 0, with_leader = 0;
    for (size_t i = 0; i < draft->words.count; i++) {
        if (!draft->meanings[i].unit[0])
            continue;
        long count = draft->words.words[i].count;
        with_unit += (size_t)count;
        lead += leader && same_unit(leader, &draft->meanings[i]) ? count : -count;
        if (lead < 0) {
            leader = &draft->meanings[i];
            lead = -lead;
        }
    }
    for (size_t i = 0; leader && i < draft->words.count; i++)
        with_leader += same_unit(leader, &draft->meanings[i]) ? draft->words.words[i].count : 0;
    if (!leader || 2 * with_leader <= with_unit)
        return NULL;
    return leader->is_money || 2 * with_leader >= draft->kinds[CELL_NUMBER] ? leader : NULL;
}

static bool in_percent(const Draft *draft) {
    return draft->unit && draft->unit->unit[0] == '%';
}

/* Units are never converted. Among percentages, a bare 0.5 could be 50% or 0.5%. */
static void demote_odd_units(Draft *draft) {
    draft->unit = common_unit(draft);
    for (size_t i = 0; i < draft->words.count; i++) {
        Meaning *meaning = &draft->meanings[i];
        bool fits = meaning->unit[0]
                        ? draft->unit && same_unit(draft->unit, meaning)
                        : !in_percent(draft) || meaning->readings[0] == 0 || meaning->readings[1] == 0;
        if (meaning->kind == CELL_NUMBER && !fits) {
            meaning->kind = CELL_WORD;
            draft->odd_units += draft->words.words[i].count;
        }
    }
    draft->kinds[CELL_NUMBER] -= draft->odd_units;
    draft->kinds[CELL_WORD] += draft->odd_units;
}

/* More distinct values than this are measurements, not the codes of categories. */
enum { MANY_VALUES = 20 };

typedef struct {
    double values[MANY_VALUES + 1];
    size_t count;
} FewValues;

static void remember(FewValues *few, double value) {
    for (size_t i = 0; i < few->count; i++)
        if (few->values[i] == value)
            return;
    if (!isnan(value))
        few->values[few->count++] = value;
}

static size_t distinct_values(const Draft *draft, CellKind kind) {
    FewValues few = {.count = 0};
    for (size_t row = 0; kind == CELL_NUMBER && row < draft->setting->grid->rows && few.count <= MANY_VALUES;
         row++)
        remember(&few, draft->column.values[row]);
    for (size_t i = 0; i < draft->words.count && few.count <= MANY_VALUES; i++)
        if (draft->meanings[i].kind == kind)
            remember(&few, draft->meanings[i].readings[meaning_vote(&draft->meanings[i]) == 1]);
    return few.count;
}

/* Whether the cells that are not of this kind are slips, and not levels as in 0, 1, 2, 3+. */
static bool others_are_strays(const Draft *draft, CellKind kind) {
    CellKind rival = kind == CELL_NUMBER ? CELL_DATE : CELL_NUMBER;
    size_t values = draft->kinds[kind], others = draft->kinds[CELL_WORD] + draft->kinds[rival];
    if (values == 0)
        return false;
    if (others == 0 || (others == 1 && values > 2) || 50 * others <= values)
        return true;
    size_t distinct = distinct_values(draft, kind), other_words = 0;
    for (size_t i = 0; i < draft->words.count; i++)
        other_words += draft->meanings[i].kind == CELL_WORD;
    bool one_in_five = 4 * others <= values, few_words = other_words <= 3 && draft->kinds[rival] <= 1;
    if (distinct > MANY_VALUES)
        return one_in_five || few_words;
    return 2 * distinct > values &&
           (one_in_five || (few_words && distinct >= 3 * other_words && others < values));
}

/* An id or a postcode keeps its text if a number would lose a leading zero or a last digit. */
static bool holds_codes(const Draft *draft) {
    bool any = draft->setting->grid->seen[draft->position] & SEEN_CODE;
    bool decimals = draft->setting->grid->seen[draft->position] & (SEEN_DECIMALS | SEEN_THOUSANDS);
    for (size_t i = 0; i < draft->words.count; i++) {
        any |= is_code(draft->words.words[i].span);
        decimals |= draft->meanings[i].kind == CELL_NUMBER &&
                    draft->meanings[i].readings[0] != draft->meanings[i].readings[1];
    }
    NameSense sense = any && !decimals ? name_sense(draft->column.name) : NAME_OTHER;
    return sense == NAME_IDENTIFIER || sense == NAME_CODE || sense == NAME_PROPER;
}

static ColumnType guess_type(const Draft *draft) {
    if (others_are_strays(draft, CELL_NUMBER))
        return holds_codes(draft) ? COLUMN_CATEGORY : COLUMN_NUMBER;
    if (others_are_strays(draft, CELL_DATE))
        return COLUMN_DATE;
    const size_t *kinds = draft->kinds;
    bool empty = kinds[CELL_WORD] + kinds[CELL_NUMBER] + kinds[CELL_DATE] + kinds[CELL_PLACEHOLDER] == 0;
    return empty ? COLUMN_NUMBER : COLUMN_CATEGORY;
}

bool draft_survey(Draft *draft, Worker *worker, fl_error *error) {
    if (!gather_words(draft, worker, error) || !interpret_words(draft, worker, error))
        return false;
    demote_odd_units(draft);
    const ColumnHint *hint = draft_layout(draft)->hint;
    draft->column.type = hint ? hint->type : guess_type(draft);
    if (draft->plain_numbers > 0 && (draft->column.type != COLUMN_NUMBER || in_percent(draft)))
        draft->state = DRAFT_NEEDS_TEXT;
    draft_note(draft, "error-cells", draft_tally(draft, CELL_ERROR),
               "with a spreadsheet error, taken as missing", "");
    return true;
}
