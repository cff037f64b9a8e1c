#include "table/preview.h"

#include "table/splitter.h"

/* Wide tables get fewer records, but enough to see past a title. */
enum { MOST_RECORDS = 100, FEWEST_RECORDS = 12, ENOUGH_CELLS = 2000 };

typedef struct {
    const Source *source;
    const char *start;
    size_t line;
    Arena *arena;
} Scan;

static bool measure_record(const Scan *scan, Splitter *splitter, Record *record, fl_error *error) {
    splitter->line = record->line;
    for (const char *at = record->start; !record->end; record->count++) {
        Cell cell = split_nth_cell(splitter, at, record->count);
        if (!cell.end)
            return splitter_fail(splitter, scan->source->name, error);
        record->filled += cell.span.length > 0;
        if (is_line_end(*cell.end))
            record->end = after_line_end(cell.end);
        at = cell.end + 1;
    }
    record->end_line = splitter->line + 1;
    return true;
}

static bool read_cells(const Scan *scan, Splitter *splitter, Record *record, fl_error *error) {
    record->cells = ARENA_NEW(scan->arena, PreviewCell, record->count);
    const char *at = record->start;
    for (size_t i = 0; record->cells && i < record->count; i++) {
        Cell cell = split_cell(splitter, at);
        Meaning meaning = meaning_of(cell.span);
        if (cell.fleeting)
            cell.span.text = span_copy(cell.span, scan->arena);
        record->cells[i] = (PreviewCell){cell.span, meaning.kind, meaning_vote(&meaning)};
        at = cell.end + 1;
    }
    return !scan->arena->failed || fail_memory(error);
}

static size_t records_of_width(const Preview *preview, size_t width) {
    size_t count = 0;
    for (size_t i = 0; i < preview->count; i++)
        count += preview->records[i].filled > 0 && preview->records[i].count == width;
    return count;
}

/* Titles and remarks have one cell, so that counts only where there is nothing wider. */
static size_t commonest_width(const Preview *preview) {
    size_t width = 1, most = 0;
    for (size_t i = 0; i < preview->count; i++) {
        size_t candidate = preview->records[i].count, count = records_of_width(preview, candidate);
        if (candidate > 1 && count > 0 && (count > most || (count == most && candidate > width))) {
            most = count;
            width = candidate;
        }
    }
    return width;
}

static bool split_with(const Scan *scan, char separator, Preview *preview, fl_error *error) {
    g_auto(Splitter) splitter = splitter_new(separator, scan->line);
    *preview = (Preview){.separator = separator, .records = ARENA_NEW(scan->arena, Record, MOST_RECORDS)};
    if (!preview->records)
        return fail_memory(error);
    const char *end = scan->source->text.text + scan->source->text.length;
    Record record = {.end = scan->start, .end_line = scan->line};
    for (size_t cells = 0, wide_records = 0; record.end < end && preview->count < MOST_RECORDS &&
                                             (wide_records < FEWEST_RECORDS || cells < ENOUGH_CELLS);) {
        /* A run of empty rows says no more than one does. */
        bool after_content = record.filled > 0;
        record = (Record){.start = record.end, .line = record.end_line};
        if (!measure_record(scan, &splitter, &record, error))
            return false;
        if (record.filled == 0 && !after_content)
            continue;
        if (!read_cells(scan, &splitter, &record, error))
            return false;
        preview->records[preview->count++] = record;
        cells += record.count;
        wide_records += record.filled > 2;
    }
    preview->width = commonest_width(preview);
    return true;
}

typedef struct {
    double even;   /* share of the records that have the common width, from the first such on */
    double values; /* share of their cells that are numbers or dates */
    double torn;   /* share of their cells that still start or end with a quote */
} Fit;

static Fit fit_of(const Preview *preview) {
    double records = 0, even = 0, values = 0, torn = 0;
    for (const Record *record = preview->records; record < preview->records + preview->count; record++) {
        bool fits = record->count == preview->width && record->filled > 0;
        records += record->filled > 0 && (fits || even > 0);
        even += fits;
        for (const PreviewCell *cell = record->cells; fits && cell < record->cells + record->count; cell++) {
            values += is_value(cell);
            torn += cell->span.length &&
                    (cell->span.text[0] == '"' || cell->span.text[cell->span.length - 1] == '"');
        }
    }
    double cells = MAX(even, 1) * (double)preview->width;
    return (Fit){even / MAX(records, 1), values / cells, torn / cells};
}

