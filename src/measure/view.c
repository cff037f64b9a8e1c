#include "measure/view.h"

#include <math.h>

#include "base/sort.h"

enum { SAMPLE_ROWS = 300, CURVE_STEPS = 160, REGION_STEPS = 48, FEWEST_ROWS = 100, VIEW_KEY = 0x76696577 };
enum { MANY_VALUES = 8, DRAWN_FROM = 20 };

/* `count` distinct rows, ascending. A long list is first thinned, so that the cost goes with `count`. */
static Rows draw_rows(Rows rows, size_t count, uint64_t stream, Arena *arena) {
    if (count >= rows.count)
        return rows;
    Rows from = rows_thinned(rows, DRAWN_FROM * count, arena);
    uint32_t *index = ARENA_NEW(arena, uint32_t, count);
    Random random = random_stream(VIEW_KEY, stream);
    size_t taken = 0;
    for (size_t at = 0; index && at < from.count; at++)
        if (random_below(&random, (uint32_t)(from.count - at)) < count - taken)
            index[taken++] = from.index[at];
    return (Rows){index, taken};
}

typedef struct {
    double low, high, typical; /* the median, or the commonest level */
    size_t distinct;
} Summary;

static Summary summarise(const Feature *feature, Rows sample) {
    double values[SAMPLE_ROWS];
    size_t count = 0, distinct = 0, commonest = 0, longest = 0;
    for (size_t at = 0; at < sample.count; at++)
        if (!isnan(feature->values[sample.index[at]]))
            values[count++] = feature->values[sample.index[at]];
    if (count == 0)
        return (Summary){NAN, NAN, NAN, 0};
    sort_doubles(values, count);
    for (size_t at = 0, run = 0; at < count; at++) {
        run = at > 0 && values[at] == values[at - 1] ? run + 1 : 1;
        distinct += run == 1;
        commonest = run > longest ? at : commonest;
        longest = MAX(longest, run);
    }
    return (Summary){values[0], values[count - 1], values[feature->levels ? commonest : count / 2], distinct};
}

typedef struct {
    double slope, explained; /* of a least-squares line; the share of the variance, or 0 if there is none */
    double x, y;             /* the means, which it passes through */
} Trend;

static Trend trend_of(Rows sample, const double *xs, const double *ys) {
    double count = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;
    for (const uint32_t *row = sample.index; row < sample.index + sample.count; row++) {
        double across = xs[*row] - x, up = ys[*row] - y;
        if (isnan(across) || isnan(up))
            continue;
        x += across / ++count;
        y += up / count;
        xx += across * (xs[*row] - x);
        xy += across * (ys[*row] - y);
        yy += up * (ys[*row] - y);
    }
    return (Trend){xy / xx, fmax(xy / xx * (xy / yy), 0), x, y};
}

static void choose_inputs(View *view, const Summary *summaries, const uint32_t *order, size_t fewest_values) {
    const Dataset *data = view->lab->data;
    double merits[2] = {-INFINITY, -INFINITY};
    size_t found = 0;
    for (size_t at = 0; at < data->feature_count; at++) {
        size_t feature = order ? order[at] : at;
        if (data->features[feature].levels || summaries[feature].distinct < fewest_values)
            continue;
        double merit = order ? -(double)at
                             : trend_of(view->sample, data->features[feature].values, data->target).explained;
        found++;
        if (merit > merits[0]) {
            merits[1] = merits[0];
            view->inputs[1] = view->inputs[0];
        }
        size_t place = merit <= merits[0];
        if (merit > merits[place]) {
            merits[place] = merit;
            view->inputs[place] = feature;
        }
    }
    view->input_count = MIN(found, data->classes ? (size_t)2 : 1);
    if (data->classes > MOST_VIEWED_CLASSES || (data->classes > 2 && found < 2))
        view->input_count = 0;
}

/* A mansion with an average number of rooms does not exist, and a fit shown for such rows would miss every
 * dot. So each other number follows the input that explains it best. */
static void follow_inputs(const View *view, size_t feature, const Summary *summary, double *cells) {
    const Feature *features = view->lab->data->features;
    size_t rows = view->grid.rows, leader = 0;
    Trend best = {0};
    for (const size_t *input = view->inputs; input < view->inputs + view->input_count; input++) {
        if (*input == feature)
            return;
        Trend trend = trend_of(view->sample, features[*input].values, features[feature].values);
        if (trend.explained > best.explained) {
            best = trend;
            leader = *input;
        }
    }
    for (size_t row = 0; best.explained > 0 && row < rows; row++) {
        double value = best.y + best.slope * (cells[leader * rows + row] - best.x);
        cells[feature * rows + row] = CLAMP(value, summary->low, summary->high);
    }
}

