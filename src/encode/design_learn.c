/* Choosing the columns of a design. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "encode/design.h"

/* Categories share a budget of indicators, as a linear fit costs the cube of their number. */
enum { LEVEL_BUDGET = 2048, LEAST_LEVELS = 16, GLANCED_ROWS = 64 };

typedef struct {
    const char *name;
    uint32_t level;
    double weight;
} Level;

typedef struct {
    const Dataset *data;
    Rows rows;
    const double *weights;
    size_t level_cap;
    double *level_weights; /* room for any feature's levels, and for its missing cells */
    Level *levels;
    DesignColumn *numbers, *indicators;
    size_t number_count, indicator_count;
} Learner;

static size_t level_cap(const Dataset *data) {
    size_t categories = 0;
    for (size_t feature = 0; feature < data->feature_count; feature++)
        categories += data->features[feature].levels != NULL;
    return CLAMP(LEVEL_BUDGET / MAX(categories, 1), (size_t)LEAST_LEVELS, (size_t)DESIGN_MOST_LEVELS);
}

static void add_indicator(Learner *learner, size_t feature, uint32_t level, double share) {
    double variance = fmax(share * (1 - share), DBL_EPSILON); /* lopsided weights can round a share to 1 */
    learner->indicators[learner->indicator_count++] =
        (DesignColumn){(uint32_t)feature, level, share, 1 / sqrt(variance)};
}

static void learn_number(Learner *learner, size_t feature, Spread spread) {
    double total = spread.weight + spread.missing_weight;
    spread.deviation *= sqrt(spread.weight / total); /* imputed cells sit at the mean */
    if (spread_scale(spread) > 0)
        learner->numbers[learner->number_count++] =
            (DesignColumn){(uint32_t)feature, DESIGN_NUMBER, spread.mean, spread_scale(spread)};
    if (spread.weight > 0 && spread.missing_weight > 0)
        add_indicator(learner, feature, DESIGN_MISSING, spread.missing_weight / total);
}

/* Names, not indices, order the levels: the list of levels depends on rows that the fit may not see. */
static int by_name(const void *left, const void *right) {
    return strcmp(((const Level *)left)->name, ((const Level *)right)->name);
}

static int heaviest_first(const void *left, const void *right) {
    double a = ((const Level *)left)->weight, b = ((const Level *)right)->weight;
    return a != b ? (a < b) - (a > b) : by_name(left, right);
}

/* Lists the levels of the fitting rows, pooling those past the cap, and returns how many entries it made. */
static size_t list_levels(Learner *learner, const Feature *feature) {
    double *weights = memset(learner->level_weights, 0, (feature->level_count + 1) * sizeof *weights);
    for (size_t i = 0; i < learner->rows.count; i++) {
        double cell = feature->values[learner->rows.index[i]];
        weights[isnan(cell) ? feature->level_count : (size_t)cell] +=
            learner->weights ? learner->weights[i] : 1;
    }
    Level *levels = learner->levels;
    size_t seen = 0;
    for (uint32_t level = 0; level < feature->level_count; level++)
        if (weights[level] > 0)
            levels[seen++] = (Level){feature->levels[level], level, weights[level]};
    size_t count = MIN(seen, learner->level_cap);
    if (count < seen)
        qsort(levels, seen, sizeof *levels, heaviest_first);
    qsort(levels, count, sizeof *levels, by_name);
    if (count < seen) {
        for (size_t rare = count + 1; rare < seen; rare++)
            levels[count].weight += levels[rare].weight;
        levels[count++].level = DESIGN_OTHER;
    }
    if (weights[feature->level_count] > 0)
        levels[count++] = (Level){NULL, DESIGN_MISSING, weights[feature->level_count]};
    return count;
}

static void learn_category(Learner *learner, size_t feature) {
    size_t count = list_levels(learner, &learner->data->features[feature]);
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += learner->levels[i].weight;
    for (size_t i = 0; count > 1 && i < count; i++)
        add_indicator(learner, feature, learner->levels[i].level, learner->levels[i].weight / total);
}

static bool allocate_learner(Learner *learner, Arena *scratch) {
    size_t most_levels = 0, most_indicators = 0;
    for (size_t feature = 0; feature < learner->data->feature_count; feature++) {
        size_t levels = learner->data->features[feature].level_count;
        most_levels = MAX(most_levels, levels);
        most_indicators += MIN(levels, learner->level_cap + 1) + 1;
    }
    learner->level_weights = ARENA_NEW(scratch, double, most_levels + 1);
    learner->levels = ARENA_NEW(scratch, Level, most_levels + 1);
    learner->numbers = ARENA_NEW(scratch, DesignColumn, learner->data->feature_count + most_indicators);
    learner->indicators = ARENA_NEW(scratch, DesignColumn, most_indicators);
    return !scratch->failed;
}

bool design_learn(const Dataset *data, Rows rows, const double *weights, const Spread *spreads, Arena *arena,
                  Design *design, fl_error *error) {
    g_auto(Arena) scratch = {0};
    Learner learner = {.data = data, .rows = rows, .weights = weights, .level_cap = level_cap(data)};
    if (!allocate_learner(&learner, &scratch))
        return fail_memory(error);
    for (size_t feature = 0; feature < data->feature_count; feature++) {
        const Feature *source = &data->features[feature];
        if (source->levels)
            learn_category(&learner, feature);
        else
            learn_number(&learner, feature,
                         spreads ? spreads[feature] : spread_of_rows(source->values, rows, weights));
    }
    memcpy(learner.numbers + learner.number_count, learner.indicators,
           learner.indicator_count * sizeof(DesignColumn));
    *design =
        (Design){.width = learner.number_count + learner.indicator_count, .numbers = learner.number_count};
    design->columns = arena_copy(arena, learner.numbers, design->width, sizeof(DesignColumn));
    return (design->columns && design_group(design, data, arena)) || fail_memory(error);
}

static bool seems_to_have_missing(const Feature *feature, Rows rows) {
    for (size_t i = 0; i < rows.count; i += rows.count / GLANCED_ROWS + 1)
        if (isnan(feature->values[rows.index[i]]))
            return true;
    return false;
}

DesignSize design_size(const Dataset *data, Rows rows) {
    DesignSize size = {0};
    size_t most_levels = MIN(level_cap(data) + 1, rows.count);
    for (size_t position = 0; position < data->feature_count; position++) {
        const Feature *feature = &data->features[position];
        size.numbers += !feature->levels;
        size.categories += feature->levels != NULL;
        size.width += feature->levels ? MIN(feature->level_count, most_levels) : 1;
        size.width += seems_to_have_missing(feature, rows);
    }
    return size;
}
