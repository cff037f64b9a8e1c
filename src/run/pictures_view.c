/* Which fits to draw through the rows, and their part of the document. */
#include <math.h>

#include "diagnose/columns.h"
#include "measure/view.h"
#include "run/pictures.h"

enum { REFITS = 12 };
enum { SIMPLE, RIGHT, FLEXIBLE, ROLES };

static Verdict verdict_of(const Study *study, const Score *score) {
    for (const Diagnosis *diagnosis = study->diagnoses; diagnosis < study->diagnoses + study->diagnosis_count;
         diagnosis++)
        if (diagnosis->score == score)
            return diagnosis->verdict;
    return study_rung_verdict(study, score);
}

/* The worst overfit rung; but the middle underfit one, as the very simplest is a flat line. A default
 * rung that follows its rows less closely than the pick does would not look too flexible. */
static const Score *ladder_example(const Study *study, const Ladder *ladder, Verdict verdict) {
    g_autoptr(GPtrArray) rungs = g_ptr_array_new();
    const Score *worst = NULL;
    EACH_RUNG (score, ladder)
        if (score_validated(score) && verdict_of(study, score) == verdict &&
            (verdict == VERDICT_UNDERFIT || ladder->origin == ORIGIN_USER ||
             score->train <= study->choice.pick->train)) {
            g_ptr_array_add(rungs, score);
            worst = !worst || score_beats(worst, score) ? score : worst;
        }
    return worst && verdict == VERDICT_UNDERFIT ? rungs->pdata[rungs->len / 2] : worst;
}

/* From the user's own models if it can be, then from the subject's family, and then from the pick's. */
static const Score *example_of(const Study *study, const Score *subject, Verdict verdict) {
    for (int round = 0; round < 3; round++)
        EACH_LADDER (ladder, study->ladders) {
            const Family *family = (round == 1 ? subject : study->choice.pick)->model.family;
            bool looked_at = round == 0
                                 ? ladder->origin == ORIGIN_USER
                                 : ladder->origin == ORIGIN_DEFAULT && ladder->pattern.family == family;
            const Score *example = looked_at ? ladder_example(study, ladder, verdict) : NULL;
            if (example)
                return example;
        }
    return NULL;
}

/* A date is drawn as a year with a fraction. */
static double shown_input(const Feature *feature, double value) {
    return feature->is_date ? 1970 + value / 365.2425 : value;
}

static void put_frame(Json *entry, const View *view) {
    const Dataset *data = view->lab->data;
    put_count(entry, "steps", view->steps);
    Json *inputs = put_array(entry, "inputs"), *points = put_array(entry, "points");
    for (size_t at = 0; at < view->input_count; at++) {
        const Feature *feature = &data->features[view->inputs[at]];
        Json *input = put_object(inputs, NULL);
        put_string(input, "name", feature->name);
        put_flag(input, "is_date", feature->is_date);
        put_number(input, "low", shown_input(feature, view->low[at]));
        put_number(input, "high", shown_input(feature, view->high[at]));
    }
    for (const uint32_t *row = view->sample.index; row < view->sample.index + view->sample.count; row++) {
        Json *point = put_array(points, NULL);
        for (size_t at = 0; at < view->input_count; at++) {
            const Feature *feature = &data->features[view->inputs[at]];
            put_number(point, NULL, shown_input(feature, feature->values[*row]));
        }
        put_number(point, NULL, data->target[*row]);
    }
}

static void put_curve(Json *parent, const char *key, const View *view, const double *predictions) {
    Json *curve = put_array(parent, key);
    for (size_t step = 0; step < view->steps; step++)
        put_number(curve, NULL, round_to_digits(predictions[step], 9));
}

static void put_regions(Json *fit, const View *view, const double *predictions) {
    Json *lines = put_array(fit, "regions");
    g_autofree char *line = g_strnfill(view->steps, '0');
    for (size_t row = 0; row < view->grid.rows; row++) {
        line[row % view->steps] =
            (char)('0' + likeliest_class(predictions + row, view->grid.rows, dataset_outputs(&view->grid)));
        if ((row + 1) % view->steps == 0)
            put_string(lines, NULL, line);
    }
}

