#include "family/network/model.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/record.h"
#include "base/text.h"
#include "family/network/trainer.h"

typedef struct {
    Coding coding;
    Network network;
    size_t rung_count;
    const float **parameters; /* a rung each; NULL for one that is unsettled */
} NetworkModel;

static void keep_rung(NetworkModel *model, size_t rung, const Trainer *trainer, Arena *arena,
                      Unsettled *unsettled) {
    const char *instability = trainer_instability(trainer);
    model->coding = trainer->coding;
    model->network = trainer->network;
    unsettled->unstable = instability != NULL;
    if (instability)
        g_snprintf(unsettled->reason, sizeof unsettled->reason, "%s, at a rate of %s", instability,
                   trimmed_text(trainer->recipe.rate, 6).text);
    else
        model->parameters[rung] =
            arena_copy(arena, trainer_result(trainer), trainer->network.size, sizeof(float));
}

/* Rungs differ only in their epochs, so one run passes through them all. The exception is `epochs=auto`,
 * which comes last and has a schedule of its own. */
static bool fit_rungs(NetworkModel *model, const Family *family, const FitTask *task, Arena *arena,
                      Unsettled *unsettled, fl_error *error) {
    g_auto(Arena) scratch = {0};
    Trainer trainer;
    for (size_t rung = 0; rung < task->rung_count; rung++) {
        Recipe recipe = recipe_read(&(Model){family, task->rungs[rung]}, task->data, task->rows.count);
        if ((rung == 0 || recipe.anneal) && !trainer_start(&trainer, &recipe, task, arena, &scratch, error))
            return false;
        trainer.recipe.epochs = recipe.epochs;
        while (!trainer_done(&trainer))
            if (!trainer_run_epoch(&trainer, error))
                return false;
        keep_rung(model, rung, &trainer, arena, &unsettled[rung]);
    }
    return !arena->failed || fail_memory(error);
}

const void *network_fit(const Family *family, const FitTask *task, Arena *arena, Unsettled *unsettled,
                        fl_error *error) {
    NetworkModel *model = ARENA_NEW(arena, NetworkModel, 1);
    const float **parameters = ARENA_ZEROED(arena, const float *, task->rung_count);
    if (arena->failed) {
        fail_memory(error);
        return NULL;
    }
    *model = (NetworkModel){.rung_count = task->rung_count, .parameters = parameters};
    return fit_rungs(model, family, task, arena, unsettled, error) ? model : NULL;
}

static void copy_predictions(const Pass *pass, const Coding *coding, size_t stride, double *out) {
    Panel scores = pass->panels[pass->network->depth + 1];
    for (size_t output = 0; output < scores.units; output++)
        for (size_t row = 0; row < scores.rows; row++) {
            double value = coding->centre + coding->unit * pass->predictions[output * scores.rows + row];
            out[output * stride + row] = CLAMP(value, -DBL_MAX, DBL_MAX);
        }
}

bool network_predict(const void *fitted, const Dataset *data, Rows rows, double *out, fl_error *error) {
    const NetworkModel *model = fitted;
    g_auto(Arena) arena = {0};
    Examples examples;
    Pass *pass = pass_new(&model->network, &arena);
    if (!pass || !examples_make(&examples, &model->coding, data, rows, NULL, &arena))
        return fail_memory(error);
    for (size_t first = 0; first < rows.count; first += MOST_PASS_ROWS) {
        pass_load(pass, &examples, NULL, first, MIN(rows.count - first, (size_t)MOST_PASS_ROWS));
        for (size_t rung = 0; rung < model->rung_count; rung++)
            if (model->parameters[rung]) {
                pass_forward(pass, model->parameters[rung], NULL);
                copy_predictions(pass, &model->coding, rows.count,
                                 out + rung * dataset_outputs(data) * rows.count + first);
            }
    }
    return true;
}

void network_save(const void *fitted, GVariantDict *record) {
    const NetworkModel *model = fitted;
    const Network *network = &model->network;
    uint32_t widths[MOST_HIDDEN_LAYERS];
    for (size_t layer = 0; layer < network->depth; layer++)
        widths[layer] = (uint32_t)network->layers[layer].outputs;
    design_save(&model->coding.design, record);
    record_put(record, "target", RECORD_DOUBLES, (double[]){model->coding.centre, model->coding.unit}, 2);
    record_put(record, "widths", RECORD_UINT32S, widths, network->depth);
    record_put(record, "norm", RECORD_UINT32S, &(uint32_t){network->norm}, 1);
    record_put(record, "parameters", RECORD_BYTES, model->parameters[0], network->size * sizeof(float));
}

static bool load_widths(GVariant *record, Widths *hidden, Arena *arena) {
    hidden->depth = record_count(record, "widths", RECORD_UINT32S);
    const uint32_t *widths = record_get(record, "widths", RECORD_UINT32S, hidden->depth, arena);
    if (!widths || hidden->depth > MOST_HIDDEN_LAYERS)
        return false;
    for (size_t layer = 0; layer < hidden->depth; layer++) {
        hidden->width[layer] = widths[layer];
        if (widths[layer] == 0 || widths[layer] > WIDEST_LAYER)
            return false;
    }
    return true;
}

const void *network_load(GVariant *record, const Dataset *data, Arena *arena) {
    NetworkModel model = {.rung_count = 1};
    Widths hidden;
    const double *target = record_get(record, "target", RECORD_DOUBLES, 2, arena);
    const uint32_t *norm = record_get(record, "norm", RECORD_UINT32S, 1, arena);
    if (!target || !isfinite(target[0]) || !isfinite(target[1]) || !norm || *norm > NORM_LAYER ||
        !load_widths(record, &hidden, arena) || !design_load(record, data, arena, &model.coding.design))
        return NULL;
    model.coding.centre = data->classes ? 0 : target[0];
    model.coding.unit = data->classes ? 1 : target[1];
    model.network = network_plan(&hidden, (Norm)*norm, model.coding.design.width, data);
    const float *parameters =
        record_get(record, "parameters", RECORD_BYTES, model.network.size * sizeof(float), arena);
    model.parameters = arena_copy(arena, &parameters, 1, sizeof parameters);
    return parameters && model.parameters ? arena_copy(arena, &model, 1, sizeof model) : NULL;
}
