/* From the stored predictions: that the rows were kept apart, and that the score follows from them. */
#include <math.h>

#include "base/text.h"
#include "measure/tally.h"
#include "verify/checks.h"

typedef struct {
    Table *table;
    uint32_t *rows;      /* of the stored dataset, a line of the file each */
    double *predictions; /* [output][line] */
    double *decided, *actual;
    const double *repeat, *fold;
} HeldOut;

static void held_out_clear(HeldOut *held) {
    g_clear_pointer(&held->table, table_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HeldOut, held_out_clear)

static bool split_is(const Verification *verification, const char *kind) {
    return strcmp(get_string(verification->result, "split/kind"), kind) == 0;
}

/* line, repeat, fold, [weight], actual, prediction, and a probability a class. Names are escaped, so go by
 * position. */
static bool read_held_out(HeldOut *held, Verification *verification, fl_error *error) {
    Stored *stored = &verification->stored;
    size_t classes = stored->data.classes, outputs = dataset_outputs(&stored->data),
           first = stored->schema.weight ? 4 : 3;
    g_autofree char *path = g_build_filename(stored->folder.path, "predictions.csv", NULL);
    ColumnHint hints[] = {{"actual", classes ? COLUMN_TEXT : COLUMN_NUMBER},
                          {"prediction", classes ? COLUMN_TEXT : COLUMN_NUMBER}};
    ReadOptions options = {
        .separator = ',', .header = HEADER_PRESENT, .spelling.decimal = '.', .hints = hints, .hint_count = 2};
    const Table *table = held->table = table_read(path, &options, &verification->crew, error);
    if (!table ||
        (table->column_count != first + 2 + classes && !fail(error, "predictions.csv has the wrong columns")))
        return false;
    held->predictions = ARENA_NEW(&stored->arena, double, outputs * table->rows);
    held->rows = ARENA_NEW(&stored->arena, uint32_t, table->rows);
    if (stored->arena.failed)
        return fail_memory(error);
    held->repeat = table->columns[1].values;
    held->fold = table->columns[2].values;
    held->actual = table->columns[first].values;
    held->decided = table->columns[first + 1].values;
    for (size_t output = 0; output < outputs; output++)
        memcpy(held->predictions + output * table->rows,
               table->columns[table->column_count - outputs + output].values, table->rows * sizeof(double));
    return true;
}

static GHashTable *rows_by_line(const uint32_t *lines, size_t first, size_t end) {
    GHashTable *rows = g_hash_table_new(NULL, NULL);
    for (size_t row = first; row < end; row++)
        g_hash_table_insert(rows, GUINT_TO_POINTER(lines[row]), GSIZE_TO_POINTER(row + 1));
    return rows;
}

static bool rebuild_plan(Verification *verification, HeldOut *held) {
    Stored *stored = &verification->stored;
    Plan *plan = &verification->plan;
    size_t open = stored->data.rows - stored->test.score.count, lines = held->table->rows, strangers = 0;
    g_autoptr(GHashTable) rows =
        rows_by_line(stored->open_lines, split_is(verification, "file") ? plan->pool.count : 0, open);
    plan->cuts = ARENA_NEW(&stored->arena, Cut, lines);
    for (size_t at = 0; plan->cuts && at < lines; at++) {
        double line = held->table->columns[0].values[at];
        size_t row = line >= 0 && line <= UINT32_MAX
                         ? GPOINTER_TO_SIZE(g_hash_table_lookup(rows, GUINT_TO_POINTER((guint)line)))
                         : 0;
        bool starts_cut =
            at == 0 || held->repeat[at] != held->repeat[at - 1] || held->fold[at] != held->fold[at - 1];
        held->rows[at] = (uint32_t)row - 1;
        strangers += row == 0 || (!starts_cut && held->rows[at] <= held->rows[at - 1]);
        if (starts_cut)
            plan->cuts[plan->cut_count++] = (Cut){{held->rows + at, 0}, at};
        plan->cuts[plan->cut_count - 1].score.count++;
    }
    plan->scored = lines;
    return check(verification, plan->cuts && strangers == 0,
                 "%zu held-out predictions are of rows that are sealed, unknown or repeated in a fold",
                 strangers);
}

/* No row, group or moment is on both sides, and under a time order all of `earlier` is before the gap. */
static bool kept_apart(const Verification *verification, Rows earlier, Rows later, bool tied, bool *marks) {
    const RowTies *ties = &verification->stored.ties;
    const uint32_t *unit = tied ? ties->unit : NULL;
    const double *time = tied ? ties->time : NULL;
    double last = -INFINITY;
    bool apart = true;
    for (size_t at = 0; at < earlier.count; at++) {
        marks[unit ? unit[earlier.index[at]] : earlier.index[at]] = true;
        last = time ? fmax(last, time[earlier.index[at]]) : last;
    }
    for (size_t at = 0; at < later.count; at++)
        apart = apart && !marks[unit ? unit[later.index[at]] : later.index[at]] &&
                (!time || time[later.index[at]] - last > verification->plan.options.gap);
    memset(marks, 0, verification->stored.unit_limit);
    return apart;
}

static void check_seal(Verification *verification, bool *marks) {
    const Stored *stored = &verification->stored;
    Rows pool = verification->plan.pool, sealed = stored->test.score;
    if (sealed.count == 0 || get_json(stored->folder.manifest, "inputs/test"))
        return;
    g_autoptr(GHashTable) open = rows_by_line(stored->open_lines, 0, pool.count);
    size_t shared = 0;
    for (size_t at = 0; at < sealed.count; at++)
        shared += (size_t)g_hash_table_contains(open, GUINT_TO_POINTER(stored->sealed_lines[at]));
    check(verification, shared == 0, "%zu lines of the table are both sealed and open", shared);
    if (stored->ties.unit)
        check(verification, kept_apart(verification, pool, sealed, true, marks),
              "the seal cuts through a group or a moment, or is not after the gap");
}

static bool check_cuts(Verification *verification, bool *marks, fl_error *error) {
    const Plan *plan = &verification->plan;
    const Stored *stored = &verification->stored;
    Json *split = get_json(verification->result, "split");
    bool from_file = split_is(verification, "file");
    check(verification, plan->cut_count == get_count(split, "folds") * get_count(split, "repeats"),
          "there are predictions for %zu cuts, not as many as the result says", plan->cut_count);
    if (split_is(verification, "folds") && !stored->ties.time)
        check(verification, plan->scored == plan->pool.count * get_count(split, "repeats"),
              "not every row is held out once in each repeat");
    if (from_file || split_is(verification, "cut"))
        check(verification,
              kept_apart(verification, stored->test.fit, plan->cuts[0].score, !from_file, marks),
              "the final model was fitted on validation rows");
    for (size_t cut = 0; stored->ties.unit && !from_file && cut < plan->cut_count; cut++) {
        g_auto(Arena) arena = {0};
        Resample resample;
        if (!plan_resample(plan, cut, &arena, &resample, error))
            return false;
        check(verification, kept_apart(verification, resample.fit, resample.score, true, marks),
              "cut %zu splits a group or a moment", cut + 1);
    }
    return true;
}

/* The stored decisions already carry each fit's own threshold or shift. */
static double stored_cost(const Stored *stored, const HeldOut *held, size_t at) {
    const Column *column = &held->table->columns[stored->schema.weight ? 5 : 4];
    double decided = held->decided[at];
    if (column->levels) {
        const char *name = isnan(decided) ? "" : column->levels[(size_t)decided];
        size_t level = source_level(&stored->schema.target, name);
        decided = (double)(level < stored->data.classes || *name != '\''
                               ? level
                               : source_level(&stored->schema.target, name + 1));
    }
    return !column->levels || decided < (double)stored->data.classes
               ? cost_of(stored->metric->costs, stored->data.target[held->rows[at]], decided)
               : NAN;
}

static bool check_score(Verification *verification, const HeldOut *held, fl_error *error) {
    const Stored *stored = &verification->stored;
    const Plan *plan = &verification->plan;
    const Dataset *data = &stored->data;
    double sum = 0, weight = 0, miscopied = 0;
    for (const Cut *cut = plan->cuts; cut < plan->cuts + plan->cut_count; cut++) {
        g_auto(Arena) arena = {0};

        Loss loss = stored->metric->loss == LOSS_COST ? LOSS_SQUARED : stored->metric->loss;
        const double *losses = cut_losses(data, plan, (size_t)(cut - plan->cuts), held->predictions, loss,
                                          (Decider){0}, &arena, error);
        if (!losses)
            return false;
        for (size_t at = 0; at < cut->score.count; at++) {
            uint32_t row = cut->score.index[at];
            sum += dataset_weight(data, row) * (stored->metric->loss == LOSS_COST
                                                    ? stored_cost(stored, held, cut->offset + at)
                                                    : losses[at]);
            weight += dataset_weight(data, row);
            miscopied += !data->classes && held->actual[cut->offset + at] != data->target[row];
        }
    }
    double score = metric_score(stored->metric, fmax(sum, 0) / weight, scored_variance(data, plan)),
           said = get_number(verification->result, "pick/validation");
    if (!data->classes)
        check(verification, miscopied == 0,
              "%.0f targets in predictions.csv are not those of the stored rows", miscopied);
    /* Under costs each fit has its own shift or threshold, which the file does not give apart. */
    if (stored->metric->costs && stored->metric->loss != LOSS_COST &&
        (!data->classes || stored->metric->loss == LOSS_WRONG_CLASS))
        return true;
    /* A rung that was fitted again for its predictions agrees with its ladder only to the solver's tolerance.
     */
    check(verification,
          fabs(score - said) <=
              1e-4 * fabs(said) + 1e-9 * fabs(get_number(verification->result, "constant/validation")),
          "the pick's validation score is %s, and its predictions give %s", exact_text(said).text,
          exact_text(score).text);
    return true;
}

bool verify_predictions(Verification *verification, fl_error *error) {
    Stored *stored = &verification->stored;
    bool from_file = split_is(verification, "file");
    verification->plan = (Plan){
        .options = {.kind = from_file ? SPLIT_FILE : SPLIT_FOLDS, .gap = stored->gap},
        .ties = stored->ties,
        .pool = from_file ? stored->test.fit
                          : rows_range(0, stored->data.rows - stored->test.score.count, &stored->arena)};
    bool *marks = ARENA_ZEROED(&stored->arena, bool, stored->unit_limit);
    if (stored->arena.failed)
        return fail_memory(error);
    checks_begin(verification, "split", "fitting, validation and test rows are apart");
    check_seal(verification, marks);
    if (!get_json(verification->result, "pick/validation"))
        return true;
    g_auto(HeldOut) held = {0};
    if (!read_held_out(&held, verification, error))
        return error->status == FL_BAD_INPUT && !check(verification, false, "%s", error->message);
    if (!rebuild_plan(verification, &held))
        return true;
    if (!check_cuts(verification, marks, error))
        return false;
    checks_begin(verification, "scores", "the pick's score follows from its stored predictions");
    return check_score(verification, &held, error);
}
