/* Measuring a suspect tie: the same model on shuffled folds, and on folds that respect the tie. */
#include <math.h>

#include "audit/suspects.h"
#include "base/text.h"
#include "family/spec.h"
#include "measure/compare.h"
#include "measure/tally.h"

enum { FEWEST_ROWS = 50, MOST_ROWS = 20000, FEWEST_SETS = 40, FOLDS = 5, SMALL_TABLE = 1000 };
static const double CLEARLY = 1.1, CHANCE = 0.05; /* the ratio of squared errors that counts as a leak */

/* Time-ordered folds also fit on fewer rows, so they are held against shuffled folds that are as small. */
typedef enum { STRICT, SHUFFLED, SHUFFLED_AND_SMALL, WAYS } Way;

typedef struct {
    Arena arena;
    Dataset data;
    Plan strict, shuffled;
    Lab lab;
    const Metric *metric;
    const char *model;
    double *losses[WAYS], *squares[WAYS]; /* a row each; 0 in rows that the strict folds never score */
} Comparison;

static void comparison_clear(Comparison *comparison) {
    lab_clear(&comparison->lab);
    arena_clear(&comparison->arena);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Comparison, comparison_clear)

static bool draw_fold(void *self, size_t index, Arena *arena, Resample *resample, fl_error *error) {
    const Comparison *comparison = self;
    size_t fold = index % FOLDS;
    const Plan *plan = index / FOLDS == STRICT ? &comparison->strict : &comparison->shuffled;
    if (!plan_resample(plan, fold, arena, resample, error))
        return false;
    resample->parts = 0;
    double share = (double)comparison->strict.cuts[fold].score.index[0] / (double)resample->fit.count;
    return index / FOLDS != SHUFFLED_AND_SMALL || share >= 1 ||
           resample_narrow(resample, plan, (Stretch){.to = share}, arena, error);
}

static bool record_losses(void *self, Trial *trial, fl_error *error) {
    const Comparison *comparison = self;
    const Dataset *data = &comparison->data;
    Rows rows = trial->resample.score;
    size_t way = trial->index / FOLDS;
    double *predictions = ARENA_NEW(trial->arena, double, dataset_outputs(data) * rows.count);
    double *losses = ARENA_NEW(trial->arena, double, rows.count),
           *squares = ARENA_NEW(trial->arena, double, rows.count);
    Outcomes outcomes = {rows_gather(rows, data->target, trial->arena), NULL, predictions, rows.count,
                         dataset_outputs(data)};
    if (trial->arena->failed)
        return fail_memory(error);
    if (!fitted_predict(&trial->fitted, data, rows, predictions, trial->worker, error) ||
        !row_losses(comparison->metric->loss, &outcomes, losses, error) ||
        !row_losses(LOSS_SQUARED, &outcomes, squares, error))
        return false;
    uint32_t first_scored = comparison->strict.ties.time ? comparison->strict.cuts[0].score.index[0] : 0;
    for (size_t at = 0; at < rows.count; at++) {
        double weight = rows.index[at] >= first_scored ? dataset_weight(data, rows.index[at]) : 0;
        comparison->losses[way][rows.index[at]] = weight * losses[at];
        comparison->squares[way][rows.index[at]] = weight * squares[at];
    }
    return true;
}

/* The open rows in the tie's order. A large table gives some whole sets, or an even sample of its time. */
static bool order_by_tie(const Audit *audit, const Tie *tie, Ordered *ordered, Arena *arena,
                         fl_error *error) {
    OrderRequest request = audit->order;
    double *target = ARENA_NEW(arena, double, request.table->rows);
    if (!target)
        return fail_memory(error);
    for (size_t row = 0; row < request.table->rows; row++)
        target[row] = NAN;
    for (const uint32_t *row = audit->open.index; row < audit->open.index + audit->open.count; row++)
        target[*row] = isnan(tie->column->values[*row]) ? NAN : request.target[*row];
    request.target = target;
    *(tie->kind == TIE_TIME ? &request.time : &request.group) = tie->column;
    if (!order_rows(ordered, &request, &audit->crew, arena, error))
        return false;
    size_t wanted =
        tie->kind == TIE_TIME ? SIZE_MAX : MAX((size_t)MOST_ROWS, FEWEST_SETS * tie->tied_rows / tie->sets);
    *ordered = ordered_take(
        ordered, rows_thinned(rows_range(0, MIN(wanted, ordered->rows.count), arena), MOST_ROWS, arena),
        arena);
    return !arena->failed || fail_memory(error);
}

