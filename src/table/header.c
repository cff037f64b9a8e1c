#include "table/header.h"

#include <math.h>

#include "table/names.h"

typedef struct {
    const Record *first, *end;
    size_t width;
    size_t fullest;  /* the most cells that a record of that width fills */
    CellKind *kinds; /* of each column, going by the later records: numbers, dates or words */
    size_t value_columns;
} Top;

static const PreviewCell *cell_of(const Record *record, size_t column) {
    static const PreviewCell absent = {.span = {"", 0}, .kind = CELL_MISSING};
    return column < record->count ? &record->cells[column] : &absent;
}

static CellKind kind_of_column(const Top *top, size_t column) {
    const Record *later = top->first + (top->end - top->first) / 2;
    size_t kinds[CELL_KINDS] = {0}, heard = 0;
    /* Earlier records are heard only while the later ones show nothing. */
    for (const Record *record = top->end; record > top->first && (record > later || heard == 0);) {
        if ((--record)->count >= MIN(top->width, 2))
            kinds[cell_of(record, column)->kind]++;
        heard = kinds[CELL_NUMBER] + kinds[CELL_DATE] + kinds[CELL_WORD];
    }
    if (heard == 0 || 2 * kinds[CELL_WORD] > heard)
        return CELL_WORD;
    return kinds[CELL_DATE] > kinds[CELL_NUMBER] ? CELL_DATE : CELL_NUMBER;
}

static void profile_columns(Top *top) {
    for (const Record *record = top->first; record < top->end; record++)
        if (record->count == top->width)
            top->fullest = MAX(top->fullest, record->filled);
    for (size_t column = 0; column < top->width; column++) {
        top->kinds[column] = kind_of_column(top, column);
        top->value_columns += top->kinds[column] != CELL_WORD;
    }
}

/* What a record has in the columns that hold numbers or dates. */
typedef struct {
    size_t values, words, dashes;
    bool rising, whole; /* its values, from left to right */
    double first, last;
} Contents;

static Contents contents_of(const Top *top, const Record *record) {
    Contents contents = {.rising = true, .whole = true};
    for (size_t column = 0; column < top->width; column++) {
        const PreviewCell *cell = cell_of(record, column);
        if (top->kinds[column] == CELL_WORD)
            continue;
        contents.dashes += cell->kind == CELL_PLACEHOLDER && cell->span.text[cell->span.length - 1] == '-';
        if (cell->kind != top->kinds[column]) {
            contents.words += cell->kind == CELL_WORD || is_value(cell);
            continue;
        }
        double value = meaning_of(cell->span).readings[cell->vote == 1];
        if (contents.values++ == 0)
            contents.first = value;
        else
            contents.rising &= value > contents.last;
        contents.whole &= value == floor(value);
        contents.last = value;
    }
    return contents;
}

/* Years; the 0,1,2 of pandas; or a run such as wavelengths, too long to rise by chance. */
static bool looks_like_scale(Contents contents) {
    enum { LONG_RUN = 8 };
    bool years = contents.values >= 2 && contents.first >= 1900 && contents.last <= 2100;
    bool counts = contents.values >= 3 && contents.first == 0 && contents.last + 1 == (double)contents.values;
    return contents.rising && (contents.values >= LONG_RUN || (contents.whole && (years || counts)));
}

/* Numbers are names only if they make a scale and the rows below are unlike them. */
static bool numbers_are_names(const Top *top, const Record *record, Contents contents) {
    if (!looks_like_scale(contents) || top->end - record < 3)
        return false;
    bool unlike = false;
    for (const Record *row = record + 1; row < top->end; row++) {
        Contents other = contents_of(top, row);
        if (looks_like_scale(other))
            return false;
        unlike |= other.whole != contents.whole || other.first > 2 * contents.last ||
                  2 * other.last < contents.first;
    }
    return unlike;
}

/* Words stand above the values; or some do, and the other names are numbers in order, as wavelengths are. */
static bool names_values(const Top *top, const Record *record) {
    Contents contents = contents_of(top, record);
    if (contents.words == 0)
        return numbers_are_names(top, record, contents);
    return contents.words >= contents.values || (contents.rising && contents.values >= 3);
}

/* Titles, export details and group names leave most of a row empty. */
static bool is_sparse(const Top *top, const Record *record) {
    bool unnamed_index = record->count == top->width && record->cells[0].span.length == 0;
    bool remark = record->filled > 0 && record->start[0] == '#' && record->count != top->width;
    return record->filled == 0 || remark || 2 * (record->filled + unnamed_index) <= top->fullest;
}

static bool same_cells(const Record *left, const Record *right) {
    for (size_t column = 0; column < MAX(left->count, right->count); column++)
        if (!span_equal_caseless(cell_of(left, column)->span, cell_of(right, column)->span))
            return false;
    return true;
}

/* Whether a cell of `record` comes again lower in its column, other than in a repeat of the whole record. */
static bool recurs(const Top *top, const Record *record, size_t column) {
    Span span = cell_of(record, column)->span;
    for (const Record *other = record + 1; span.length > 0 && other < top->end; other++)
        if (span_equal_caseless(span, cell_of(other, column)->span) &&
            (top->width == 1 || !same_cells(record, other)))
            return true;
    return false;
}

static size_t recurring_cells(const Top *top, const Record *record) {
    size_t count = 0;
    for (size_t column = 0; column < top->width; column++)
        count += top->kinds[column] == CELL_WORD && recurs(top, record, column);
    return count;
}

