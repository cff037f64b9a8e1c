#include "table/splitter.h"

#include "base/text.h"
#include "base/vector.h"
#include "table/limits.h"

VECTORISED size_t count_line_ends(Span span) {
    enum { BLOCK = 224 }; /* whole vectors, and few enough to count in a byte */
    size_t count = 0;
    for (size_t first = 0; first < span.length; first += BLOCK) {
        const char *text = span.text + first;
        size_t length = MIN(BLOCK, span.length - first);
        guint8 found = 0;
#pragma omp simd reduction(+ : found)
        for (size_t i = 0; i < length; i++)
            found += (guint8)((text[i] == '\n') | ((text[i] == '\r') & (text[i + 1] != '\n')));
        count += found;
    }
    return count;
}

Splitter splitter_new(char separator, size_t line) {
    Splitter splitter = {.separator = separator, .line = line};
    csv_init(&splitter.parser, CSV_STRICT | CSV_APPEND_NULL);
    csv_set_delim(&splitter.parser, (unsigned char)separator);
    csv_set_blk_size(&splitter.parser, 1 << 14);
    return splitter;
}

void splitter_clear(Splitter *splitter) {
    csv_free(&splitter->parser);
}

static const char *find_end(const char *at, char separator) {
    while (*at != separator && !is_line_end(*at))
        at++;
    return at;
}

static Cell faulty(Splitter *splitter, SplitFault fault) {
    splitter->fault = fault;
    return (Cell){.span = {"", 0}};
}

static Cell found(Splitter *splitter, Span span, const char *end) {
    if (span.length > MOST_CELL_BYTES)
        return faulty(splitter, SPLIT_LONG_CELL);
    if (splitter->separator == ' ' && *end == ' ') {
        end += strspn(end, " ");
        end -= !is_line_end(*end);
    }
    return (Cell){.span = span_trimmed(span), .end = end};
}

static Cell unquoted_cell(Splitter *splitter, const char *start) {
    const char *end = find_end(start, splitter->separator);
    return found(splitter, (Span){start, (size_t)(end - start)}, end);
}

static void keep_field(void *text, size_t length, void *span) {
    *(Span *)span = (Span){text, length};
}

/* libcsv is given the text up to each place where the cell could end, until it reports the cell. */
static Cell decoded_cell(Splitter *splitter, const char *start) {
    Span span = {0};
    size_t line_ends = 0;
    for (const char *at = start; *at && at - start <= 2 * MOST_CELL_BYTES;) {
        const char *end = find_end(at, splitter->separator);
        size_t length = (size_t)(end - at) + 1;
        if (csv_parse(&splitter->parser, at, length, keep_field, NULL, &span) < length)
            break;
        if (span.text) {
            Cell cell = found(splitter, span, end);
            cell.fleeting = true;
            splitter->line += line_ends;
            return cell;
        }
        line_ends += *end == '\n' || (*end == '\r' && end[1] != '\n');
        at = end + 1;
    }
    int status = csv_error(&splitter->parser);
    csv_fini(&splitter->parser, NULL, NULL, NULL);
    if (status == CSV_EPARSE && line_ends == 0)
        return unquoted_cell(splitter, start); /* its quotes are part of the text, as in: "Big" Joe */
    return faulty(splitter, status == CSV_ENOMEM ? SPLIT_NO_MEMORY : SPLIT_OPEN_QUOTE);
}

Cell split_cell(Splitter *splitter, const char *start) {
    while (*start == ' ')
        start++;
    if (*start != '"')
        return unquoted_cell(splitter, start);
    const char *closing = find_end(start + 1, '"');
    if (*closing == '"' && (closing[1] == splitter->separator || is_line_end(closing[1])))
        return found(splitter, (Span){start + 1, (size_t)(closing - start - 1)}, closing + 1);
    return decoded_cell(splitter, start);
}

Cell split_nth_cell(Splitter *splitter, const char *start, size_t position) {
    return position < MOST_COLUMNS ? split_cell(splitter, start) : faulty(splitter, SPLIT_WIDE_ROW);
}

bool splitter_fail(const Splitter *splitter, const char *file, fl_error *error) {
    NumberText limit = count_text(MOST_CELL_BYTES);
    if (splitter->fault == SPLIT_NO_MEMORY)
        return fail_memory(error);
    if (splitter->fault == SPLIT_WIDE_ROW)
        return fail(error,
                    "%s, line %zu: this is over the limit of %s columns; keep fewer, or check --separator",
                    file, splitter->line, count_text(MOST_COLUMNS).text);
    if (splitter->fault == SPLIT_LONG_CELL)
        return fail(error,
                    "%s, line %zu: a cell is over the limit of %s bytes; shorten it, or check --separator",
                    file, splitter->line, limit.text);
    return fail(error,
                "%s, line %zu: a quote (\") opens a cell and is not closed within the limit of %s bytes; "
                "close or remove it, and write a quote inside a cell as \"\"",
                file, splitter->line, limit.text);
}
