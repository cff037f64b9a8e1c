#include "log/read.h"

#include "log/readers.h"
#include "table/splitter.h"

static Span number_at_end(Span line) {
    size_t length = 0;
    while (length < line.length && strchr("0123456789.e+-", line.text[line.length - 1 - length]))
        length++;
    return (Span){line.text + line.length - length, length};
}

/* Some writers leave out the last line end, so its absence proves nothing. A last number that is shorter than
 * the one above it has been cut, unless it has digits enough and no exponent to lose. */
static bool seems_cut(Span line, Span above) {
    Span number = number_at_end(line), model = number_at_end(above);
    return number.length > 0 && number.length < model.length &&
           (number.length < 10 || memchr(model.text, 'e', model.length));
}

static void read_lines(Logbook *book, Span text, const char *name, bool growing) {
    g_autoptr(RowReader) rows = row_reader_new(name);
    g_autoptr(ConsoleReader) console = console_reader_new();
    Span above = {"", 0};
    for (const char *at = text.text, *end = at + text.length; at < end && !book->failed;) {
        Span line = {at, strcspn(at, "\r\n")};
        bool sound = is_line_end(at[line.length]); /* and not at one of the NULs that a crash leaves */
        at += line.length + 1;
        bool unfinished = at > end;
        if (!line.length || !sound || (unfinished && (growing || seems_cut(line, above))))
            continue;
        if (!read_json_line(book, line) && !read_row(rows, book, line, unfinished))
            read_console_line(console, book, line);
        above = number_at_end(line).length && memchr(line.text, '.', line.length) ? line : above;
    }
}

void log_read(Logbook *book, Span bytes, const char *name, bool growing) {
    size_t mark = g_str_has_prefix(bytes.text, "\xef\xbb\xbf") ? 3 : 0;
    Span text = {bytes.text + mark, bytes.length - mark};
    if (is_event_file(bytes))
        read_events(book, bytes);
    else if (!read_json_document(book, text))
        read_lines(book, text, name, growing);
}