static bool prepare(Comparison *comparison, const Audit *audit, const Tie *tie, fl_error *error) {
    Arena *arena = &comparison->arena;
    Schema schema = *audit->schema;
    schema.features = arena_copy(arena, schema.features, schema.feature_count, sizeof(Source));
    Ordered ordered;
    if (!order_by_tie(audit, tie, &ordered, arena, error))
        return false;
    if (tie->needs_other_signs)
        schema_remove(&schema, tie->column->name);
    SplitOptions options = {.folds = FOLDS, .repeats = 1, .seed = audit->seed};
    RowTies loose = {.stratum = ordered.ties.stratum, .strata = ordered.ties.strata};
    size_t rows = ordered.rows.count;
    for (Way way = STRICT; way < WAYS; way++) {
        comparison->losses[way] = ARENA_ZEROED(arena, double, rows);
        comparison->squares[way] = ARENA_ZEROED(arena, double, rows);
    }
    return schema_dataset(&schema, &(Segment){audit->order.table, ordered.rows, audit->order.target}, 1,
                          &audit->crew, arena, &comparison->data, error) &&
           plan_make(&comparison->strict, &options, rows, &ordered.ties, 0, NULL, arena, error) &&
           plan_make(&comparison->shuffled, &options, rows, &loose, 0, NULL, arena, error) &&
           lab_init(&comparison->lab, &comparison->data, &comparison->strict, comparison->metric, audit->crew,
                    error);
}

/* Boosting is the probe, as it can both learn a rule and memorise a row. */
static bool compare(Comparison *comparison, const Audit *audit, const Tie *tie, fl_error *error) {
    const Metric *metric = audit->metric;
    bool row_by_row = !metric->costs && metric->form != SCORE_EXPLAINED && metric->loss != LOSS_RANK;
    comparison->metric = row_by_row ? metric : metric_find(NULL, audit->order.classes > 0, error);
    if (!prepare(comparison, audit, tie, error))
        return false;
    comparison->model = comparison->data.rows < SMALL_TABLE ? "boost:rounds=100,leaf=3" : "boost:rounds=100";
    Spec spec;
    if (!spec_parse(&spec, comparison->model, &comparison->arena, error))
        return false;
    size_t ways = tie->kind == TIE_TIME ? WAYS : SHUFFLED_AND_SMALL;
    lab_queue(&comparison->lab, (Batch){model_strand(spec.models), ways * FOLDS, 0, comparison, draw_fold,
                                        record_losses, NULL});
    return lab_run(&comparison->lab, "looking for leaks", error);
}

static Estimate mean_by_blocks(const Comparison *comparison, const double *values, const double *subtracted,
                               size_t from_row) {
    const Blocks *blocks = &comparison->strict.blocks;
    double sums[MOST_BLOCKS] = {0};
    size_t first = blocks_find(blocks, (uint32_t)from_row);
    for (size_t block = first; block < blocks->count; block++)
        for (size_t row = blocks->starts[block]; row < blocks->starts[block + 1]; row++)
            sums[block] += values[row] - (subtracted ? subtracted[row] : 0);
    return block_estimate(sums + first, NULL, comparison->lab.block_weights + first, blocks->count - first);
}

typedef struct {
    Tie tie;
    double ratio; /* of the squared errors; 0 unless they clearly differ */
    double shuffled, strict;
    const Metric *metric;
    const char *model;
} Leak;

