#include "family/network/trainer.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "family/network/curvature.h"
#include "family/network/layers.h"

/* Four arrays of this many floats, and the optimiser's two, take about a gigabyte. */
enum { MOST_PARAMETERS = 40000000 };
enum { GLANCED_ROWS = 2048 };

static void fill(float *values, size_t count, double centre, double reach, Random *random) {
    for (size_t at = 0; at < count; at++)
        values[at] = (float)(reach > 0 ? centre + reach * (2 * random_uniform(random) - 1) : centre);
}

/* Small weights make a network that starts smooth and near the constant. But plain updates shrink with the
 * signal, so for them the inner layers keep its size (He and others). Random biases spread the kinks over the
 * inputs' range. */
static void initialise(Trainer *trainer) {
    const Network *network = &trainer->network;
    const Recipe *recipe = &trainer->recipe;
    double inner_gain = recipe->optimiser == OPTIMISER_ADAM ? 1 : sqrt(6);
    bool at_random = isinf(recipe->init) && network->depth > 0;
    for (size_t index = 0; index <= network->depth; index++) {
        const Layer *layer = &network->layers[index];
        bool hidden = index < network->depth;
        double reach = at_random ? 1 / sqrt(fmax((double)layer->inputs, 1)) : 0;
        fill(trainer->parameters + layer->weights, layer->inputs * layer->outputs,
             isinf(recipe->init) ? 0 : recipe->init, hidden && index > 0 ? inner_gain * reach : reach,
             &trainer->random);
        fill(trainer->parameters + layer->biases, layer->outputs, 0, hidden ? reach : 0, &trainer->random);
        fill(trainer->parameters + layer->gains, layer->biases - layer->gains, 1, 0, NULL);
        if (hidden && network->norm == NORM_BATCH)
            fill(trainer->parameters + layer->variances, layer->outputs, 1, 0, NULL);
    }
}

/* At most GLANCED_ROWS of the learning rows, which are in no order but that of their groups or times. */
static Examples glance(const Trainer *trainer) {
    Examples some = trainer->learning;
    some.count = MIN(some.count, (size_t)GLANCED_ROWS);
    return some;
}

/* The variance, or the entropy of the classes. */
static double constant_loss(const Examples *examples, size_t classes, Arena *scratch) {
    double *shares = ARENA_ZEROED(scratch, double, classes), sum = 0, squares = 0, entropy = 0;
    for (size_t row = 0; shares && row < examples->count; row++) {
        double share = examples->weights[row] / (double)examples->count, target = examples->targets[row];
        sum += share * target;
        squares += share * target * target;
        if (classes)
            shares[(size_t)target] += share;
    }
    for (size_t class = 0; shares && class < classes; class ++)
        entropy -= shares[class] > 0 ? shares[class] * log(shares[class]) : 0;
    return classes ? entropy : squares - sum * sum;
}

static bool take_examples(Examples *examples, const Trainer *trainer, const FitTask *task, Rows rows,
                          Arena *arena) {
    double *weights = task->weights ? ARENA_NEW(arena, double, rows.count) : NULL;
    for (size_t at = 0, position = 0; weights && at < rows.count; at++) {
        while (task->rows.index[position] != rows.index[at])
            position++;
        weights[at] = task->weights[position];
    }
    return examples_make(examples, &trainer->coding, task->data, rows, weights, arena);
}

static bool allocate(Trainer *trainer, Arena *arena) {
    const Network *network = &trainer->network;
    /* The last layer's biases are the last of what is trained. */
    size_t trained =
        network->trained_count - (trainer->recipe.intercept ? 0 : network->layers[network->depth].outputs);
    trainer->optimiser =
        (Optimiser){trainer->recipe.optimiser, trained, 0, ARENA_ZEROED(arena, float, trained),
                    ARENA_ZEROED(arena, float, trained)};
    trainer->parameters = ARENA_ZEROED(arena, float, network->size);
    trainer->best = ARENA_NEW(arena, float, network->size);
    trainer->gradient = ARENA_NEW(arena, float, network->trained_count);
    trainer->before = ARENA_NEW(arena, float, trained);
    trainer->journey = ARENA_ZEROED(arena, float, trained);
    trainer->order = (uint32_t *)rows_range(0, trainer->learning.count, arena).index;
    trainer->pass = pass_new(network, arena);
    return !arena->failed;
}

