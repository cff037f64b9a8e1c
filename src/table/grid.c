/* Every chunk is read at once, as if a row began at its first line. That is wrong only where a quoted cell
 * runs over a cut, which the chunk before finds out; the chunk is then read again from the true start. */
#include "table/grid.h"

#include "table/rows.h"

typedef struct {
    Grid *grid;
    const Source *source;
    const Layout *layout;
    Sha256 *hash;
    Batch *batches;
    size_t count;
    RowTally tallies[ROW_KINDS];
} Reading;

/* A row has a byte for each cell unless it is short, so this bounds the grid by the size of the text. */
static size_t slots_for(const Batch *batch, size_t lines, size_t columns) {
    enum { CELLS_A_BYTE = 8, FEW_ROWS = 16 };
    return MIN(lines, CELLS_A_BYTE * (size_t)MAX(batch->end - batch->start, 0) / columns + FEW_ROWS);
}

static bool plan_batches(Reading *reading, const Chunks *chunks, Arena *scratch) {
    const Layout *layout = reading->layout;
    const char *text_end = reading->source->text.text + reading->source->text.length;
    reading->batches = ARENA_ZEROED(scratch, Batch, chunks->count);
    for (const Chunk *chunk = chunks->items; !scratch->failed && chunk < chunks->items + chunks->count;
         chunk++) {
        if (chunk->end <= layout->body)
            continue;
        Batch *batch = &reading->batches[reading->count++];
        batch->start = MAX(chunk->start, layout->body);
        batch->end = MIN(chunk->end, text_end);
        batch->line = MAX(chunk->first_line, layout->body_line);
        batch->first_slot = reading->grid->stride;
        batch->slots = slots_for(batch, chunk->first_line + chunk->lines - batch->line, layout->column_count);
        batch->seen = ARENA_NEW(scratch, uint8_t, layout->column_count);
        reading->grid->stride += batch->slots;
    }
    /* Each column starts a cache line, and an odd number of lines apart keeps them in different cache sets.
     */
    reading->grid->stride = 8 * ((reading->grid->stride + 7) / 8 | 1);
    return !scratch->failed;
}

/* Job 0 is the hash, which is the longest. */
static bool read_job(void *context, size_t index, G_GNUC_UNUSED Worker *worker,
                     G_GNUC_UNUSED fl_error *error) {
    Reading *reading = context;
    if (index > 0)
        batch_read(&reading->batches[index - 1], reading->grid, reading->source, reading->layout);
    else if (reading->hash)
        *reading->hash = sha256_of(reading->source->file.data, reading->source->file.size);
    return true;
}

static void add_up(Reading *reading, const Batch *batch) {
    for (size_t kind = 0; kind < ROW_KINDS; kind++) {
        if (reading->tallies[kind].count == 0)
            reading->tallies[kind] = batch->tallies[kind];
        else
            reading->tallies[kind].count += batch->tallies[kind].count;
    }
    for (size_t column = 0; column < reading->layout->column_count; column++)
        reading->grid->seen[column] |= batch->seen[column];
}

static bool join_batches(void *context, G_GNUC_UNUSED size_t index, Worker *worker, fl_error *error) {
    Reading *reading = context;
    for (Batch *batch = reading->batches; batch < reading->batches + reading->count; batch++) {
        if (batch > reading->batches && batch[-1].stop > batch->start) {
            batch->start = batch[-1].stop;
            batch->line = batch[-1].stop_line;
            batch_read(batch, reading->grid, reading->source, reading->layout);
        }
        if (batch->failed)
            *error = batch->error;
        if (batch->failed || !worker_continue(worker, error))
            return false;
        add_up(reading, batch);
        reading->grid->rows += batch->rows;
    }
    return true;
}

static void close_gaps(const Reading *reading, void *items, size_t size) {
    size_t rows = 0;
    for (const Batch *batch = reading->batches; batch < reading->batches + reading->count; batch++) {
        if (rows != batch->first_slot)
            memmove((char *)items + rows * size, (char *)items + batch->first_slot * size,
                    batch->rows * size);
        rows += batch->rows;
    }
}

