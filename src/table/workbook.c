#include "table/workbook.h"

#include "base/text.h"

enum { MOST_SHEETS = 10000 };

typedef struct {
    Workbook workbook;
    GPtrArray *names, *links; /* of the sheets, in their order */
    GPtrArray *hidden;        /* those of the names that are hidden */
    GHashTable *parts;        /* by link */
    GHashTable *date_formats; /* the numbers of the workbook's own formats that are dates */
    bool in_cell_styles, in_phonetics;
} Contents;

static void contents_clear(Contents *contents) {
    archive_clear(&contents->workbook.archive);
    g_free(contents->workbook.strings.data);
    g_free(contents->workbook.string_starts.data);
    g_free(contents->workbook.date_styles.data);
    g_ptr_array_unref(contents->names);
    g_ptr_array_unref(contents->links);
    g_ptr_array_unref(contents->hidden);
    g_hash_table_unref(contents->parts);
    g_hash_table_unref(contents->date_formats);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Contents, contents_clear)

static bool open_in_workbook(void *self, const char *element, const char **attributes, fl_error *error) {
    Contents *contents = self;
    if (strcmp(element, "workbookPr") == 0) {
        const char *flag = xml_attribute(attributes, "date1904");
        contents->workbook.counts_from_1904 = *flag == '1' || *flag == 't';
    } else if (strcmp(element, "sheet") == 0) {
        char *name = g_strdup(xml_attribute(attributes, "name"));
        g_ptr_array_add(contents->names, name);
        g_ptr_array_add(contents->links, g_strdup(xml_attribute(attributes, "id")));
        if (strcasestr(xml_attribute(attributes, "state"), "hidden"))
            g_ptr_array_add(contents->hidden, name);
    } else if (strcmp(element, "Relationship") == 0) {
        const char *target = xml_attribute(attributes, "Target");
        g_hash_table_insert(contents->parts, g_strdup(xml_attribute(attributes, "Id")),
                            *target == '/' ? g_strdup(target + 1) : g_strconcat("xl/", target, NULL));
    }
    return MAX(contents->names->len, g_hash_table_size(contents->parts)) <= MOST_SHEETS ||
           fail(error, "%s has more than the limit of 10,000 sheets; save the one you need by itself",
                contents->workbook.archive.name);
}

/* A format shows a date if it has a letter for a day, year, hour or second outside quotes and brackets. */
static bool is_date_code(const char *code) {
    return g_regex_match_simple("^(?:\"[^\"]*\"|\\[[^]]*]|[\\\\_*].|[^\"[\\\\_*])*?(?:[dyhs]|mmm)", code,
                                G_REGEX_CASELESS, 0) &&
           !strcasestr(code, "[h");
}

static bool open_in_styles(void *self, const char *element, const char **attributes, fl_error *error) {
    Contents *contents = self;
    guint format = (guint)g_ascii_strtoull(xml_attribute(attributes, "numFmtId"), NULL, 10) & 0xffff;
    if (strcmp(element, "numFmt") == 0 && is_date_code(xml_attribute(attributes, "formatCode")))
        g_hash_table_add(contents->date_formats, GUINT_TO_POINTER(format));
    if (g_str_has_suffix(element, "Xfs"))
        contents->in_cell_styles = strcmp(element, "cellXfs") == 0;
    /* ECMA-376 fixes these numbers as dates and times, the later ones for East Asian locales. */
    bool is_date = (format >= 14 && format <= 22) || (format >= 27 && format <= 36) ||
                   (format >= 50 && format <= 58) ||
                   g_hash_table_contains(contents->date_formats, GUINT_TO_POINTER(format));
    return !contents->in_cell_styles || strcmp(element, "xf") != 0 ||
           bytes_append(&contents->workbook.date_styles, &is_date, 1, error);
}

static bool open_in_strings(void *self, const char *element, const char **attributes G_GNUC_UNUSED,
                            fl_error *error) {
    Contents *contents = self;
    Workbook *workbook = &contents->workbook;
    contents->in_phonetics |= strcmp(element, "rPh") == 0;
    return strcmp(element, "si") != 0 ||
           (bytes_append(&workbook->strings, "", 1, error) &&
            bytes_append(&workbook->string_starts, &workbook->strings.size, sizeof(size_t), error));
}