bool trainer_start(Trainer *trainer, const Recipe *recipe, const FitTask *task, Arena *lasting,
                   Arena *scratch, fl_error *error) {
    *trainer = (Trainer){.recipe = *recipe,
                         .random = random_stream(task->key, 0),
                         .worker = task->worker,
                         .update_size = NAN,
                         .reversal = NAN};
    Rows learning = task->rows, stopping = {0};
    if (!coding_learn(&trainer->coding, recipe, task, lasting, error) ||
        (recipe->patience > 0 && !stopping_split(task, &learning, &stopping, scratch, error)))
        return false;
    trainer->learning_rows = learning;
    trainer->network = network_plan(&recipe->hidden, recipe->norm, trainer->coding.design.width, task->data);
    if (trainer->network.size > MOST_PARAMETERS)
        return fail(error, "that network has %s weights, and the limit is %s; use narrower layers",
                    count_text(trainer->network.size).text, count_text(MOST_PARAMETERS).text);
    if (!take_examples(&trainer->learning, trainer, task, learning, scratch) ||
        !take_examples(&trainer->stopping, trainer, task, stopping, scratch) || !allocate(trainer, scratch) ||
        (recipe_warps(recipe) && task->data->image.width > 0 &&
         !warper_make(&trainer->warper, task->data->image, &trainer->learning, scratch)))
        return fail_memory(error);
    trainer->stopper.patience = stopping.count > 0 ? recipe->patience : 0;
    initialise(trainer);
    Examples some = glance(trainer);
    trainer->first_loss = network_loss(trainer->pass, trainer->parameters, &some);
    trainer->constant_loss = constant_loss(&some, task->data->classes, scratch);
    return (isfinite(recipe->rate) || rate_automatic(trainer, &trainer->recipe.rate)) && !scratch->failed
               ? true
               : fail_memory(error);
}

/* Where the `piece`th of `pieces` even pieces of `count` starts. */
static size_t piece_start(size_t count, size_t piece, size_t pieces) {
    return count * piece / pieces;
}

static size_t pieces_of(size_t count, size_t most) {
    return (count + most - 1) / most;
}

static double add_piece_gradient(Trainer *trainer, size_t first, size_t rows, float factor) {
    const Recipe *recipe = &trainer->recipe;
    Pass *pass = trainer->pass;
    pass_load(pass, &trainer->learning, trainer->order, first, rows);
    if (trainer->warper.canvas)
        warp_batch(&trainer->warper, recipe, &trainer->random, pass->panels[0]);
    if (recipe->noise > 0)
        layer_add_noise(pass->panels[0], trainer->coding.design.numbers, recipe->noise,
                        random_bits(&trainer->random));
    Training training = {recipe->dropout, random_bits(&trainer->random), trainer->parameters,
                         fmaxf(0.1F, 1 / (float)(trainer->optimiser.updates + 1))};
    pass_forward(pass, trainer->parameters, &training);
    pass_backward(pass, trainer->parameters, recipe->dropout, factor, trainer->gradient);
    return pass_loss(pass);
}

/* A linear model's update goes to its remainders, and is carried from there. */
static void update(Trainer *trainer, float rate) {
    const Network *network = &trainer->network;
    float *parameters = trainer->parameters,
          *moved = parameters + (network->depth ? 0 : network->trained_count);
    optimiser_update(&trainer->optimiser, rate, trainer->gradient, moved);
    for (size_t at = 0; network->depth == 0 && at < trainer->optimiser.count; at++) {
        double whole = network_parameter(network, parameters, at);
        parameters[at] = (float)whole;
        moved[at] = (float)(whole - parameters[at]);
    }
}

