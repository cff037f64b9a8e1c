#include "measure/trace.h"

#include <math.h>

#include "family/network/curvature.h"
#include "family/registry.h"

/* A loss on this many rows is within about 1% of that on all. */
enum { MOST_MEASURED_ROWS = 20000, LINEAR_STEPS = 64, NETWORK_STEPS = 12, NETWORK_ROWS = 2048 };

static const double OVERFLOWING_LOSS = 1e60;

typedef struct {
    Trainer trainer;
    Examples seen, unseen;
    Arena scratch;
} Tracing;

static void tracing_clear(Tracing *tracing) {
    arena_clear(&tracing->scratch);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tracing, tracing_clear)

bool family_learns_in_steps(const Family *family) {
    return family == &mlp_family || family == &sgd_family;
}

static bool take_sample(Examples *examples, Tracing *tracing, const Dataset *data, Rows rows) {
    Arena *arena = &tracing->scratch;
    rows = rows_thinned(rows, MOST_MEASURED_ROWS, arena);
    const double *weights = rows_gather(rows, data->weights, arena);
    return !arena->failed && examples_make(examples, &tracing->trainer.coding, data, rows, weights, arena);
}

static void name_weights(Trace *trace, const Trainer *trainer, const Dataset *data, Arena *arena) {
    const Design *design = &trainer->coding.design;
    bool is_linear = trainer->network.depth == 0 && dataset_outputs(data) == 1;
    trace->weight_count = trainer->optimiser.count <= MOST_TRACED_WEIGHTS ? trainer->optimiser.count : 0;
    for (size_t at = 0; at < trace->weight_count; at++)
        trace->weight_names[at] = !is_linear           ? arena_printf(arena, "w%zu", at + 1)
                                  : at < design->width ? design_column_name(design, at, data, arena)
                                                       : "(intercept)";
}

static bool open_trace(Trace *trace, Tracing *tracing, const TraceRequest *request, Arena *arena) {
    const Trainer *trainer = &tracing->trainer;
    const Dataset *data = request->task.data;
    size_t points = trainer->recipe.epochs + 1;
    name_weights(trace, trainer, data, arena);
    trace->loss = ARENA_NEW(arena, double, points);
    trace->validation = request->scored.count ? ARENA_NEW(arena, double, points) : NULL;
    trace->update_sizes = ARENA_NEW(arena, double, points);
    trace->reversals = ARENA_NEW(arena, double, points);
    trace->weights = ARENA_NEW(arena, double, trace->weight_count *points);
    trace->unit = trainer->coding.unit;
    trace->constant_loss = trainer->constant_loss;
    trace->rate = trainer->recipe.rate;
    return !arena->failed && take_sample(&tracing->seen, tracing, data, trainer->learning_rows) &&
           take_sample(&tracing->unseen, tracing, data, request->scored);
}

static void add_point(Trace *trace, const Tracing *tracing) {
    const Trainer *trainer = &tracing->trainer;
    size_t point = trace->count;
    trace->loss[point] = network_loss(trainer->pass, trainer->parameters, &tracing->seen);
    trace->overflowed = point > 0 && (trainer->overflowed || trace->loss[point] > OVERFLOWING_LOSS);
    if (trace->overflowed)
        return;
    if (trace->validation)
        trace->validation[point] = network_loss(trainer->pass, trainer->parameters, &tracing->unseen);
    trace->update_sizes[point] = trainer->update_size;
    trace->reversals[point] = trainer->reversal;
    for (size_t at = 0; at < trace->weight_count; at++)
        trace->weights[point * trace->weight_count + at] =
            network_parameter(&trainer->network, trainer->parameters, at);
    trace->count = point + 1;
}

