/* The way from a file to a table: source, chunks, layout, grid, and a draft of each column. */
#include "table/draft.h"
#include "table/splitter.h"

typedef struct {
    Source source;
    Chunks chunks;
    Layout layout;
    Arena scratch;
    Notes notes;
    Setting setting;
} Reader;

/* One reading of the rows. A second is needed when a column turns out to need the text of its numbers. */
typedef struct {
    Grid grid;
    Draft *drafts;
    size_t count;
    size_t table_width;
    Spelling settled; /* as far as the columns that settled their own spelling agree */
    Arena arena;
    Notes notes;
} Pass;

static void reader_clear(Reader *reader) {
    source_clear(&reader->source);
    arena_clear(&reader->scratch);
    arena_clear(&reader->notes.arena);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static void forget_words(Draft *draft) {
    dictionary_clear(&draft->words);
    arena_clear(&draft->scratch);
}

static void pass_clear(Pass *pass) {
    for (size_t i = 0; i < pass->count; i++) {
        Draft *draft = &pass->drafts[i];
        forget_words(draft);
        arena_clear(&draft->arena);
        arena_clear(&draft->notes.arena);
    }
    g_free(pass->drafts);
    arena_clear(&pass->arena);
    arena_clear(&pass->notes.arena);
    *pass = (Pass){0};
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pass, pass_clear)

static bool list_missing_numbers(Reader *reader, fl_error *error) {
    const char *const *spellings = reader->setting.options->missing;
    double *numbers = ARENA_NEW(&reader->scratch, double, spellings ? g_strv_length((char **)spellings) : 0);
    if (!numbers)
        return fail_memory(error);
    reader->setting.missing_numbers = numbers;
    for (; spellings && *spellings; spellings++) {
        g_autofree char *valid = g_utf8_make_valid(*spellings, -1);
        Meaning meaning = meaning_of(span_trimmed(span_of(valid)));
        int way = meaning_vote(&meaning) == EITHER_WAY ? reader->layout.mark == ',' : meaning_vote(&meaning);
        if (meaning.kind == CELL_NUMBER)
            numbers[reader->setting.missing_number_count++] = meaning.readings[way];
    }
    return true;
}

static bool draft_job(void *context, size_t index, Worker *worker, fl_error *error) {
    Draft *draft = &((Pass *)context)->drafts[index];
    if (!draft_survey(draft, worker, error))
        return false;
    bool has_levels = draft->column.type == COLUMN_CATEGORY || draft->column.type == COLUMN_TEXT;
    if (draft->state != DRAFT_NEEDS_TEXT &&
        !(has_levels ? draft_make_levels(draft, error) : draft_make_values(draft, NULL, error)))
        return false;
    if (draft->state != DRAFT_OPEN)
        forget_words(draft);
    return true;
}

static bool finish_job(void *context, size_t index, G_GNUC_UNUSED Worker *worker, fl_error *error) {
    Pass *pass = context;
    Draft *draft = &pass->drafts[index];
    if (draft->state == DRAFT_OPEN && !draft_make_values(draft, &pass->settled, error))
        return false;
    return draft->state != DRAFT_DONE || draft_choose_use(draft, pass->table_width, error);
}

static Spelling agreed_spelling(const Pass *pass) {
    bool point = false, comma = false, day = false, month = false;
    for (const Draft *draft = pass->drafts; draft < pass->drafts + pass->count; draft++) {
        point |= draft->column.spelling.decimal == '.';
        comma |= draft->column.spelling.decimal == ',';
        day |= draft->column.spelling.date_order == 'd';
        month |= draft->column.spelling.date_order == 'm';
    }
    Spelling agreed = {0};
    if (point != comma)
        agreed.decimal = ".,"[comma];
    if (day != month)
        agreed.date_order = "dm"[month];
    return agreed;
}

/* A column with neither a name nor a cell is only a spare separator. */
static bool is_spare(const Draft *draft) {
    const LayoutColumn *layout = draft_layout(draft);
    return layout->heading.length == 0 && !layout->hint &&
           draft->column.missing == draft->setting->grid->rows && draft->setting->layout->column_count > 1;
}

static bool needs_text(const Pass *pass, Layout *layout) {
    bool any = false;
    for (size_t i = 0; i < pass->count; i++)
        if (pass->drafts[i].state == DRAFT_NEEDS_TEXT)
            any = layout->columns[i].keeps_text = true;
    return any;
}

static bool run_pass(Pass *pass, Reader *reader, Sha256 *hash, fl_error *error) {
    const Layout *layout = &reader->layout;
    Grid *grid = &pass->grid;
    if (!grid_read(grid, &reader->source, &reader->chunks, layout, hash, &pass->arena, &pass->notes, error))
        return false;
    if (!(pass->drafts = g_try_new(Draft, layout->column_count)))
        return fail_memory(error);
    pass->count = layout->column_count;
    for (size_t i = 0; i < pass->count; i++)
        pass->drafts[i] =
            (Draft){.setting = &reader->setting,
                    .position = i,
                    .column = {.name = layout->columns[i].name, .values = grid->cells + i * grid->stride}};
    if (!chunks_run(&reader->chunks, pass->count, draft_job, pass, error))
        return false;
    if (needs_text(pass, &reader->layout))
        return true;
    pass->settled = agreed_spelling(pass);
    for (size_t i = 0; i < pass->count; i++)
        pass->table_width += !is_spare(&pass->drafts[i]);
    return chunks_run(&reader->chunks, pass->count, finish_job, pass, error);
}

static bool fill_table(Table *table, Reader *reader, Pass *pass, fl_error *error) {
    if (pass->table_width == 0)
        return fail(error, "%s has no values: every cell is missing", reader->source.name);
    table->name = arena_printf(&table->arena, "%s", reader->source.name);
    table->rows = pass->grid.rows;
    table->lines = pass->grid.lines;
    table->separator = reader->layout.separator;
    if (table->separator == NO_SEPARATOR)
        table->separator = ',';
    table->has_header = reader->layout.has_header;
    table->columns = ARENA_NEW(&table->arena, Column, pass->table_width);
    arena_adopt(&table->arena, &pass->arena);
    notes_adopt(&reader->notes, &pass->notes);
    for (Draft *draft = pass->drafts; table->columns && draft < pass->drafts + pass->count; draft++) {
        notes_adopt(&reader->notes, &draft->notes);
        if (is_spare(draft))
            continue;
        draft->column.name = span_copy(span_of(draft->column.name), &table->arena);
        table->columns[table->column_count++] = draft->column;
        arena_adopt(&table->arena, &draft->arena);
    }
    return notes_publish(&reader->notes, table, error);
}

static bool read_into(Table *table, const char *path, const ReadOptions *options, const Crew *crew,
                      fl_error *error) {
    g_auto(Reader) reader = {0};
    g_auto(Pass) pass = {0};
    reader.setting =
        (Setting){.source = &reader.source, .layout = &reader.layout, .grid = &pass.grid, .options = options};
    if (!source_load(&reader.source, path, options, &reader.notes, error))
        return false;
    ReadOptions of_a_sheet = *options;
    of_a_sheet.separator = ',';
    if (reader.source.is_workbook)
        reader.setting.options = options = &of_a_sheet;
    if (!chunks_cut(&reader.chunks, &reader.source, crew, &reader.scratch, error) ||
        !layout_find(&reader.layout, &reader.source, options, &reader.scratch, &reader.notes, error) ||
        !list_missing_numbers(&reader, error))
        return false;
    do {
        pass_clear(&pass);
        if (!run_pass(&pass, &reader, options->hash && !table->sha256.hex[0] ? &table->sha256 : NULL, error))
            return false;
    } while (needs_text(&pass, &reader.layout));
    return fill_table(table, &reader, &pass, error);
}

Table *table_read(const char *path, const ReadOptions *options, const Crew *crew, fl_error *error) {
    g_autoptr(Table) table = g_new0(Table, 1);
    if (!read_into(table, path, options, crew, error))
        return NULL;
    table->by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (Column *column = table->columns; column < table->columns + table->column_count; column++)
        g_hash_table_insert(table->by_name, (void *)column->name, column);
    return g_steal_pointer(&table);
}