/* Adds the batch's summed loss to `loss`. */
static bool learn_batch(Trainer *trainer, size_t first, size_t rows, double rate, double *loss,
                        fl_error *error) {
    const Recipe *recipe = &trainer->recipe;
    memset(trainer->gradient, 0, trainer->network.trained_count * sizeof(float));
    for (size_t piece = 0, pieces = pieces_of(rows, MOST_PASS_ROWS); piece < pieces; piece++) {
        size_t from = piece_start(rows, piece, pieces), to = piece_start(rows, piece + 1, pieces);
        if (!worker_continue(trainer->worker, error))
            return false;
        *loss += add_piece_gradient(trainer, first + from, to - from, 1 / (float)rows);
    }
    if (recipe->l1 > 0 || recipe->l2 > 0)
        penalty_add_gradient(trainer->parameters, trainer->network.weight_count, recipe->l1, recipe->l2,
                             trainer->gradient);
    update(trainer, (float)rate);
    return true;
}

static void measure_journey(Trainer *trainer) {
    double squares = 0, along = 0;
#pragma omp simd reduction(+ : squares, along)
    for (size_t at = 0; at < trainer->optimiser.count; at++) {
        float step = trainer->parameters[at] - trainer->before[at];
        squares += (double)step * step;
        along += (double)step * trainer->journey[at];
        trainer->journey[at] = step;
    }
    trainer->previous_update_size = trainer->update_size;
    trainer->update_size = sqrt(squares);
    trainer->reversal = -along / (trainer->update_size * trainer->previous_update_size);
    trainer->overflowed = !isfinite(squares);
}

/* Batches are even, since a last one of a row or two would be as noisy as a much larger rate. */
bool trainer_run_epoch(Trainer *trainer, fl_error *error) {
    const Recipe *recipe = &trainer->recipe;
    size_t rows = trainer->learning.count, batches = pieces_of(rows, recipe->batch);
    double loss = 0;
    memcpy(trainer->before, trainer->parameters, trainer->optimiser.count * sizeof(float));
    if (batches > 1 || recipe->norm == NORM_BATCH)
        random_shuffle(&trainer->random, trainer->order, rows);
    for (size_t batch = 0; batch < batches; batch++) {
        size_t from = piece_start(rows, batch, batches), to = piece_start(rows, batch + 1, batches);
        double spent = (double)trainer->optimiser.updates / (double)(batches * recipe->epochs);
        if (!learn_batch(trainer, from, to - from, recipe->rate * (recipe->anneal ? 1 - spent : 1), &loss,
                         error))
            return false;
    }
    trainer->epoch++;
    trainer->peak_loss = fmax(trainer->peak_loss, loss / (double)rows);
    measure_journey(trainer);
    if (trainer->stopping.count > 0 && !trainer->overflowed &&
        stopper_add(&trainer->stopper, network_loss(trainer->pass, trainer->parameters, &trainer->stopping)))
        memcpy(trainer->best, trainer->parameters, trainer->network.size * sizeof(float));
    return true;
}

/* The noise of small batches can leave a fit a little worse than it began, where there is nothing to learn.
 * So a rise counts only if it is large. A blow-up can also kill every unit, and end at the constant. */
const char *trainer_instability(const Trainer *trainer) {
    const float *result = trainer_result(trainer);
    if (trainer->overflowed && result == trainer->parameters)
        return "its weights overflowed";
    Examples some = glance(trainer);
    double loss = network_loss(trainer->pass, result, &some);
    double start = fmax(trainer->first_loss, trainer->constant_loss);
    if (loss > 1.5 * start + 1e-3 && (loss > 3 * start || trainer->recipe.norm != NORM_BATCH))
        return "its training loss grew";
    if (loss > 0.9 * trainer->constant_loss && trainer->peak_loss > 10 * start + 1)
        return "its training loss blew up and did not recover";
    bool bounces = trainer->reversal > 0.99 && trainer->update_size >= 0.999 * trainer->previous_update_size;
    return bounces && loss >= 0.999 * trainer->first_loss && loss > 1.1 * trainer->constant_loss
               ? "each update undoes the last"
               : NULL;
}