/* Whether a short run at this rate ends sound, and no worse than it began. */
static bool survives(const TraceRequest *request, Recipe recipe, double rate, bool *sound, fl_error *error) {
    enum { UPDATES = 48, BATCHES = 8 };
    g_auto(Arena) arena = {0};
    FitTask task = request->task;
    recipe.batch = MIN(recipe.batch, (size_t)MOST_PASS_ROWS);
    task.rows = rows_thinned(task.rows, BATCHES * recipe.batch, &arena);
    task.weights = rows_gather(task.rows, task.data->weights, &arena);
    if (arena.failed)
        return fail_memory(error);
    recipe.rate = rate;
    recipe.anneal = false;
    recipe.patience = 0;
    Trainer trainer;
    if (!trainer_start(&trainer, &recipe, &task, &arena, &arena, error))
        return false;
    while (trainer.optimiser.updates < UPDATES && !trainer.overflowed)
        if (!trainer_run_epoch(&trainer, error))
            return false;
    *sound = !trainer_instability(&trainer) &&
             trainer.peak_loss <= 2 * fmax(trainer.first_loss, trainer.constant_loss);
    return true;
}

/* Adam's steps do not grow with the gradient, so no curvature sets its limit. It is found by bisection. */
static bool search_limit(Trace *trace, const TraceRequest *request, const Recipe *recipe, fl_error *error) {
    double sound_rate = trace->automatic_rate / 16, unsound_rate = trace->automatic_rate * 4096;
    while (unsound_rate > 1.5 * sound_rate) {
        double middle = sqrt(sound_rate * unsound_rate);
        bool sound = false;
        if (!survives(request, *recipe, middle, &sound, error))
            return false;
        *(sound ? &sound_rate : &unsound_rate) = middle;
    }
    trace->rate_limit = sound_rate;
    return true;
}

static bool tighten_limit(Trace *trace, const Trainer *trainer, fl_error *error) {
    bool is_linear = trainer->network.depth == 0;
    double curvature = NAN;
    if (!curvature_measure(trainer, is_linear ? SIZE_MAX : NETWORK_ROWS,
                           is_linear ? LINEAR_STEPS : NETWORK_STEPS, &curvature))
        return fail_memory(error);
    if (curvature > 0)
        trace->rate_limit = fmin(trace->rate_limit, rate_limit(trainer->recipe.optimiser, curvature));
    return true;
}

static bool find_rates(Trace *trace, const TraceRequest *request, const Trainer *trainer, fl_error *error) {
    const Recipe *recipe = &trainer->recipe;
    trace->rate_limit = NAN;
    trace->limit_is_exact = recipe->optimiser != OPTIMISER_ADAM && trainer->network.depth == 0 &&
                            !trainer->network.for_classes && recipe->batch >= trainer->learning.count &&
                            recipe->noise == 0 && !recipe_warps(recipe);
    if (!rate_automatic(trainer, &trace->automatic_rate))
        return fail_memory(error);
    return recipe->optimiser == OPTIMISER_ADAM ? search_limit(trace, request, recipe, error)
                                               : tighten_limit(trace, trainer, error);
}

bool trace_run(Trace *trace, const TraceRequest *request, Arena *arena, fl_error *error) {
    g_auto(Tracing) tracing = {0};
    Trainer *trainer = &tracing.trainer;
    Recipe recipe = recipe_read(request->model, request->task.data, request->task.rows.count);
    if (!trainer_start(trainer, &recipe, &request->task, &tracing.scratch, &tracing.scratch, error) ||
        !(open_trace(trace, &tracing, request, arena) || fail_memory(error)))
        return false;
    add_point(trace, &tracing);
    if (request->find_rates && !find_rates(trace, request, trainer, error))
        return false;
    while (!trainer_done(trainer) && !trace->overflowed) {
        if (!trainer_run_epoch(trainer, error))
            return false;
        add_point(trace, &tracing);
    }
    trace->kept_epoch = trainer->stopper.best_epoch;
    /* A network's loss usually curves more sharply once it has learnt. */
    bool look_again = request->find_rates && trainer->network.depth > 0 &&
                      recipe.optimiser != OPTIMISER_ADAM && !trace->overflowed &&
                      !trainer_instability(trainer);
    return !look_again || tighten_limit(trace, trainer, error);
}