/* Names differ from each other, where group names and units repeat. */
static size_t changes_along(const Record *record) {
    size_t changes = 0;
    for (size_t i = 0; i < record->count; i++)
        changes += record->cells[i].span.length > 0 &&
                   (i == 0 || !span_equal(record->cells[i].span, record->cells[i - 1].span));
    return changes;
}

static const Record *first_full_record(const Top *top, const Record *from) {
    while (from < top->end && is_sparse(top, from))
        from++;
    return from;
}

/* Export details such as `Rows,25` look like the rows of a narrow table. An empty row or a wider header
 * sets them off. */
static const Record *after_details(const Top *top, const Record *start) {
    enum { MOST_DETAILS = 20 };
    if (start->cells[0].span.length == 0)
        return start;
    for (const Record *next = start + 1;
         next + 1 < top->end && next - start <= MOST_DETAILS && next[-1].filled <= 2; next++)
        if ((next[-1].filled == 0 || next->filled > 2) && !is_sparse(top, next) &&
            contents_of(top, next).values == 0 && names_values(top, next) && !same_cells(start, next) &&
            recurring_cells(top, next) == 0)
            return next;
    return start;
}

static const Record *header_above_values(const Top *top, const Record *start) {
    if (!names_values(top, start))
        return NULL;
    const Record *next = start + 1;
    bool group_names = next + 1 < top->end && names_values(top, next) && recurring_cells(top, next) == 0 &&
                       changes_along(next) > changes_along(start) + (start->cells[0].span.length == 0);
    return group_names ? next : start;
}

/* With only categories to go by: levels come again, and names do not. */
static bool names_categories(const Top *top, const Record *record, const ReadOptions *options) {
    bool hints_are_positions = options->hint_count > 0;
    for (size_t i = 0; i < options->hint_count; i++)
        hints_are_positions &= name_is_position(options->hints[i].name);
    if (hints_are_positions && record->filled == record->count)
        return false;
    size_t repeating = 0, recurring = recurring_cells(top, record);
    for (size_t column = 0; column < top->width; column++) {
        bool repeats = false;
        for (const Record *other = record + 1; other < top->end && !repeats; other++)
            repeats = recurs(top, other, column);
        repeating += repeats;
    }
    return recurring == 0 || 3 * recurring < repeating;
}

/* The first record that is mostly hinted names, or holds most of them. Names that are numbers could be cells.
 */
static const Record *header_by_hints(const Top *top, const Record *last, const ReadOptions *options) {
    if (options->hint_count == 0)
        return NULL;
    g_auto(NameIndex) hinted = name_index_new();
    for (size_t i = 0; i < options->hint_count; i++)
        name_index_add(&hinted, options->hints[i].name, i);
    for (const Record *record = top->first; record <= last && record < top->end; record++) {
        size_t matches = 0;
        for (size_t i = 0; i < record->count; i++)
            matches += name_index_find(&hinted, record->cells[i].span) != NAME_NOT_FOUND;
        if (2 * matches > MIN(options->hint_count, top->fullest) && record->count + 1 >= top->width)
            return record;
    }
    return NULL;
}

/* Units have no values, and unlike a row with a stray word, no levels either. */
static bool holds_units(const Top *top, const Record *record) {
    Contents contents = contents_of(top, record);
    if (record + 1 >= top->end || contents.values > 0 || contents.words + contents.dashes == 0 ||
        recurring_cells(top, record) > 0)
        return false;
    for (size_t column = 0; contents.words <= 1 && column < top->width; column++) {
        const PreviewCell *cell = cell_of(record, column);
        if (top->kinds[column] == CELL_WORD && cell->kind == CELL_WORD && !strchr("([", cell->span.text[0]))
            return false;
    }
    return true;
}

/* Names right above rows that are far wider are still the header: the rows are at fault, as when their
 * decimal commas are not quoted. */
static const Record *narrow_header(const Top *top, const Record *start) {
    const Record *above = start > top->first ? start - 1 : NULL;
    if (!above || above->count < 2 || above->start[0] == '#')
        return NULL;
    for (size_t i = 0; i < above->count; i++)
        if (above->cells[i].kind != CELL_WORD)
            return NULL;
    return above;
}

static const Record *choose_header(const Top *top, const Record *start, const ReadOptions *options) {
    const Record *header = header_by_hints(top, start + 1, options);
    if (!header && top->value_columns > 0)
        header = header_above_values(top, start);
    if (!header && top->value_columns == 0 && names_categories(top, start, options))
        header = start;
    if (!header)
        header = narrow_header(top, start);
    return header || options->header == HEADER_GUESS ? header : start;
}

/* Without a header, a sparse record with a value in it is a row like any other. */
static const Record *first_headless_row(const Top *top, const Record *start) {
    const Record *row = start;
    while (row > top->first && row[-1].count == top->width && row[-1].filled > 0 &&
           (contents_of(top, row - 1).values > 0 || recurring_cells(top, row - 1) > 0))
        row--;
    return row;
}

bool heading_find(Heading *heading, const Preview *preview, const ReadOptions *options, Arena *arena,
                  fl_error *error) {
    Top top = {.first = preview->records,
               .end = preview->records + preview->count,
               .width = preview->width,
               .kinds = ARENA_NEW(arena, CellKind, preview->width)};
    if (!top.kinds)
        return fail_memory(error);
    profile_columns(&top);
    const Record *start = first_full_record(&top, top.first);
    start = start < top.end ? after_details(&top, start) : top.first;
    const Record *header = options->header == HEADER_ABSENT ? NULL : choose_header(&top, start, options);
    heading->header = header;
    heading->first_row = header ? header + 1 : first_headless_row(&top, start);
    if (header && heading->first_row < top.end && holds_units(&top, heading->first_row))
        heading->first_row++;
    return true;
}