static Leak weigh_leak(const Comparison *comparison, const Tie *tie) {
    const Dataset *data = &comparison->data;
    const double *control = comparison->squares[tie->kind == TIE_TIME ? SHUFFLED_AND_SMALL : SHUFFLED];
    /* The earliest rows may lack whole classes or seasons. That passes with time, so the first folds do not
     * count. */
    size_t from = tie->kind == TIE_TIME ? comparison->strict.cuts[2].score.index[0] : 0;
    Estimate excess = mean_by_blocks(comparison, comparison->squares[STRICT], control, from);
    double ratio = 1 + excess.value / mean_by_blocks(comparison, control, NULL, from).value;
    /* Where nearly every row is right either way, a few hard rows can double the error. */
    double negligible = data->classes ? 0.002 : 1e-4 * target_variance(data, comparison->strict.pool);
    bool clear = ratio >= CLEARLY && excess.value > negligible && estimate_chance(excess) < CHANCE;
    return (Leak){*tie,
                  clear ? ratio : 0,
                  metric_score(comparison->metric,
                               mean_by_blocks(comparison, comparison->losses[SHUFFLED], NULL, 0).value, NAN),
                  metric_score(comparison->metric,
                               mean_by_blocks(comparison, comparison->losses[STRICT], NULL, 0).value, NAN),
                  comparison->metric,
                  comparison->model};
}

static char *describe_tie(const Tie *tie) {
    NumberText sets = count_text(tie->sets);
    if (tie->kind == TIE_TIME)
        return g_strdup_printf(
            "Rows that are close in '%s' are alike, and shuffling lets a model see the future",
            tie->column->name);
    if (tie->kind == TIE_SUBJECT)
        return g_strdup_printf(
            "'%s' looks like a subject, with %s of them, and shuffling puts each on both sides",
            tie->column->name, sets.text);
    return g_strdup_printf("%s rows are %s of each other, in %s sets, and shuffling puts them on both sides",
                           count_text(tie->tied_rows).text,
                           tie->kind == TIE_COPIES ? "copies" : "near copies", sets.text);
}

static void report(const Audit *audit, const Leak *leak) {
    static const char *const codes[] = {"leak-copies", "leak-near-copies", "leak-subject", "leak-time"};
    g_autofree char *cause = describe_tie(&leak->tie);
    const char *remedy = leak->tie.kind == TIE_TIME      ? "in time order"
                         : leak->tie.kind == TIE_SUBJECT ? "with each subject kept together"
                                                         : "with each set kept together";
    Finding *finding = findings_add_first(audit->findings, codes[leak->tie.kind],
                                          "%s. Boosting's %s is %s on shuffled folds, but %s %s. The folds "
                                          "and the seal are drawn that stricter way; --shuffle overrules it.",
                                          cause, leak->metric->label, rounded_text(leak->shuffled, 3).text,
                                          rounded_text(leak->strict, 3).text, remedy);
    Json *evidence = finding_evidence(finding);
    put_string(evidence, "column", leak->tie.kind >= TIE_SUBJECT ? leak->tie.column->name : NULL);
    put_string(evidence, "model", leak->model);
    put_string(evidence, "metric", leak->metric->name);
    put_number(evidence, "shuffled", leak->shuffled);
    put_number(evidence, "strict", leak->strict);
}

bool audit_ties(const Audit *audit, Tie *found, fl_error *error) {
    Suspects suspects = {0};
    Leak worst = {0};
    if (audit->open.count >= FEWEST_ROWS && audit->schema->feature_count > 0 &&
        !(suspect_columns(audit, &suspects, error) && suspect_copies(audit, &suspects, error)))
        return false;
    for (const Tie *tie = suspects.ties; tie < suspects.ties + suspects.count; tie++) {
        g_auto(Comparison) comparison = {0};
        /* Bad input here only means that the tie leaves too few sets or moments to make folds of. */
        bool compared = compare(&comparison, audit, tie, error);
        if (!compared && error->status != FL_BAD_INPUT)
            return false;
        /* A later suspect has to be clearly stricter: columns come first, and are easier to explain. */
        Leak leak = compared ? weigh_leak(&comparison, tie) : (Leak){0};
        if (leak.ratio > CLEARLY * worst.ratio)
            worst = leak;
    }
    *found = worst.tie;
    if (worst.metric)
        report(audit, &worst);
    return true;
}