/* A string may come in several runs of formatting, and with a guide to its sound, which is not part of it. */
static bool close_in_strings(void *self, const char *element, const char *text, fl_error *error) {
    Contents *contents = self;
    contents->in_phonetics &= strcmp(element, "rPh") != 0;
    return strcmp(element, "t") != 0 || contents->in_phonetics ||
           bytes_append(&contents->workbook.strings, text, strlen(text), error);
}

static bool parse_if_present(Contents *contents, const char *part, XmlVisitor visitor, fl_error *error) {
    const Archive *archive = &contents->workbook.archive;
    visitor.self = contents;
    return !archive_has(archive, part) || archive_parse(archive, part, visitor, error);
}

static bool read_contents(Contents *contents, const char *name, const Bytes *file, fl_error *error) {
    if (!archive_open(&contents->workbook.archive, name, file, error) ||
        !parse_if_present(contents, "xl/workbook.xml", (XmlVisitor){open_in_workbook}, error))
        return false;
    if (contents->names->len == 0)
        return fail(
            error,
            "%s is a zip archive or a workbook other than .xlsx; unzip it, or save the sheet as CSV UTF-8",
            name);
    return parse_if_present(contents, "xl/_rels/workbook.xml.rels", (XmlVisitor){open_in_workbook}, error) &&
           parse_if_present(contents, "xl/styles.xml", (XmlVisitor){open_in_styles}, error) &&
           parse_if_present(contents, "xl/sharedStrings.xml", (XmlVisitor){open_in_strings, close_in_strings},
                            error) &&
           bytes_append(&contents->workbook.strings, "", 1, error);
}

static bool find_sheet(Contents *contents, const char *wanted, guint *position, fl_error *error) {
    GPtrArray *names = contents->names;
    g_autofree char *valid = g_utf8_make_valid(wanted, -1);
    g_autofree char *folded = table_fold(valid);
    for (*position = 0; *position < names->len; ++*position) {
        g_autofree char *name = table_fold(names->pdata[*position]);
        if (strcmp(name, folded) == 0)
            return true;
    }
    guint64 number = 0;
    if (g_ascii_string_to_unsigned(wanted, 10, 1, names->len, &number, NULL)) {
        *position = (guint)number - 1;
        return true;
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *list = g_strjoinv("', '", (char **)names->pdata);
    return fail(error, "%s has no sheet '%s'; give --sheet one of '%s', or its number",
                contents->workbook.archive.name, wanted, list);
}

static bool convert_sheet(const Contents *contents, guint position, Bytes *csv, fl_error *error) {
    const char *part = g_hash_table_lookup(contents->parts, contents->links->pdata[position]);
    return sheet_to_csv(&contents->workbook, part ? part : "", csv, error);
}

bool workbook_to_csv(const char *name, const Bytes *file, const char *sheet, Bytes *csv, Notes *notes,
                     fl_error *error) {
    g_auto(Contents) contents = {.names = g_ptr_array_new_with_free_func(g_free),
                                 .links = g_ptr_array_new_with_free_func(g_free),
                                 .hidden = g_ptr_array_new(),
                                 .parts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                                 .date_formats = g_hash_table_new(NULL, NULL)};
    guint position = 0;
    if (!read_contents(&contents, name, file, error) || !bytes_reserve(csv, 0, error))
        return false;
    if (sheet)
        return find_sheet(&contents, sheet, &position, error) &&
               convert_sheet(&contents, position, csv, error);
    for (; position < contents.names->len && csv->size == 0; position++)
        if (!g_ptr_array_find(contents.hidden, contents.names->pdata[position], NULL) &&
            !convert_sheet(&contents, position, csv, error))
            return false;
    if (contents.names->len > 1 && csv->size > 0)
        notes_add(notes, "sheet-chosen", 1, "the sheet '%s' was read, of %u; --sheet names another",
                  (char *)contents.names->pdata[position - 1], contents.names->len);
    return true;
}
