#include "run/document_intent.h"

#include <math.h>

enum { MOST_TABULATED_CLASSES = 100 };

static void put_share(Json *parent, const char *key, Share share) {
    g_autofree char *interval_key = g_strconcat(key, "_interval", NULL);
    put_number(parent, key, share.value);
    put_pair(parent, interval_key, share.interval.low, share.interval.high);
}

static void put_matrix(Json *parent, const char *key, const double *cells, size_t classes) {
    Json *matrix = put_array(parent, key);
    for (size_t actual = 0; cells && actual < classes; actual++) {
        Json *row = put_array(matrix, NULL);
        for (size_t decided = 0; decided < classes; decided++)
            put_number(row, NULL, cells[actual * classes + decided]);
    }
}

static void put_classes(Json *decisions, const Lab *lab, const Score *score, const char *const *names) {
    g_auto(Arena) arena = {0};
    put_matrix(decisions, "confusion", held_out_confusion(lab, score, &arena), lab->data->classes);
    Json *list = put_array(decisions, "classes");
    for (size_t class_id = 0; class_id < lab->data->classes; class_id++) {
        Share recall = held_out_share(lab, score, SHARE_RECALL, class_id);
        Json *entry = put_object(list, NULL);
        put_string(entry, "class", names[class_id]);
        put_count(entry, "rows", (size_t)lround(recall.rows));
        put_share(entry, "recall", recall);
        put_share(entry, "precision", held_out_share(lab, score, SHARE_PRECISION, class_id));
    }
}

/* Rows scatter about even true probabilities, so the part of each bin's miss that chance explains is taken
 * out. */
static void put_calibration(Json *decisions, const Lab *lab, const Score *score) {
    CalibrationBin bins[CALIBRATION_BINS];
    held_out_calibration(lab, score, bins);
    double rows = 0, squares = 0, boldness = 0,
           weight_of_a_row = lab->scored_weight / (double)lab->plan->scored;
    Json *calibration = put_object(decisions, "calibration"), *list = put_array(calibration, "bins");
    for (const CalibrationBin *bin = bins; bin < bins + CALIBRATION_BINS; bin++) {
        if (bin->rows == 0)
            continue;
        Json *entry = put_object(list, NULL);
        put_number(entry, "rows", bin->rows);
        put_number(entry, "predicted", bin->predicted);
        put_number(entry, "observed", bin->observed);
        double miss = bin->predicted - bin->observed;
        rows += bin->rows;
        squares += bin->rows * miss * miss - weight_of_a_row * bin->predicted * (1 - bin->predicted);
        boldness += bin->rows * miss * (lab->data->classes > 2 || bin->predicted > 0.5 ? 1 : -1);
    }
    double error = sqrt(fmax(squares / rows, 0));
    put_number(calibration, "error", error);
    put_string(calibration, "verdict", calibration_verdict(error, boldness / rows));
}

static void put_costs(Json *decisions, const Study *study, const Score *score) {
    const Lab *lab = &study->lab;
    const Costs *costs = lab->metric->costs;
    /* `predict` uses the final fit's own adjustment. Without one, the folds' mean stands for it. */
    Decider decider = {costs};
    for (size_t cut = 0; cut < lab->plan->cut_count; cut++)
        decider.adjustment += score->cut_adjustment[cut] / (double)lab->plan->cut_count;
    if (score == study->choice.pick && study->fitted.state)
        decider = fitted_decider(&study->fitted, 0);
    if (lab->data->classes == 2)
        put_number(decisions, "threshold", decider_threshold(decider));
    if (!costs)
        return;
    if (costs->classes == 0) {
        put_number(decisions, "over", costs->over);
        put_number(decisions, "under", costs->under);
        put_number(decisions, "shift", decider.adjustment);
    } else if (costs->classes <= MOST_TABULATED_CLASSES) {
        put_matrix(decisions, "costs", costs->prices, costs->classes);
    }
    Estimate cost;
    if (held_out_loss(lab, score, LOSS_COST, &cost, &(fl_error){0}))
        put_number(decisions, "cost", cost.value);
}

void document_decisions(Json *document, const Study *study, const Sample *sample) {
    const Lab *lab = &study->lab;
    const Score *score = study_subject(study);
    if (!score || !score->held_out || !score_validated(score) || (!lab->data->classes && !lab->metric->costs))
        return;
    Json *decisions = put_object(document, "decisions");
    put_string(decisions, "model", score->name);
    put_costs(decisions, study, score);
    if (lab->data->classes == 0)
        return;
    if (lab->data->classes <= MOST_TABULATED_CLASSES)
        put_classes(decisions, lab, score, sample->schema.target.levels);
    put_calibration(decisions, lab, score);
}

void document_requirements(Json *document, const Study *study, const Requirement *requirements,
                           size_t count) {
    static const char *const statuses[] = {"too-few-rows", "met", "not-met"};
    const Score *score = study_subject(study);
    Json *list = count ? put_array(document, "requirements") : NULL;
    for (const Requirement *requirement = requirements; requirement < requirements + count; requirement++) {
        Json *entry = put_object(list, NULL);
        put_string(entry, "requirement", requirement->text);
        put_string(entry, "status", statuses[requirement->fulfilment]);
        put_string(entry, "model", score ? score->name : NULL);
        put_number(entry, "value", requirement->value);
        put_pair(entry, "interval", requirement->interval.low, requirement->interval.high);
    }
}
