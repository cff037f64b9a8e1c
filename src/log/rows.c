/* A header is known by what follows it: a line of names, then as many cells that are mostly numbers. */
#include "log/readers.h"
#include "table/splitter.h"

static const char SEPARATORS[] = ",\t;| ";

typedef struct {
    Field fields[MOST_FIELDS];
    size_t count, numbers, labels;
} Cells;

struct RowReader {
    const char *file_name;
    Arena names;
    Span header[MOST_FIELDS];
    size_t columns; /* 0 until a table is found */
    char separator;
    Span previous; /* the last line, if it could be a header */
    bool started;
    Cells cells, titles;
};

RowReader *row_reader_new(const char *file_name) {
    RowReader *reader = g_new0(RowReader, 1);
    reader->file_name = file_name;
    return reader;
}

void row_reader_free(RowReader *reader) {
    arena_clear(&reader->names);
    g_free(reader);
}

/* A quote that the line leaves open would send the splitter through the lines after it. */
static bool quotes_pair_up(Span line) {
    bool open = false;
    for (const char *end = line.text + line.length, *at = line.text;
         (at = memchr(at, '"', (size_t)(end - at))); at++)
        open = !open;
    return !open;
}

static void split_line(const RowReader *reader, Span line, char separator, Cells *cells) {
    g_auto(Splitter) splitter = splitter_new(separator, 1);
    cells->count = cells->numbers = cells->labels = 0;
    for (const char *at = line.text; at <= line.text + line.length && cells->count < MOST_FIELDS;) {
        Cell cell = split_cell(&splitter, at);
        if (!cell.end)
            return;
        Span text =
            cell.fleeting || span_listed(cell.span, "NA|N/A|None|null|-|No log") ? span_of("") : cell.span;
        Span key = cells->count < reader->columns ? reader->header[cells->count] : span_of("?");
        Field field =
            field_of(key, text, separator != ',' && memchr(text.text, ',', text.length) ? ',' : '.');
        cells->numbers += !field.is_label;
        cells->labels += field.text.length > 0;
        cells->fields[cells->count++] = field;
        at = cell.end + 1;
    }
}

static void begin_table(RowReader *reader, char separator, size_t columns) {
    arena_clear(&reader->names);
    reader->separator = separator;
    reader->columns = columns;
}

/* Sentences split at spaces too, so there a row must be mostly numbers. */
static bool mostly_numbers(const Cells *cells) {
    return cells->numbers > 0 && 2 * cells->labels <= cells->numbers;
}

static bool adopt_header(RowReader *reader, Span line, char separator) {
    Cells *titles = &reader->titles, *cells = &reader->cells;
    bool lone = separator == ',' && reader->previous.length < 40 && !reader->columns &&
                !memchr(reader->previous.text, ' ', reader->previous.length);
    if (!lone && !memchr(reader->previous.text, separator, reader->previous.length))
        return false;
    split_line(reader, line, separator, cells);
    if (!cells->numbers || (separator == ' ' && !mostly_numbers(cells)))
        return false;
    split_line(reader, reader->previous, separator, titles);
    /* A separator at the end of only one of the lines makes a difference of one. */
    size_t slack = separator != ' ' && titles->count > 2;
    if (titles->numbers || titles->count > cells->count + slack || cells->count > titles->count + slack)
        return false;
    begin_table(reader, separator, titles->count);
    for (size_t i = 0; i < titles->count; i++)
        reader->header[i] = titles->fields[i].text;
    return true;
}

/* MLflow writes a time in milliseconds, a value and a step, in a file named after the metric. */
static bool is_mlflow(const Cells *cells) {
    return cells->count >= 2 && cells->count <= 5 && cells->numbers >= MIN(cells->count, 3) &&
           cells->fields[0].value > 1e12;
}

static bool adopt_no_header(RowReader *reader, Span line, char separator) {
    Cells *cells = &reader->cells;
    split_line(reader, line, separator, cells);
    if (separator == ' ' && is_mlflow(cells)) {
        begin_table(reader, separator, MIN(cells->count, 3));
        reader->header[0] = span_of("timestamp");
        reader->header[1] = span_of(reader->file_name);
        reader->header[2] = span_of("step");
        return true;
    }
    if (cells->labels || !cells->numbers)
        return false;
    begin_table(reader, separator, cells->count);
    for (size_t i = 0; i < cells->count; i++) {
        const char *name = arena_printf(&reader->names, "c%zu", i + 1);
        reader->header[i] = span_of(name ? name : "");
    }
    return true;
}

static void look_for_table(RowReader *reader, Span line) {
    for (const char *separator = SEPARATORS; *separator; separator++)
        if (reader->started ? adopt_header(reader, line, *separator)
                            : adopt_no_header(reader, line, *separator))
            return;
}

static bool is_rule(Span line) {
    return strspn(line.text, "-=+|: \t") >= line.length;
}

static bool fits_table(RowReader *reader, Span line, bool unfinished) {
    const Cells *cells = &reader->cells;
    split_line(reader, line, reader->separator, &reader->cells);
    if (cells->count < reader->columns)
        return !unfinished && reader->separator != ' ' && cells->count > 1 && mostly_numbers(cells);
    if (reader->separator != ' ')
        return cells->numbers > 0 && cells->count <= reader->columns + 1;
    return (cells->count == reader->columns && mostly_numbers(cells)) || is_mlflow(cells);
}

bool read_row(RowReader *reader, Logbook *book, Span line, bool unfinished) {
    if (is_rule(line) || !quotes_pair_up(line))
        return false;
    if (!reader->started || reader->previous.length)
        look_for_table(reader, line);
    reader->started = true;
    bool is_row = reader->columns && fits_table(reader, line, unfinished);
    reader->previous = is_row ? (Span){0} : line;
    if (is_row)
        logbook_add(book, reader->cells.fields, MIN(reader->cells.count, reader->columns));
    book->failed |= reader->names.failed;
    return is_row;
}
