#include "api/log_document.h"

#include <math.h>

#include "log/notes.h"
#include "run/document.h"

enum { MOST_DRAWN = 500 };

static const char *advice_for(const Judgement *judgement) {
    switch (judgement->cause) {
    case CAUSE_TOO_SHORT:
    case CAUSE_JUST_TURNED:
    case CAUSE_DRIFTING:
        return "Train on, or validate more often, and look again.";
    case CAUSE_STILL_GAINING:
        return judgement->validated ? "Train for longer."
                                    : "Hold out some rows and log their loss, then train for longer.";
    case CAUSE_LEVELLED:
        return "More of the same will gain little. Lower the learning rate, if it has not been lowered yet; "
               "then try a larger model or more data. A curve cannot show whether this level is good: --goal "
               "says what you need.";
    case CAUSE_TURNED:
        return "Keep the weights from the best step. To do better than those, add data or augmentation, "
               "regularise more, or use a smaller model.";
    case CAUSE_NEVER_LEARNT:
        return "Check that the model can memorise one batch. If it cannot, look at the labels, the scaling "
               "of the inputs and the optimiser; then try learning rates ten times higher and lower.";
    case CAUSE_SHORT_OF_GOAL:
        return "Use a larger model, regularise less, or give it better inputs.";
    case CAUSE_LOSS_SWINGS:
    case CAUSE_WEIGHTS_BOUNCE:
        return "Lower the learning rate to a third, or use larger batches.";
    case CAUSE_SETBACK:
        return "Go back to the best step, and lower the learning rate or the weight decay. If the schedule "
               "restarts the rate on purpose, let the cycle finish.";
    case CAUSE_NOT_FINITE:
    case CAUSE_BLEW_UP:
        break;
    }
    return "Go back to the best step, lower the learning rate to a tenth and clip the gradients. Check the "
           "inputs for NaN, and half precision for overflow.";
}

/* A long curve is kept as means of blocks. A block with a value that is not finite is null. */
static void put_curve(Json *entry, const char *key, Points points) {
    if (!points.count)
        return;
    Json *curve = put_object(entry, key), *steps = put_array(curve, "steps"),
         *values = put_array(curve, "values");
    put_count(curve, "points", points.count);
    size_t block = (points.count + MOST_DRAWN - 1) / MOST_DRAWN;
    for (size_t first = 0; first < points.count; first += block) {
        size_t end = MIN(first + block, points.count);
        double mean = 0;
        for (size_t i = first; i < end; i++)
            mean += points.values[i] / (double)(end - first);
        put_number(steps, NULL, points.steps[first ? end - 1 : 0]);
        put_number(values, NULL, mean);
    }
}

static void put_series(Json *entry, const LogRuns *runs, const LogRun *run, bool validated) {
    const LogChoice *choice = &runs->choice;
    g_autofree char *train = sum_name(&choice->train), *validation = sum_name(&choice->validation);
    const Sum *judged = validated || !train ? &choice->validation : &choice->train;
    put_string(entry, "train_series", run->train.count ? train : NULL);
    put_string(entry, "validation_series", validated ? validation : NULL);
    put_string(entry, "step_name", runs->step_name);
    put_string(entry, "measure", judged->count > 1 ? "loss" : judged->parts[0]->meaning.stem);
    put_flag(entry, "higher_is_better", choice->higher_is_better);
    put_flag(entry, "measures_differ", choice->measures_differ);
}

static void put_judgement(Json *entry, const Judgement *judgement) {
    put_string(entry, "verdict", curve_verdict_name(judgement->verdict));
    put_string(entry, "cause", curve_cause_name(judgement->cause));
    put_json(entry, "best", NULL);
    Json *best = put_object(entry, judgement->validated ? "best" : "best_train");
    put_number(best, "step", judgement->best_step);
    put_number(best, "value", judgement->best_value);
    put_number(entry, "final", judgement->final_value);
    put_number(entry, "lost", judgement->lost);
    put_number(entry, "noise", judgement->noise);
    put_number(entry, "confidence", judgement->confidence);
    put_number(entry, "stop_at", judgement->stop_at);
    put_string(entry, "advice", advice_for(judgement));
}

static void put_run(Json *entry, const LogRuns *runs, size_t index, double goal) {
    const LogRun *run = &runs->runs[index];
    Judgement judgement = log_run_judge(runs, run, goal);
    g_autofree char *name = g_strdup_printf("%s, run %zu", runs->name, index + 1);
    put_string(entry, "path", runs->name);
    put_string(entry, "name", runs->count > 1 ? name : runs->name);
    put_series(entry, runs, run, judgement.validated);
    put_judgement(entry, &judgement);
    g_auto(Findings) findings = {0};
    log_notes(runs, run, &judgement, &findings);
    document_findings(entry, "findings", &findings);
    put_curve(entry, "train", run->train);
    if (judgement.validated)
        put_curve(entry, "validation", run->validation);
}

/* Validated runs come first, and each measure keeps to itself. The sort is stable. */
static int by_merit(const void *left, const void *right, void *runs) {
    Json *pair[] = {get_item(runs, "", *(const size_t *)left), get_item(runs, "", *(const size_t *)right)};
    double losses[2];
    for (size_t i = 0; i < 2; i++) {
        double value = get_number(pair[i], get_json(pair[i], "best") ? "best/value" : "best_train/value");
        losses[i] = isnan(value) ? INFINITY : get_flag(pair[i], "higher_is_better") ? -value : value;
    }
    int order = (get_json(pair[1], "best") != NULL) - (get_json(pair[0], "best") != NULL);
    order = order ? order : strcmp(get_string(pair[0], "measure"), get_string(pair[1], "measure"));
    return order ? order : (losses[0] > losses[1]) - (losses[0] < losses[1]);
}

static void put_ranking(Json *document, Json *runs) {
    size_t count = get_length(runs, "");
    g_autofree size_t *order = g_new(size_t, count);
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    g_qsort_with_data(order, (int)count, sizeof *order, by_merit, runs);
    Json *ranking = put_array(document, "ranking");
    for (size_t i = 0; i < count; i++)
        put_count(ranking, NULL, order[i]);
}

Json *log_document(const GPtrArray *logs, double goal) {
    Json *document = document_new("log"), *entries = json_object_new_array();
    for (size_t i = 0; i < logs->len; i++) {
        const LogRuns *runs = logs->pdata[i];
        for (size_t index = 0; index < runs->count; index++)
            put_run(put_object(entries, NULL), runs, index, goal);
    }
    put_ranking(document, entries);
    /* Of one log, the latest run is the one in question; of several, the best. */
    size_t shown = logs->len == 1 ? get_length(entries, "") - 1 : get_count(document, "ranking/0");
    put_count(document, "shown", shown);
    put_string(document, "verdict", get_string(get_item(entries, "", shown), "verdict"));
    put_number(document, "goal", goal);
    put_json(document, "runs", entries);
    return document;
}
