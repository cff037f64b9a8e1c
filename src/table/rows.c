#include "table/rows.h"

#include <math.h>

#include "table/decimal.h"
#include "table/meaning.h"
#include "table/splitter.h"

typedef struct {
    const Layout *layout;
    const char *text, *text_end;
    size_t stride;
    uint8_t *seen;
    Splitter splitter;
} RowReader;

typedef struct {
    const char *start, *end;
    size_t cells;
    size_t extent; /* the cells up to the last one that is not empty */
    size_t lead;   /* the first cell that is not empty */
} Row;

static uint8_t look_of(Span number, char mark) {
    const char *digits = number.text + (number.text[0] == '-'), *end = number.text + number.length,
               *at = digits;
    while (at < end && *at != mark)
        at++;
    if (at == end)
        return is_code(number) ? SEEN_CODE : 0;
    bool could_be_thousands = end - at == 4 && at > digits && at - digits <= 3 && *digits != '0' &&
                              g_ascii_isdigit(at[1]) && g_ascii_isdigit(at[2]);
    return could_be_thousands ? SEEN_THOUSANDS : SEEN_DECIMALS;
}

static inline void look_at(RowReader *reader, size_t column, Span number) {
    if (!(reader->seen[column] & SEEN_DECIMALS))
        reader->seen[column] |= look_of(number, reader->layout->mark);
}

/* The fast way for a cell that is nothing but a number: parsing it also finds its end. */
static inline const char *read_bare_number(RowReader *reader, size_t column, const char *start,
                                           double *value) {
    const Layout *layout = reader->layout;
    if (layout->columns[column].keeps_text || layout->mark == layout->separator || layout->separator == ' ')
        return NULL;
    Decimal number = decimal_scan(start, reader->text_end, layout->mark);
    if (!number.end || (*number.end != layout->separator && !is_line_end(*number.end)))
        return NULL;
    look_at(reader, column, (Span){start, (size_t)(number.end - start)});
    *value = number.value;
    return number.end;
}

static double value_of(RowReader *reader, size_t column, const char *start, Span span) {
    if (span.length == 0)
        return NAN;
    if (!reader->layout->columns[column].keeps_text) {
        Decimal number = decimal_scan(span.text, span.text + span.length, reader->layout->mark);
        if (number.end == span.text + span.length) {
            look_at(reader, column, span);
            return number.value;
        }
    }
    return box((size_t)(start - reader->text));
}

/* Writes the row's cell of column i to out[i * stride]. */
static bool read_row(RowReader *reader, Row *row, double *out) {
    size_t columns = reader->layout->column_count, column = 0, extent = 0;
    for (const char *at = row->start;; column++) {
        double value = NAN;
        const char *end = column < columns ? read_bare_number(reader, column, at, &value) : NULL;
        bool filled = end != NULL;
        if (!end) {
            Cell cell = split_nth_cell(&reader->splitter, at, column);
            if (!(end = cell.end))
                return false;
            filled = cell.span.length > 0;
            if (column < columns)
                value = value_of(reader, column, at, cell.span);
        }
        if (column < columns)
            out[column * reader->stride] = value;
        if (extent == 0)
            row->lead = column;
        if (filled)
            extent = column + 1;
        if (is_line_end(*end)) {
            *row = (Row){row->start, after_line_end(end), column + 1, extent, row->lead};
            return true;
        }
        at = end + 1;
    }
}

static bool repeats_header(RowReader *reader, const Row *row) {
    const Layout *layout = reader->layout;
    if (!layout->has_header || row->extent != layout->named_width)
        return false;
    const char *at = row->start;
    for (size_t i = 0; i < row->extent; i++) {
        Cell cell = split_cell(&reader->splitter, at);
        if (!span_equal_caseless(cell.span, layout->columns[i].heading))
            return false;
        at = cell.end + 1;
    }
    return true;
}

/* Rows that are not data start with a word. */
static RowKind kind_by_first_word(RowReader *reader, const Row *row, const char *word_start) {
    const Layout *layout = reader->layout;
    if (repeats_header(reader, row))
        return ROW_HEADER;
    Span word = split_cell(&reader->splitter, word_start).span;
    bool alone =
        row->extent == 1 && layout->column_count > 1 && (row->cells == 1 || layout->starts_with_values);
    if (alone && meaning_of(word).kind == CELL_WORD)
        return ROW_CAPTION;
    word.length -= word.length > 0 && word.text[word.length - 1] == ':';
    bool could_total = word.length >= 3 && strchr("TtSsGg", word.text[0]) && layout->column_count > 1;
    return could_total && span_listed_caseless(word, "total|totals|grand total|sum|summe|gesamt") ? ROW_TOTAL
                                                                                                  : ROW_PLAIN;
}

static RowKind kind_of(RowReader *reader, const Row *row, const double *values) {
    if (row->extent == 0)
        return ROW_EMPTY;
    if (row->extent > reader->layout->column_count)
        return ROW_LONG;
    size_t offset = 0;
    RowKind kind = ROW_PLAIN;
    if (unbox(values[row->lead * reader->stride], &offset))
        kind = kind_by_first_word(reader, row, reader->text + offset);
    return kind == ROW_PLAIN && row->cells < reader->layout->named_width ? ROW_SHORT : kind;
}

static bool read_rows(RowReader *reader, Batch *batch, const Grid *grid, const char *file) {
    while (batch->stop < batch->end) {
        if (batch->rows == batch->slots)
            return fail(
                &batch->error,
                "%s, line %zu: the rows here have far fewer cells than the table's %zu columns; check "
                "--separator, or remove them",
                file, batch->stop_line, reader->layout->column_count);
        size_t slot = batch->first_slot + batch->rows, line = reader->splitter.line = batch->stop_line;
        Row row = {.start = batch->stop};
        if (!read_row(reader, &row, grid->cells + slot))
            return splitter_fail(&reader->splitter, file, &batch->error);
        batch->stop = row.end;
        batch->stop_line = reader->splitter.line + 1;
        RowKind kind = kind_of(reader, &row, grid->cells + slot);
        if (batch->tallies[kind].count++ == 0)
            batch->tallies[kind] = (RowTally){1, line, row.cells, row.start};
        if (kind > ROW_TOTAL)
            continue;
        for (size_t column = row.cells; column < reader->layout->column_count; column++)
            grid->cells[column * grid->stride + slot] = NAN;
        grid->lines[slot] = (uint32_t)line;
        batch->rows++;
    }
    return true;
}

void batch_read(Batch *batch, const Grid *grid, const Source *source, const Layout *layout) {
    RowReader reader = {.layout = layout,
                        .text = source->text.text,
                        .text_end = source->text.text + source->text.length,
                        .stride = grid->stride,
                        .seen = memset(batch->seen, 0, layout->column_count),
                        .splitter = splitter_new(layout->separator, batch->line)};
    memset(batch->tallies, 0, sizeof batch->tallies);
    batch->rows = 0;
    batch->stop = batch->start;
    batch->stop_line = batch->line;
    batch->failed = !read_rows(&reader, batch, grid, source->name);
    splitter_clear(&reader.splitter);
}
