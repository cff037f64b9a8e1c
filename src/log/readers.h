/* The general readers. Each turns what it recognises into records, and passes over the rest. */
#ifndef LOG_READERS_H
#define LOG_READERS_H

#include "base/json.h"
#include "log/logbook.h"

/* The number at `at`, which may be nan, inf or wrapped as in tensor(0.5). Gives its end, or NULL. */
const char *scan_number(const char *at, const char *end, char decimal_mark, double *value);

/* A field from a cell or a JSON string: a number if all of it is one, and otherwise a label. */
Field field_of(Span key, Span text, char decimal_mark);

/* TensorBoard's event files. */
bool is_event_file(Span bytes);
void read_events(Logbook *book, Span bytes);

/* One line of JSON Lines; false if it is not that. */
bool read_json_line(Logbook *book, Span line);

/* A file that is one JSON value, even if its end is missing; false if it is not that. */
bool read_json_document(Logbook *book, Span text);

/* Tables with any separator, wherever they start among other lines. */
typedef struct RowReader RowReader;
RowReader *row_reader_new(const char *file_name);
void row_reader_free(RowReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RowReader, row_reader_free)

/* False if the line is not a row. A line end must follow it, and it must outlast the reader. A line that is
 * `unfinished` counts only if it has all its cells. */
bool read_row(RowReader *reader, Logbook *book, Span line, bool unfinished);

/* Any line with named numbers, such as "Epoch 3/10 - train loss: 0.5, val_loss=0.6". */
typedef struct ConsoleReader ConsoleReader;
ConsoleReader *console_reader_new(void);
void console_reader_free(ConsoleReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ConsoleReader, console_reader_free)
void read_console_line(ConsoleReader *reader, Logbook *book, Span line);

#endif
