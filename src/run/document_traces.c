#include "run/document_traces.h"

#include <math.h>

enum { MOST_LIVE_POINTS = 500 };

static double own_loss(const Trace *trace, double loss) {
    return loss * trace->unit * trace->unit;
}

static void put_model(Json *parent, const char *key, const Model *model) {
    g_auto(Arena) arena = {0};
    put_string(parent, key, model_name(model, &arena));
}

static Json *put_losses(Json *list, const Course *course, size_t count, size_t step) {
    const Trace *trace = &course->trace;
    Json *entry = put_object(list, NULL);
    put_model(entry, "model", &course->model);
    Json *loss = put_array(entry, "loss"), *epochs = step > 1 ? put_array(entry, "epochs") : NULL;
    Json *validation = count > 0 && trace->validation ? put_array(entry, "validation") : NULL;
    for (size_t point = 0; point < count; point += step) {
        put_number(loss, NULL, own_loss(trace, trace->loss[point]));
        if (validation)
            put_number(validation, NULL, own_loss(trace, trace->validation[point]));
        if (epochs)
            put_count(epochs, NULL, point);
    }
    return entry;
}

Json *traces_so_far(const Course *courses, size_t count) {
    Json *list = json_object_new_array();
    for (const Course *course = courses; course < courses + count; course++) {
        size_t points = course->trace.count;
        put_losses(list, course, points, points / MOST_LIVE_POINTS + 1);
    }
    return list;
}

static void put_movement(Json *entry, const Trace *trace) {
    Json *sizes = put_array(entry, "update_size"), *weights = put_array(entry, "weights");
    for (size_t point = 0; point < trace->count; point++)
        put_number(sizes, NULL, point ? trace->update_sizes[point] : 0);
    for (size_t at = 0; at < trace->weight_count; at++) {
        Json *weight = put_object(weights, NULL);
        put_string(weight, "name", trace->weight_names[at]);
        Json *values = put_array(weight, "values");
        for (size_t point = 0; point < trace->count; point++)
            put_number(values, NULL, trace->weights[point * trace->weight_count + at]);
    }
}

static void put_rates(Json *entry, const Course *course) {
    put_number(entry, "rate", course->trace.rate);
    put_number(entry, "rate_limit", course->trace.rate_limit);
    put_flag(entry, "rate_limit_is_exact", course->trace.limit_is_exact);
    if (isnan(course->working_rate))
        return;
    Json *working = put_object(entry, "working");
    Model model = course->model;
    model.rung.value[family_option(model.family, "rate")] = course->working_rate;
    put_model(working, "model", &model);
    put_number(working, "rate", course->working_rate);
    put_number(working, "loss", own_loss(&course->trace, course->working_loss));
}

static void put_reading(Json *entry, const Course *course) {
    const Trace *trace = &course->trace;
    put_string(entry, "verdict", curve_verdict_name(course->verdict));
    put_string(entry, "cause", curve_cause_name(course->judgement.cause));
    put_string(entry, "cure", cure_name(course->cure));
    Json *best = put_object(entry, "best");
    put_number(best, "step", course->judgement.best_step);
    put_number(best, "value", own_loss(trace, course->judgement.best_value));
    put_number(entry, "stop_at", course->verdict == CURVE_OVERFIT ? course->judgement.best_step : NAN);
    put_number(entry, "kept_epoch", trace->kept_epoch ? (double)trace->kept_epoch : NAN);
    if (!course->rival)
        return;
    Json *rival = put_object(entry, "rival");
    put_string(rival, "model", course->rival);
    put_number(rival, "validation", own_loss(trace, course->rival_loss));
}

Json *traces_document(const Course *courses, size_t count) {
    Json *list = json_object_new_array();
    for (const Course *course = courses; course < courses + count; course++) {
        Json *entry = put_losses(list, course, course->trace.count, 1);
        put_reading(entry, course);
        put_rates(entry, course);
        put_movement(entry, &course->trace);
    }
    return list;
}

/* One fit that learnt nothing does not show that there is no signal, so the verdict is always the curve's. */
void document_add_traces(Json *document, Json *traces) {
    put_string(document, "command", "train");
    put_string(document, "verdict", get_string(traces, "0/verdict"));
    EACH_ITEM (diagnosis, document, "diagnoses")
        put_string(diagnosis, "verdict", get_string(get_item(traces, "", diagnosis_at), "verdict"));
    put_json(document, "traces", json_object_get(traces));
}
