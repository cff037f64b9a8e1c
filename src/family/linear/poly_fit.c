#include "family/linear/poly_fit.h"

#include <math.h>

#include "base/random.h"
#include "base/sort.h"
#include "base/text.h"
#include "family/linear/logistic.h"
#include "family/linear/nested.h"

/* Too faint to move a fit that has a minimum by more than its fifth digit. It gives separable classes one. */
static const double FAINT_RIDGE = 1e-7;

/* One level of each category is the reference, which the intercept stands for. */
static bool is_reference(const Problem *problem, const DesignGroup *group, size_t position) {
    return position == 0 && problem->task->data->features[group->feature].levels;
}

static size_t indicator_terms(const Problem *problem) {
    const Design *design = &problem->basis.design;
    size_t count = design->width - design->numbers;
    for (size_t group = 0; group < design->group_count; group++)
        count -= is_reference(problem, &design->groups[group], 0);
    return count;
}

double poly_term_count(const Problem *problem, const Terms *terms, size_t degree) {
    return degree ? terms_up_to(terms, degree) + (double)indicator_terms(problem) : 1;
}

size_t poly_distinct_inputs(const Problem *problem, size_t enough) {
    const FitTask *task = problem->task;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < task->rows.count && g_hash_table_size(seen) < enough; i++) {
        uint64_t key = 0;
        for (size_t feature = 0; feature < task->data->feature_count; feature++)
            key = key_mix(key, sort_key(task->data->features[feature].values[task->rows.index[i]]));
        g_hash_table_add(seen, GSIZE_TO_POINTER(key));
    }
    return g_hash_table_size(seen);
}

/* A number that these rows show at one or two values has no higher terms, but that does not settle them. */
static double inputs_needed(const Problem *problem, const Terms *terms, size_t degree) {
    const Dataset *data = problem->task->data;
    double count = poly_term_count(problem, terms, degree);
    for (size_t feature = 0; feature < data->feature_count; feature++)
        if (!data->features[feature].levels)
            return fmax(count, (double)degree + 1);
    return count;
}

/* Explains the rungs that cannot be fitted, which are the last ones, and returns how many can. */
static size_t settle_rungs(const Problem *problem, const Terms *terms, Unsettled *unsettled) {
    const FitTask *task = problem->task;
    size_t settled = task->rung_count, rows = task->rows.count;
    size_t limit = MIN((size_t)MOST_TERMS, problem_widest(problem));
    double most = inputs_needed(problem, terms, terms->rung_degrees[settled - 1]);
    size_t distinct = poly_distinct_inputs(problem, (size_t)fmin(most, (double)limit));
    for (; settled > 0; settled--) {
        double count = inputs_needed(problem, terms, terms->rung_degrees[settled - 1]);
        if (count <= (double)distinct)
            break;
        if (terms_within(count, limit, &unsettled[settled - 1]))
            g_snprintf(unsettled[settled - 1].reason, sizeof unsettled->reason,
                       "%s row%s with %s distinct input%s cannot settle %s numbers", count_text(rows).text,
                       rows == 1 ? "" : "s", count_text(distinct).text, distinct == 1 ? "" : "s",
                       count_text((size_t)count).text);
    }
    return settled;
}

/* The order in which columns enter: degree 1, the indicators, the higher degrees, and last the references. */
static void order_columns(const Problem *problem, uint32_t *order) {
    const Basis *basis = &problem->basis;
    size_t next = 0, last = basis_width(basis);
    for (uint32_t column = 0; column <= basis->design.numbers; column++)
        order[next++] = column;
    for (size_t index = 0, column = basis->dense; index < basis->design.group_count; index++)
        for (size_t position = 0; position < basis->design.groups[index].count; position++)
            order[is_reference(problem, &basis->design.groups[index], position) ? --last : next++] =
                (uint32_t)column++;
    for (size_t column = basis->design.numbers + 1; column < basis->dense; column++)
        order[next++] = (uint32_t)column;
}

