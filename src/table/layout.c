#include "table/layout.h"

#include "table/header.h"
#include "table/names.h"

/* R's write.table gives its row names no heading. In a comma-separated file an unquoted decimal comma would
 * look the same, so there the row names must be quoted. */
static bool lacks_first_heading(const Preview *preview, const Heading *heading) {
    const Record *end = preview->records + preview->count;
    for (const Record *row = heading->first_row; row < end; row++) {
        if (row->filled == 0)
            continue;
        if (row->count != heading->header->count + 1 || (preview->separator == ',' && row->start[0] != '"'))
            return false;
        for (const Record *earlier = heading->first_row; earlier < row; earlier++)
            if (span_equal(earlier->cells[0].span, row->cells[0].span))
                return false;
    }
    for (const Record *row = heading->first_row; row < end; row++)
        if (row->cells[row->count - 1].span.length > 0)
            return true;
    return false;
}

static bool make_columns(Layout *layout, const Preview *preview, const Heading *heading, Arena *arena) {
    const Record *header = heading->header;
    size_t unnamed = header && lacks_first_heading(preview, heading);
    layout->column_count = header ? header->count + unnamed : preview->width;
    layout->columns = ARENA_ZEROED(arena, LayoutColumn, layout->column_count);
    for (size_t i = 0; layout->columns && i < layout->column_count; i++) {
        layout->columns[i].heading = header && i >= unnamed ? header->cells[i - unnamed].span : span_of("");
        if (!header || layout->columns[i].heading.length > 0)
            layout->named_width = i + 1;
    }
    return layout->columns != NULL;
}

/* On one line, and without the `# ` that NumPy puts before a header. */
static void write_name(Span heading, size_t position, GString *name) {
    if (position == 0 && heading.length > 2 && strncmp(heading.text, "# ", 2) == 0 &&
        g_ascii_strncasecmp(heading.text, "# of", 4) != 0)
        heading = span_trimmed((Span){heading.text + 2, heading.length - 2});
    span_tidy(heading, name);
    g_string_replace(name, "\r\n", " ", 0);
    g_strdelimit(name->str, "\r\n\t", ' ');
    if (name->len == 0)
        g_string_printf(name, "c%zu", position + 1);
}

/* A repeated name gets the number of its column, unless another column has that name. */
static void name_columns(Layout *layout, Arena *arena, Notes *notes) {
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) name = g_string_new(NULL);
    for (size_t i = 0; i < layout->column_count; i++) {
        LayoutColumn *column = &layout->columns[i];
        write_name(column->heading, i, name);
        if (!(column->name = span_copy(span_of(name->str), arena)))
            return;
        const LayoutColumn *owner = g_hash_table_lookup(owners, column->name);
        if (!owner || (owner->heading.length == 0 && column->heading.length > 0))
            g_hash_table_insert(owners, (char *)column->name, column);
    }
    for (size_t i = 0; i < layout->column_count; i++) {
        LayoutColumn *column = &layout->columns[i];
        if (g_hash_table_lookup(owners, column->name) == column)
            continue;
        g_string_assign(name, column->name);
        while (g_hash_table_contains(owners, name->str))
            g_string_append_printf(name, "_%zu", i + 1);
        notes_add(notes, "repeated-name", 1, "column %zu is called '%s', as another is called '%s' too",
                  i + 1, name->str, column->name);
        if (!(column->name = span_copy(span_of(name->str), arena)))
            return;
        g_hash_table_insert(owners, (char *)column->name, column);
    }
}

static bool fail_without(const Layout *layout, const char *file, const char *wanted, fl_error *error) {
    g_autofree const char **names = g_new0(const char *, layout->column_count + 1);
    for (size_t i = 0; i < layout->column_count; i++)
        names[i] = layout->columns[i].name;
    return fail_no_column(file, wanted, names, layout->has_header, error);
}

static bool attach_hints(Layout *layout, const char *file, const ReadOptions *options, fl_error *error) {
    g_auto(NameIndex) index = name_index_new();
    for (size_t i = 0; options->hint_count > 0 && i < layout->column_count; i++)
        name_index_add(&index, layout->columns[i].name, i);
    for (size_t i = 0; i < options->hint_count; i++) {
        const ColumnHint *hint = &options->hints[i];
        size_t position = name_index_find(&index, span_of(hint->name));
        if (position == NAME_NOT_FOUND) {
            if (hint->required)
                return fail_without(layout, file, hint->name, error);
            continue;
        }
        LayoutColumn *column = &layout->columns[position];
        if (!column->hint || strcmp(column->hint->name, column->name) != 0)
            column->hint = hint;
    }
    return true;
}

static void guess_contents(Layout *layout, const Record *rows, const Record *end, char decimal) {
    size_t votes[2] = {0};
    for (size_t i = 0; i < layout->column_count; i++) {
        size_t kinds[CELL_KINDS] = {0};
        for (const Record *row = rows; row < end; row++) {
            if (i >= row->count)
                continue;
            kinds[row->cells[i].kind]++;
            if (row->cells[i].kind == CELL_NUMBER && row->cells[i].vote != EITHER_WAY)
                votes[row->cells[i].vote]++;
        }
        const ColumnHint *hint = layout->columns[i].hint;
        layout->columns[i].keeps_text = hint ? hint->type != COLUMN_NUMBER
                                             : 8 * (kinds[CELL_WORD] + kinds[CELL_DATE]) > kinds[CELL_NUMBER];
        if (i == 0)
            layout->starts_with_values = kinds[CELL_NUMBER] + kinds[CELL_DATE] > kinds[CELL_WORD];
    }
    layout->mark = votes[WITH_COMMA] > votes[WITH_POINT] ? ',' : '.';
    if (decimal)
        layout->mark = decimal;
}

static Excerpt record_excerpt(const Record *record) {
    return span_excerpt((Span){record->start, strcspn(record->start, "\r\n")});
}

static void note_heading(const Preview *preview, const Heading *heading, Notes *notes) {
    size_t titles = 0;
    for (const Record *record = preview->records;
         record < (heading->header ? heading->header : heading->first_row); record++)
        titles += record->filled > 0;
    if (titles > 0)
        notes_add(notes, "title-rows", titles, "skipped %s above the table, from line %zu: '%s'",
                  counted(titles, "row").text, preview->records[0].line,
                  record_excerpt(preview->records).text);
    if (heading->header && heading->first_row > heading->header + 1)
        notes_add(notes, "unit-row", 1, "skipped line %zu as a row of units: '%s'", heading->header[1].line,
                  record_excerpt(heading->header + 1).text);
}

bool layout_find(Layout *layout, const Source *source, const ReadOptions *options, Arena *arena, Notes *notes,
                 fl_error *error) {
    Preview preview;
    Heading heading;
    if (!preview_take(&preview, source, options->separator, arena, error))
        return false;
    if (preview.count == 0)
        return fail(error, "%s is empty; it needs a row for each example", source->name);
    if (!heading_find(&heading, &preview, options, arena, error))
        return false;
    *layout =
        (Layout){.separator = preview.separator,
                 .has_header = heading.header != NULL,
                 .body = heading.header ? heading.first_row[-1].end : heading.first_row->start,
                 .body_line = heading.header ? heading.first_row[-1].end_line : heading.first_row->line};
    note_heading(&preview, &heading, notes);
    if (make_columns(layout, &preview, &heading, arena))
        name_columns(layout, arena, notes);
    if (arena->failed)
        return fail_memory(error);
    if (!attach_hints(layout, source->name, options, error))
        return false;
    guess_contents(layout, heading.first_row, preview.records + preview.count, options->spelling.decimal);
    return true;
}
