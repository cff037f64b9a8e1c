/* The cells of one worksheet as CSV text. */
#include <math.h>

#include "base/text.h"
#include "table/limits.h"
#include "table/workbook.h"

enum { SHEET_ROWS = 1048576, SHEET_COLUMNS = 16384, SECONDS_A_DAY = 86400 };

/* The sheet is gone through twice: first for its width, which the declared range overstates, and then to
 * write it. */
typedef struct {
    const Workbook *workbook;
    Bytes *csv; /* NULL the first time */
    size_t width, height;
    size_t row, column;  /* of the cell being read, from 1 */
    size_t lines, cells; /* ended so far, and begun on the line */
    char type;
    bool is_date, in_phonetics;
    GString *cell;
} Sheet;

static bool open_element(void *self, const char *element, const char **attributes, fl_error *error) {
    Sheet *sheet = self;
    const char *place = xml_attribute(attributes, "r");
    sheet->in_phonetics |= strcmp(element, "rPh") == 0;
    if (strcmp(element, "row") == 0) {
        sheet->row = MAX(g_ascii_strtoull(place, NULL, 10), sheet->row + 1);
        sheet->column = 0;
    } else if (strcmp(element, "c") == 0) {
        size_t column = 0, style = g_ascii_strtoull(xml_attribute(attributes, "s"), NULL, 10);
        for (; g_ascii_isupper(*place) && column <= SHEET_COLUMNS; place++)
            column = 26 * column + (size_t)(*place - 'A' + 1);
        const char *type = xml_attribute(attributes, "t");
        sheet->row = MAX(sheet->row, 1);
        sheet->column = MAX(column, sheet->column + 1);
        sheet->type = (char)(!*type    ? 'n'
                             : type[1] ? 't'
                                       : *type); /* s: shared, b: boolean, n: number; else as it is */
        sheet->is_date =
            style < sheet->workbook->date_styles.size && sheet->workbook->date_styles.data[style];
        g_string_truncate(sheet->cell, 0);
    }
    return (sheet->row <= SHEET_ROWS && sheet->column <= SHEET_COLUMNS) ||
           fail(error, "%s has a cell outside a sheet's 1,048,576 rows and 16,384 columns; save it again",
                sheet->workbook->archive.name);
}

/* Day 25,569 is 1 January 1970. Serial numbers count a 29 February 1900 that never was. */
static void spell_date(GString *cell, double serial, bool from_1904) {
    double days = from_1904 ? serial + 1462 : serial >= 1 && serial < 60 ? serial + 1 : serial;
    gint64 seconds = serial >= 0 && serial < 2958466 ? llround((days - 25569) * SECONDS_A_DAY) : G_MININT64;
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc(seconds);
    g_autofree char *text = moment ? g_date_time_format(moment, serial < 1                ? "%T"
                                                                : seconds % SECONDS_A_DAY ? "%F %T"
                                                                                          : "%F")
                                   : NULL;
    if (text)
        g_string_assign(cell, text);
}

static void resolve_cell(Sheet *sheet) {
    const Workbook *workbook = sheet->workbook;
    double number = 0;
    size_t start = 0, strings = workbook->string_starts.size / sizeof start;
    if (!text_to_number(sheet->cell->str, &number))
        return;
    if (sheet->type == 's' && number >= 0 && number < (double)strings) {
        memcpy(&start, workbook->string_starts.data + (size_t)number * sizeof start, sizeof start);
        g_string_assign(sheet->cell, workbook->strings.data + start);
    } else if (sheet->type == 's' || sheet->type == 'b') {
        g_string_assign(sheet->cell, sheet->type == 's' ? "#REF!" : number != 0 ? "TRUE" : "FALSE");
    } else if (sheet->type == 'n' && sheet->is_date) {
        spell_date(sheet->cell, number, workbook->counts_from_1904);
    }
}

/* Writes separators and line ends up to the start of that cell. Every line gets the sheet's full width. */
static bool move_to(Sheet *sheet, size_t row, size_t column, fl_error *error) {
    bool written = true;
    for (; written && sheet->lines + 1 < row; sheet->lines++, sheet->cells = 0) {
        for (; written && sheet->cells > 0 && sheet->cells < sheet->width; sheet->cells++)
            written = bytes_append(sheet->csv, ",", 1, error);
        written = written && bytes_append(sheet->csv, "\n", 1, error);
    }
    for (sheet->cells = MAX(sheet->cells, 1); written && sheet->cells < column; sheet->cells++)
        written = bytes_append(sheet->csv, ",", 1, error);
    return written;
}

/* A line end within a cell becomes a space, so that lines stay rows. */
static bool write_cell(Sheet *sheet, fl_error *error) {
    GString *cell = sheet->cell;
    g_strdelimit(cell->str, "\r\n", ' ');
    if (strpbrk(cell->str, ",\"")) {
        g_string_replace(cell, "\"", "\"\"", 0);
        g_string_append_c(g_string_prepend_c(cell, '"'), '"');
    }
    if (sheet->csv->size > MOST_UNPACKED_GIGABYTES * GIGABYTE)
        return fail(error, "%s holds over the limit of %d GB of text; use a sample of its rows",
                    sheet->workbook->archive.name, MOST_UNPACKED_GIGABYTES);
    return move_to(sheet, sheet->row, sheet->column, error) &&
           bytes_append(sheet->csv, cell->str, cell->len, error);
}

static bool close_element(void *self, const char *element, const char *text, fl_error *error) {
    Sheet *sheet = self;
    sheet->in_phonetics &= strcmp(element, "rPh") != 0;
    if ((strcmp(element, "v") == 0 || (strcmp(element, "t") == 0 && !sheet->in_phonetics)) &&
        sheet->cell->len <= MOST_CELL_BYTES)
        g_string_append(sheet->cell, text);
    if (strcmp(element, "c") != 0 || sheet->cell->len == 0)
        return true;
    sheet->width = MAX(sheet->width, sheet->column);
    sheet->height = sheet->row;
    if (!sheet->csv)
        return true;
    resolve_cell(sheet);
    bool written = write_cell(sheet, error);
    g_string_truncate(sheet->cell, 0);
    return written;
}

bool sheet_to_csv(const Workbook *workbook, const char *part, Bytes *csv, fl_error *error) {
    g_autoptr(GString) cell = g_string_new(NULL);
    Sheet sheet = {.workbook = workbook, .cell = cell};
    XmlVisitor visitor = {open_element, close_element, &sheet};
    if (!archive_parse(&workbook->archive, part, visitor, error))
        return false;
    sheet =
        (Sheet){.workbook = workbook, .csv = csv, .width = sheet.width, .cell = g_string_truncate(cell, 0)};
    return archive_parse(&workbook->archive, part, visitor, error) &&
           move_to(&sheet, sheet.height + 1, 1, error);
}
