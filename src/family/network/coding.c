#include "family/network/coding.h"

#include <math.h>

#include "family/scaling.h"

enum { ENCODED_AT_ONCE = 64 };

static double unit_or_one(double scale) {
    return scale > 0 ? scale : 1;
}

/* Pixels share one scale, so that a stroke keeps its darkness wherever it is moved. */
static DesignColumn pixel_scaling(const FitTask *task) {
    Spread spread = {0};
    for (size_t pixel = 0; pixel < task->data->feature_count; pixel++)
        spread = spread_merge(spread,
                              spread_of_rows(task->data->features[pixel].values, task->rows, task->weights));
    return (DesignColumn){.centre = spread.mean, .scale = unit_or_one(spread_scale(spread))};
}

/* Unscaled numbers and pixels keep a column even where they are constant. An indicator is never scaled up, as
 * a rare level would then jolt the weights each time that it came by. */
static bool adapt_design(Design *design, const Recipe *recipe, const FitTask *task, Arena *arena) {
    const Dataset *data = task->data;
    bool every_number = !recipe->scale || data->image.width > 0;
    DesignColumn *columns = ARENA_NEW(arena, DesignColumn, design->width + data->feature_count);
    if (!columns)
        return false;
    DesignColumn common = recipe->scale && every_number ? pixel_scaling(task) : (DesignColumn){.scale = 1};
    size_t width = 0;
    for (uint32_t feature = 0; every_number && feature < data->feature_count; feature++)
        if (!data->features[feature].levels)
            columns[width++] = (DesignColumn){feature, DESIGN_NUMBER, common.centre, common.scale};
    size_t numbers = every_number ? width : design->numbers;
    for (size_t at = every_number ? design->numbers : 0; at < design->width; at++)
        columns[width++] = design->columns[at];
    for (size_t at = 0; at < width; at++) {
        columns[at].scale = at < numbers ? columns[at].scale : 1;
        columns[at].centre = recipe->scale && recipe->intercept ? columns[at].centre : 0;
    }
    *design = (Design){columns, width, numbers};
    return design_group(design, data, arena);
}

bool coding_learn(Coding *coding, const Recipe *recipe, const FitTask *task, Arena *arena, fl_error *error) {
    *coding = (Coding){.unit = 1};
    if (recipe->scale && !task->data->classes) {
        Spread spread = spread_of_rows(task->data->target, task->rows, task->weights);
        coding->centre = recipe->intercept ? spread.mean : 0;
        coding->unit = recipe->intercept ? spread.deviation : hypot(spread.mean, spread.deviation);
    }
    return design_learn(task->data, task->rows, task->weights, NULL, arena, &coding->design, error) &&
           (adapt_design(&coding->design, recipe, task, arena) || fail_memory(error));
}

static float coded_target(const Coding *coding, double target) {
    double value = (target / 2 - coding->centre / 2) / unit_or_one(coding->unit) * 2;
    return (float)CLAMP(value, -DESIGN_FARTHEST, DESIGN_FARTHEST);
}

bool examples_make(Examples *examples, const Coding *coding, const Dataset *data, Rows rows,
                   const double *weights, Arena *arena) {
    size_t width = coding->design.width;
    g_auto(Arena) scratch = {0};
    *examples = (Examples){rows.count, width, arena_allocate(arena, rows.count, width * sizeof(float), false),
                           data->target ? ARENA_NEW(arena, float, rows.count) : NULL,
                           ARENA_NEW(arena, float, rows.count)};
    double *block = ARENA_NEW(&scratch, double, width *ENCODED_AT_ONCE);
    const double *shares = unit_weights(&(FitTask){.rows = rows, .weights = weights}, &scratch);
    if (arena->failed || scratch.failed)
        return false;
    for (size_t first = 0; first < rows.count; first += ENCODED_AT_ONCE) {
        Rows some = rows_slice(rows, first, ENCODED_AT_ONCE);
        design_encode(&coding->design, data, some, block);
        for (size_t row = 0; row < some.count; row++)
            for (size_t column = 0; column < width; column++)
                examples->inputs[(first + row) * width + column] = (float)block[column * some.count + row];
    }
    for (size_t row = 0; row < rows.count; row++) {
        examples->weights[row] = (float)shares[row];
        if (data->target)
            examples->targets[row] = coded_target(coding, data->target[rows.index[row]]);
    }
    return true;
}
