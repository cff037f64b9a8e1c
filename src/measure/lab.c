#include "measure/lab.h"

#include <math.h>

#include "measure/tune.h"

bool lab_init(Lab *lab, const Dataset *data, const Plan *plan, const Metric *metric, Crew crew,
              fl_error *error) {
    *lab = (Lab){.data = data,
                 .plan = plan,
                 .metric = metric,
                 .crew = crew,
                 .queue = g_array_new(FALSE, FALSE, sizeof(Batch))};
    lab->block_weights = ARENA_ZEROED(&lab->arena, double, plan->blocks.count);
    if (!lab->block_weights)
        return fail_memory(error);
    for (const Cut *cut = plan->cuts; cut < plan->cuts + plan->cut_count; cut++)
        for (size_t at = 0, block = 0; at < cut->score.count; at++) {
            uint32_t row = cut->score.index[at];
            if (row >= plan->blocks.starts[block + 1])
                block = blocks_find(&plan->blocks, row);
            lab->block_weights[block] += dataset_weight(data, row);
        }
    for (size_t block = 0; block < plan->blocks.count; block++) {
        lab->scored_weight += lab->block_weights[block];
        lab->scored_blocks += lab->block_weights[block] > 0;
    }
    return true;
}

void lab_clear(Lab *lab) {
    g_clear_pointer(&lab->queue, g_array_unref);
    arena_clear(&lab->arena);
}

/* Scoring all fitting rows of all folds would cost four times the validation. This many in all is as exact as
 * the validation error that it is compared with, and covers every row of a small table. */
size_t lab_train_sample(const Lab *lab) {
    enum { IN_ALL = 100000, FEWEST = 2000 };
    return MAX(MAX((size_t)IN_ALL, lab->plan->pool.count) / lab->plan->cut_count, (size_t)FEWEST);
}

double lab_independent_rows(const Lab *lab) {
    const Plan *plan = lab->plan;
    if (plan->ties.unit)
        return (double)lab->scored_blocks;
    return (double)MIN(plan->scored, plan->blocks.starts[plan->blocks.count] - plan->blocks.starts[0]);
}

FitSize lab_fit_size(const Lab *lab, double share) {
    const Plan *plan = lab->plan;
    size_t fit_rows = (size_t)ceil(share * (double)plan->fit_rows);
    return (FitSize){lab->data, plan->pool, fit_rows,
                     plan->scored / plan->cut_count + MIN(fit_rows, lab_train_sample(lab))};
}

double lab_cost(const Lab *lab, const Strand *strand, double share) {
    FitSize size = lab_fit_size(lab, share);
    double with_tuning = lab->metric->costs && lab->data->classes <= 2 ? 1.75 : 1;
    return with_tuning * strand->family->cost(&size, strand->rungs, strand->count);
}

bool lab_resample(const Lab *lab, size_t cut, double share, Arena *arena, Resample *resample,
                  fl_error *error) {
    return plan_resample(lab->plan, cut, arena, resample, error) &&
           (share >= 1 || resample_narrow(resample, lab->plan, (Stretch){.to = share}, arena, error));
}

FitTask resample_task(const Dataset *data, const Plan *plan, const Resample *resample, Arena *arena) {
    return (FitTask){.data = data,
                     .rows = resample->fit,
                     .weights = rows_gather(resample->fit, data->weights, arena),
                     .key = resample->key,
                     .parts = resample->parts,
                     .ties = plan->ties,
                     .gap = plan->options.gap};
}

bool lab_fit(const Lab *lab, const Strand *strand, const Resample *resample, Worker *worker, Arena *arena,
             Fitted *fitted, fl_error *error) {
    g_auto(Arena) rows = {0};
    FitTask task = resample_task(lab->data, lab->plan, resample, &rows);
    task.shared = lab->shared[family_position(strand->family)];
    task.worker = worker;
    return rows.failed ? fail_memory(error) : fitted_make(fitted, strand, task, arena, error);
}

void lab_queue(Lab *lab, Batch batch) {
    g_array_append_val(lab->queue, batch);
}

typedef struct {
    const Batch *batch;
    size_t index;
    Arena kept;
} Order;

typedef struct {
    const Lab *lab;
    Order *orders;
} Run;

static bool run_trial(void *context, size_t position, Worker *worker, fl_error *error) {
    const Lab *lab = ((Run *)context)->lab;
    Order *order = &((Run *)context)->orders[position];
    const Batch *batch = order->batch;
    g_auto(Arena) rows = {0};
    g_auto(Arena) fit = {0};
    Trial trial = {.index = order->index, .arena = &fit, .kept = &order->kept, .worker = worker};
    if (!batch->draw(batch->self, order->index, &rows, &trial.resample, error))
        return false;
    return lab_fit(lab, &batch->strand, &trial.resample, worker, &fit, &trial.fitted, error) &&
           tune_decisions(lab, &batch->strand, &trial, error) && batch->visit(batch->self, &trial, error);
}

static bool prepare_shared(Lab *lab, const Family *family, fl_error *error) {
    size_t position = family_position(family);
    if (!family->share || lab->has_shared[position])
        return true;
    lab->has_shared[position] = true;
    return family->share(lab->data, lab->plan->parts, lab->plan->part_count, &lab->crew, &lab->arena,
                         &lab->shared[position], error);
}

static int longest_first(const void *left, const void *right) {
    double a = ((const Batch *)left)->cost, b = ((const Batch *)right)->cost;
    return (a < b) - (a > b);
}

bool lab_run(Lab *lab, const char *stage, fl_error *error) {
    g_autoptr(GArray) queue = lab->queue;
    lab->queue = g_array_new(FALSE, FALSE, sizeof(Batch));
    lab->crew.stage = stage;
    if (lab->arena.failed)
        return fail_memory(error);
    g_array_sort(queue, longest_first);
    const Batch *batches = (const Batch *)(void *)queue->data;
    size_t count = 0;
    for (size_t i = 0; i < queue->len; i++) {
        count += batches[i].count;
        if (!prepare_shared(lab, batches[i].strand.family, error))
            return false;
    }
    g_auto(Arena) scratch = {0};
    Run run = {lab, ARENA_ZEROED(&scratch, Order, count)};
    if (!run.orders)
        return fail_memory(error);
    for (size_t i = 0, position = 0; i < queue->len; i++)
        for (size_t index = 0; index < batches[i].count; index++)
            run.orders[position++] = (Order){.batch = &batches[i], .index = index};
    bool done = parallel_for(&lab->crew, count, run_trial, &run, error);
    for (size_t position = 0; position < count; position++)
        arena_adopt(run.orders[position].batch->merge ? &scratch : &lab->arena, &run.orders[position].kept);
    for (size_t i = 0; done && i < queue->len; i++)
        done = !batches[i].merge || batches[i].merge(batches[i].self, error);
    return done;
}