/* Whether each line after the first is one value, such as 1,5 or 12 kg or Jan 31, 2024. */
static bool lines_are_values(const Preview *whole_lines) {
    size_t values = 0, words = 0;
    for (size_t i = 1; i < whole_lines->count; i++) {
        values += is_value(whole_lines->records[i].cells);
        words += whole_lines->records[i].cells->kind == CELL_WORD;
    }
    return values > 4 * words;
}

/* Above 0 if the table can be split this way, and higher for a better way. */
static double score_of(const Preview *split, const Preview *whole_lines) {
    if (split->width < 2)
        return split->count == 0; /* nothing but separators is an empty table */
    Fit fit = fit_of(split);
    size_t even_records = records_of_width(split, split->width);
    /* A first line of one cell is a title, or the name of the only column. */
    bool could_be_one_column = split->records[0].count == 1 || split->separator == ' ';
    if (could_be_one_column && (lines_are_values(whole_lines) || fit.even < 0.6 || even_records < 2 ||
                                4 * even_records < records_of_width(split, 1)))
        return 0;
    /* Spaces are everywhere in text, so they separate only a regular table that is mostly numbers. */
    if (split->separator == ' ' && (fit.even < 0.9 || fit.values < 0.4))
        return 0;
    double covered = (double)even_records / (double)split->count;
    return 2 + covered + fit.values / 2 - fit.torn;
}

static bool occurs(const Preview *whole_lines, char letter) {
    const char *start = whole_lines->records[0].start,
               *end = whole_lines->records[whole_lines->count - 1].end;
    return memchr(start, letter, (size_t)(end - start)) != NULL;
}

/* The lines as they lie. Quotes mean nothing until the separator is known. */
static bool take_whole_lines(const Scan *scan, Preview *lines, fl_error *error) {
    *lines = (Preview){.records = ARENA_NEW(scan->arena, Record, MOST_RECORDS)};
    PreviewCell *cells = ARENA_NEW(scan->arena, PreviewCell, MOST_RECORDS);
    if (scan->arena->failed)
        return fail_memory(error);
    const char *at = scan->start, *end = scan->source->text.text + scan->source->text.length;
    for (; at < end && lines->count < MOST_RECORDS; lines->count++) {
        at += MIN(strspn(at, "\r\n"), (size_t)(end - at));
        Span line = {at, strcspn(at, "\r\n")};
        cells[lines->count] = (PreviewCell){.kind = meaning_of(span_trimmed(line)).kind};
        lines->records[lines->count] =
            (Record){.start = at, .end = at + line.length, .cells = cells + lines->count};
        at += line.length;
    }
    return true;
}

static bool split_best_way(const Scan *scan, Preview *preview, fl_error *error) {
    Preview whole_lines;
    if (!take_whole_lines(scan, &whole_lines, error))
        return false;
    double best = 0;
    bool faulted = false;
    /* On a tie the earlier wins: a comma within a cell is far likelier than a tab. */
    for (const char *candidate = "\t;|, "; *candidate && whole_lines.count > 0; candidate++) {
        if (!occurs(&whole_lines, *candidate) || (*candidate == ' ' && (best > 0 || faulted)))
            continue;
        Preview split;
        if (!split_with(scan, *candidate, &split, error)) {
            faulted |= *candidate != ' ';
            continue;
        }
        double score = score_of(&split, &whole_lines);
        if (score > best) {
            best = score;
            *preview = split;
        }
    }
    return best > 0 || (!faulted && split_with(scan, NO_SEPARATOR, preview, error));
}

/* Excel's first line `sep=;`, which it may quote or pad with separators. */
static char take_declared_separator(Scan *scan) {
    const char *at = scan->start + (*scan->start == '"');
    if (g_ascii_strncasecmp(at, "sep=", 4) != 0 || !(g_ascii_ispunct(at[4]) || at[4] == '\t' || at[4] == ' '))
        return '\0';
    const char *end = at + 5 + strspn(at + 5, "\",;\t ");
    if (!is_line_end(*end))
        return '\0';
    scan->start = after_line_end(end);
    scan->line++;
    return at[4];
}

bool preview_take(Preview *preview, const Source *source, char separator, Arena *arena, fl_error *error) {
    Scan scan = {source, source->text.text, 1, arena};
    char declared = take_declared_separator(&scan);
    if (!separator)
        separator = declared;
    if (separator == '"' || is_line_end(separator) || g_ascii_isalnum(separator) || (guchar)separator >= 0x80)
        return fail(error,
                    "%s: a quote, letter, digit or line end cannot separate cells; give another --separator",
                    source->name);
    return separator ? split_with(&scan, separator, preview, error) : split_best_way(&scan, preview, error);
}