static void fill_grid(View *view, const Summary *summaries, Arena *arena) {
    const Dataset *data = view->lab->data;
    view->steps = view->input_count == 1 ? CURVE_STEPS : REGION_STEPS;
    size_t rows = view->input_count == 1 ? view->steps : view->steps * view->steps;
    Feature *features = arena_copy(arena, data->features, data->feature_count, sizeof *features);
    double *cells = ARENA_NEW(arena, double, rows * data->feature_count);
    view->grid =
        (Dataset){rows, features, data->feature_count, .classes = data->classes, .image = data->image};
    view->grid_rows = rows_range(0, rows, arena);
    if (arena->failed)
        return;
    for (size_t feature = 0; feature < data->feature_count; feature++) {
        features[feature].values = cells + feature * rows;
        for (size_t row = 0; row < rows; row++)
            cells[feature * rows + row] = summaries[feature].typical;
    }
    for (size_t input = 0; input < view->input_count; input++) {
        double low = view->low[input] = summaries[view->inputs[input]].low;
        double high = view->high[input] = summaries[view->inputs[input]].high;
        for (size_t row = 0; row < rows; row++) {
            size_t step = input ? row / view->steps : row % view->steps;
            double share = (double)step / (double)(view->steps - 1);
            cells[view->inputs[input] * rows + row] = (1 - share) * low + share * high;
        }
    }
    for (size_t feature = 0; feature < data->feature_count; feature++)
        if (!features[feature].levels && summaries[feature].distinct >= MANY_VALUES)
            follow_inputs(view, feature, &summaries[feature], cells);
}

bool view_make(View *view, Lab *lab, const uint32_t *order, fl_error *error) {
    /* Among more columns than this, one or two show nothing, and the grid would be large. */
    enum { MOST_FEATURES = 1000 };
    *view = (View){lab};
    Resample final;
    if (lab->data->feature_count > MOST_FEATURES)
        return true;
    if (!plan_final(lab->plan, &lab->arena, &final, error))
        return false;
    view->rows = final.fit;
    view->sample = draw_rows(final.fit, SAMPLE_ROWS, 0, &lab->arena);
    Summary *summaries = ARENA_NEW(&lab->arena, Summary, lab->data->feature_count);
    if (lab->arena.failed)
        return fail_memory(error);
    for (size_t feature = 0; feature < lab->data->feature_count; feature++)
        summaries[feature] = summarise(&lab->data->features[feature], view->sample);
    /* A column of a few values draws as stripes, so it is the last resort. */
    choose_inputs(view, summaries, order, MANY_VALUES);
    if (view->input_count < (lab->data->classes ? 2 : 1))
        choose_inputs(view, summaries, order, 3);
    if (view->input_count > 0)
        fill_grid(view, summaries, &lab->arena);
    return !lab->arena.failed || fail_memory(error);
}

static bool draw_sketch(void *self, size_t index, Arena *arena, Resample *resample, fl_error *error) {
    const Sketch *sketch = self;
    *resample = (Resample){.fit = draw_rows(sketch->view->rows, sketch->fit_rows, index + 1, arena),
                           .key = key_mix(sketch->view->lab->plan->options.seed, VIEW_KEY + index)};
    return !arena->failed || fail_memory(error);
}

static bool predict_grid(void *self, Trial *trial, fl_error *error) {
    const Sketch *sketch = self;
    const View *view = sketch->view;
    if (!fitted_settled(&trial->fitted, 0))
        return true;
    double *out = ARENA_NEW(trial->kept, double, view->grid.rows *dataset_outputs(&view->grid));
    sketch->predictions[trial->index] = out;
    return out ? fitted_predict(&trial->fitted, &view->grid, view->grid_rows, out, trial->worker, error)
               : fail_memory(error);
}

/* Drawing scattered rows, and reading them from memory, can cost more than a linear fit on them. */
static double sketch_cost(const View *view, const Model *model, const FitSize *size) {
    const double a_candidate = 20, a_cell = 20;
    return model->family->cost(size, &model->rung, 1) +
           a_candidate * (double)MIN(DRAWN_FROM * size->fit_rows, view->rows.count) +
           a_cell * (double)(size->fit_rows * size->data->feature_count);
}

void sketch_queue(Sketch *sketch, const View *view, const Model *model, size_t count, size_t fit_rows,
                  double budget) {
    Lab *lab = view->lab;
    FitSize size = {lab->data, lab->plan->pool, MIN(fit_rows, view->rows.count), view->grid.rows};
    double cost = 0;
    *sketch = (Sketch){view};
    while ((double)count * (cost = sketch_cost(view, model, &size)) > budget)
        if ((size.fit_rows /= 2) < FEWEST_ROWS)
            return;
    *sketch = (Sketch){view, count, size.fit_rows, ARENA_ZEROED(&lab->arena, double *, count)};
    lab_queue(lab, (Batch){model_strand(model), count, cost, sketch, draw_sketch, predict_grid, NULL});
}

bool sketch_fitted(Sketch *sketch, const View *view, const Fitted *fitted, fl_error *error) {
    Arena *arena = &view->lab->arena;
    *sketch = (Sketch){view, 1, view->rows.count, ARENA_ZEROED(arena, double *, 1)};
    return sketch->predictions ? predict_grid(sketch, &(Trial){.fitted = *fitted, .kept = arena}, error)
                               : fail_memory(error);
}