static bool close_gaps_job(void *context, size_t column, G_GNUC_UNUSED Worker *worker,
                           G_GNUC_UNUSED fl_error *error) {
    const Reading *reading = context;
    if (column == 0)
        close_gaps(reading, reading->grid->lines, sizeof(uint32_t));
    close_gaps(reading, reading->grid->cells + column * reading->grid->stride, sizeof(double));
    return true;
}

static Excerpt row_excerpt(const RowTally *tally) {
    return span_excerpt((Span){tally->start, strcspn(tally->start, "\r\n")});
}

/* A few rows with too many cells are slips. Many mean that the table is not laid out as it seemed. */
static bool check_rows(const Reading *reading, fl_error *error) {
    enum { ROWS_FOR_A_SLIP = 50 };
    const RowTally *overlong = &reading->tallies[ROW_LONG];
    const char *file = reading->source->name;
    if (overlong->count * ROWS_FOR_A_SLIP > reading->grid->rows)
        return fail(error,
                    "%s, line %zu has %zu cells, but the table has %s: '%s'; put quotes around any cell that "
                    "holds the separator, or give the right --separator",
                    file, overlong->line, overlong->cells,
                    counted(reading->layout->column_count, "column").text, row_excerpt(overlong).text);
    return reading->grid->rows > 0 ||
           fail(error, "%s has a header but no rows; if its first line is a row, pass --header no", file);
}

/* Total may be a level like any other. Only once, and in the last row, does it head a row of totals. */
static void drop_totals(Reading *reading) {
    RowTally *totals = &reading->tallies[ROW_TOTAL];
    Grid *grid = reading->grid;
    totals->count = totals->count == 1 && grid->rows > 2 && grid->lines[grid->rows - 1] == totals->line;
    grid->rows -= totals->count;
}

static void note_rows(const Reading *reading, Notes *notes) {
    static const struct {
        const char *code, *verb, *which;
    } wording[ROW_KINDS] = {
        [ROW_SHORT] = {"short-rows", "kept", "with too few cells, taking the last ones as missing"},
        [ROW_TOTAL] = {"total-row", "skipped", "of totals"},
        [ROW_EMPTY] = {"empty-rows", "skipped", "with nothing in any cell"},
        [ROW_HEADER] = {"repeated-header", "skipped", "repeating the header"},
        [ROW_CAPTION] = {"caption-rows", "skipped", "with only a title or remark"},
        [ROW_LONG] = {"long-rows", "skipped", "with too many cells"},
    };
    for (size_t kind = ROW_SHORT; kind < ROW_KINDS; kind++) {
        const RowTally *tally = &reading->tallies[kind];
        if (tally->count > 0)
            notes_add(notes, wording[kind].code, tally->count, "%s %s %s (%sline %zu%s%s)",
                      wording[kind].verb, counted(tally->count, "row").text, wording[kind].which,
                      tally->count > 1 ? "first on " : "", tally->line, kind == ROW_EMPTY ? "" : ": ",
                      kind == ROW_EMPTY ? "" : row_excerpt(tally).text);
    }
}

bool grid_read(Grid *grid, const Source *source, const Chunks *chunks, const Layout *layout, Sha256 *hash,
               Arena *arena, Notes *notes, fl_error *error) {
    g_auto(Arena) scratch = {0};
    *grid = (Grid){0};
    Reading reading = {.grid = grid, .source = source, .layout = layout, .hash = hash};
    if (!plan_batches(&reading, chunks, &scratch))
        return fail_memory(error);
    grid->cells = ARENA_NEW(arena, double, grid->stride * layout->column_count);
    grid->lines = ARENA_NEW(arena, uint32_t, grid->stride);
    grid->seen = ARENA_ZEROED(arena, uint8_t, layout->column_count);
    if (arena->failed)
        return fail_memory(error);
    if (!chunks_run(chunks, reading.count + 1, read_job, &reading, error) ||
        !chunks_run(chunks, 1, join_batches, &reading, error) || !check_rows(&reading, error) ||
        !chunks_run(chunks, layout->column_count, close_gaps_job, &reading, error))
        return false;
    drop_totals(&reading);
    note_rows(&reading, notes);
    return true;
}