static void put_fit(Json *fit, const Score *score, const Sketch *sketch, Json *ladders) {
    put_string(fit, "model", score->name);
    put_count(fit, "fit_rows", sketch->fit_rows);
    EACH_ITEM (ladder, ladders, "")
        EACH_ITEM (rung, ladder, "rungs")
            if (g_str_equal(get_string(rung, "model"), score->name) && !get_json(fit, "validation"))
                put_number(fit, "validation", get_number(rung, "validation"));
    if (sketch->view->input_count == 1)
        put_curve(fit, "curve", sketch->view, sketch->predictions[0]);
    else
        put_regions(fit, sketch->view, sketch->predictions[0]);
}

/* The standard deviation of the fits, averaged along the input. */
static double spread_of(const Sketch *sketch) {
    double total = 0;
    for (size_t step = 0; step < sketch->view->steps; step++) {
        double count = 0, mean = 0, length = 0;
        for (size_t fit = 0; fit < sketch->count; fit++)
            if (sketch->predictions[fit])
                mean += (sketch->predictions[fit][step] - mean) / ++count;
        for (size_t fit = 0; fit < sketch->count; fit++)
            if (sketch->predictions[fit])
                length = hypot(length, sketch->predictions[fit][step] - mean);
        total += length / sqrt(count);
    }
    return total / (double)sketch->view->steps;
}

static void put_refits(Json *refits, const Score *score, const Sketch *sketch) {
    put_string(refits, "model", score->name);
    put_count(refits, "fit_rows", sketch->fit_rows);
    put_drawn(refits, "spread", spread_of(sketch));
    Json *curves = put_array(refits, "curves");
    for (size_t fit = 0; fit < sketch->count; fit++)
        if (sketch->predictions[fit])
            put_curve(curves, NULL, sketch->view, sketch->predictions[fit]);
}

bool pictures_add_view(Json *pictures, Study *study, const Score *subject, Json *ladders, double budget,
                       fl_error *error) {
    static const char *const roles[ROLES] = {"simple", "right", "flexible"};
    Lab *lab = &study->lab;
    const Score *pick = study->choice.pick;
    const Importance *importance = pick->importance ? pick->importance : subject->importance;
    View view;
    if (!view_make(&view, lab,
                   importance ? columns_by_importance(importance, lab->data->feature_count, &lab->arena)
                              : NULL,
                   error))
        return false;
    if (view.input_count == 0)
        return true;
    const Score *shown[ROLES] = {example_of(study, subject, VERDICT_UNDERFIT), pick,
                                 example_of(study, subject, VERDICT_OVERFIT)};
    Sketch sketches[ROLES] = {0}, refits = {0};
    for (size_t role = 0; role < ROLES; role++)
        if (shown[role] && shown[role] != pick)
            sketch_queue(&sketches[role], &view, &shown[role]->model, 1, view.rows.count, budget / ROLES);
    if (view.input_count == 1)
        sketch_queue(&refits, &view, &subject->model, REFITS,
                     study->request.subset_rows ? study->request.subset_rows : view.rows.count / 2,
                     budget / ROLES);
    if (!lab_run(lab, "drawing the charts", error) ||
        (study->fitted.state && !sketch_fitted(&sketches[RIGHT], &view, &study->fitted, error)))
        return false;
    Json *entry = put_object(pictures, "view"), *fits = put_object(entry, "fits");
    put_frame(entry, &view);
    for (size_t role = 0; role < ROLES; role++)
        if (sketches[role].count && sketches[role].predictions[0])
            put_fit(put_object(fits, roles[role]), shown[role], &sketches[role], ladders);
    if (refits.count)
        put_refits(put_object(entry, "refits"), subject, &refits);
    return true;
}