/* Where a column of the basis lies once only the first `dense` terms are kept. */
static size_t narrowed_column(const Problem *problem, size_t dense, size_t column) {
    return column < problem->basis.dense ? column : column - problem->basis.dense + dense;
}

/* Fits one degree on a view of the first terms, starting from the degree before. */
static bool fit_classes(const Problem *problem, const Nested *nested, LinearModel *model, size_t rung) {
    Batches batches = problem->batches;
    const Terms *terms = problem->basis.recipe;
    size_t degree = terms->rung_degrees[rung], dense = (size_t)terms_up_to(terms, degree);
    size_t prefix = (size_t)poly_term_count(problem, terms, degree), used = 0;
    while (used < nested->factor.columns && nested->kept[used] < prefix)
        used++;
    for (size_t index = 0; index < batches.count; index++)
        batches.items[index].block.dense.columns = dense;
    g_auto(Arena) arena = {0};
    Logistic logistic = logistic_new(problem, batches, &arena);
    size_t width = logistic.likelihood.width;
    double *units = ARENA_NEW(&arena, double, width),
           *values = ARENA_NEW(&arena, double, width * model->outputs);
    if (arena.failed)
        return fail_memory(problem->error);
    for (size_t column = 0; column < width; column++)
        units[column] = INFINITY;
    for (size_t i = 0; i < used; i++) {
        size_t column = nested->order[nested->kept[i]], narrow = narrowed_column(problem, dense, column);
        units[narrow] =
            column < problem->basis.dense ? 1 : 1 / basis_indicator(&problem->basis, column)->scale;
        for (size_t output = 0; rung > 0 && output < model->outputs; output++)
            logistic.point.values[output * width + narrow] =
                matrix_column(model_rung(model, rung - 1), output)[column];
    }
    logistic_penalise(&logistic, 0, FAINT_RIDGE, units);
    if (!logistic_solve(&logistic, values))
        return false;
    for (size_t output = 0; output < model->outputs; output++)
        for (size_t i = 0; i < used; i++) {
            size_t column = nested->order[nested->kept[i]];
            matrix_column(model_rung(model, rung), output)[column] =
                values[output * width + narrowed_column(problem, dense, column)];
        }
    return true;
}

static bool fit_rungs(Problem *problem, LinearModel *model, size_t settled) {
    const Terms *terms = problem->basis.recipe;
    bool classes = problem->task->data->classes;
    uint32_t *order = ARENA_NEW(&problem->scratch, uint32_t, problem_width(problem));
    if (!problem_continue(problem))
        return false;
    order_columns(problem, order);
    Nested nested;

    if (!nested_factorise(problem, order, (size_t)poly_term_count(problem, terms, terms->degree), &nested) ||
        (classes && !problem_batches(problem)))
        return false;
    for (size_t rung = 0; rung < settled; rung++)
        if (!classes)
            nested_solve(&nested, (size_t)poly_term_count(problem, terms, terms->rung_degrees[rung]),
                         model_rung(model, rung).values);
        else if (!fit_classes(problem, &nested, model, rung))
            return false;
    return true;
}

const void *poly_fit(const FitTask *task, Arena *arena, Unsettled *unsettled, fl_error *error) {
    g_auto(Problem) problem = {0};
    Terms *terms = ARENA_NEW(arena, Terms, 1);
    uint32_t *degrees = ARENA_NEW(arena, uint32_t, task->rung_count);
    if (arena->failed) {
        fail_memory(error);
        return NULL;
    }
    if (!problem_start(&problem, task, arena, error) || !terms_survey(&problem, terms, arena))
        return NULL;
    for (size_t rung = 0; rung < task->rung_count; rung++)
        degrees[rung] = (uint32_t)task->rungs[rung].value[0];
    terms->rung_degrees = degrees;
    size_t settled = settle_rungs(&problem, terms, unsettled);
    if (!terms_learn(&problem, terms, settled ? degrees[settled - 1] : 0, arena))
        return NULL;
    LinearModel *model = problem_model(&problem, arena);
    return model && fit_rungs(&problem, model, settled) ? model : NULL;
}
