#include "run/pictures.h"

#include <math.h>

#include "measure/refit.h"
#include "measure/tally.h"
#include "measure/thresholds.h"
#include "run/document_evidence.h"

enum { MOST_RESIDUALS = 400, MOST_TERMS = 25, MOST_DRAWN_RUNGS = 200, SPREAD_ROWS = 1000 };

/* Nobody notices this many nanoseconds, so a quick study may spend them too. */
static const double UNNOTICED = 5e7;

static double pictures_budget(Study *study) {
    Lab *lab = &study->lab;
    double cost = 0;
    EACH_LADDER (ladder, study->ladders)
        for (Bundle *bundle = ladder_bundles(lab, ladder, NULL); bundle; bundle = bundle->next)
            cost += lab_cost(lab, &bundle->strand, ladder->share) * (double)lab->plan->cut_count;
    return fmax(cost / 10, UNNOTICED);
}

static void put_intervals(Json *pictures, const Study *study) {
    const Lab *lab = &study->lab;
    Scale scale = {study, NULL, NAN, scored_variance(lab->data, lab->plan)};
    Json *ladders = put_array(pictures, "intervals");
    EACH_LADDER (ladder, study->ladders) {
        Json *rungs = put_array(ladders, NULL);
        EACH_RUNG (score, ladder) {
            Interval losses = score_validated(score)
                                  ? lab_interval(lab, lab->metric->loss, loss_estimate(lab, score))
                                  : (Interval){NAN, NAN};
            put_pair(rungs, NULL, round_to_digits(validation_score(&scale, losses.low), 6),
                     round_to_digits(validation_score(&scale, losses.high), 6));
        }
    }
}

/* From the first round of the folds, so that a row is not drawn once for each round. */
static void put_residuals(Json *pictures, const Lab *lab, const Score *score) {
    const Plan *plan = lab->plan;
    size_t cuts = plan->cut_count / plan->options.repeats;
    size_t stride = (plan->scored / plan->options.repeats) / MOST_RESIDUALS + 1;
    Json *residuals = put_object(pictures, "residuals");
    put_string(residuals, "model", score->name);
    Json *points = put_array(residuals, "points");
    for (const Cut *cut = plan->cuts; cut < plan->cuts + cuts; cut++)
        for (size_t at = (stride - cut->offset % stride) % stride; at < cut->score.count; at += stride) {
            double predicted = score->held_out[cut->offset + at];
            Json *point = put_array(points, NULL);
            put_number(point, NULL, predicted);
            put_drawn(point, NULL, lab->data->target[cut->score.index[at]] - predicted);
        }
}

static void put_thresholds(Json *pictures, const Lab *lab, const Score *score) {
    double costs[THRESHOLD_STEPS];
    threshold_costs(lab, score, costs);
    Json *list = put_array(pictures, "thresholds");
    for (size_t step = 1; step < THRESHOLD_STEPS; step++) {
        Json *point = put_array(list, NULL);
        put_number(point, NULL, (double)step / THRESHOLD_STEPS);
        put_drawn(point, NULL, costs[step]);
    }
}

/* The standard deviation of the numeric column of that name; 1 for any other term. */
static double term_unit(const Lab *lab, const char *term) {
    for (const Feature *feature = lab->data->features;
         feature < lab->data->features + lab->data->feature_count; feature++) {
        if (feature->levels || !g_str_equal(feature->name, term))
            continue;
        Rows pool = lab->plan->pool;
        double count = 0, mean = 0, squares = 0;
        for (size_t at = 0; at < pool.count; at += pool.count / SPREAD_ROWS + 1) {
            double value = feature->values[pool.index[at]], miss = value - mean;
            if (isnan(value))
                continue;
            mean += miss / ++count;
            squares += miss * (value - mean);
        }
        return sqrt(squares / count);
    }
    return 1;
}

static double term_effect(const Score *score, size_t term, double unit) {
    return term < score->coefficients.count ? unit * score->coefficients.values[term] : NAN;
}

/* The terms that reach the largest effects, of the first output. Term 0 is the intercept. */
static void put_terms(Json *list, const Lab *lab, const Ladder *ladder) {
    const Coefficients *terms = &ladder->scores->coefficients;
    g_autofree double *units = g_new0(double, terms->count), *peaks = g_new0(double, terms->count);
    for (size_t term = 1; term < terms->count; term++) {
        units[term] = term_unit(lab, terms->terms[term]);
        EACH_RUNG (score, ladder)
            peaks[term] = fmax(peaks[term], fabs(term_effect(score, term, units[term])));
    }
    while (get_length(list, "") < MOST_TERMS) {
        size_t largest = 0;
        for (size_t term = 1; term < terms->count; term++)
            largest = peaks[term] > peaks[largest] ? term : largest;
        if (largest == 0)
            return;
        peaks[largest] = 0;
        Json *entry = put_object(list, NULL);
        put_string(entry, "term", terms->terms[largest]);
        Json *effects = put_array(entry, "effects");
        EACH_RUNG (score, ladder)
            put_drawn(effects, NULL, term_effect(score, largest, units[largest]));
    }
}

static bool is_penalty_ladder(const Ladder *ladder) {
    const Family *family = ladder->pattern.family;
    return family->coefficients && family_option(family, "lambda") == 0 && ladder->count > 1 &&
           ladder->count <= MOST_DRAWN_RUNGS;
}

/* Of the pick's ladder, or else of the first that the user asked for. */
static bool put_shrinkage(Json *pictures, Study *study, fl_error *error) {
    const Ladder *chosen = NULL;
    size_t position = 0, at = 0;
    EACH_LADDER (ladder, study->ladders) {
        bool wanted = (study->choice.pick && study->choice.pick->ladder == ladder) ||
                      (!chosen && ladder->origin == ORIGIN_USER);
        if (wanted && is_penalty_ladder(ladder)) {
            chosen = ladder;
            position = at;
        }
        at++;
    }
    if (!chosen)
        return true;
    refit_queue_coefficients(&study->lab, chosen);
    if (!lab_run(&study->lab, "drawing the charts", error))
        return false;
    if (chosen->scores->coefficients.count > 1 && chosen->scores->next->coefficients.count > 1) {
        Json *shrinkage = put_object(pictures, "shrinkage");
        put_count(shrinkage, "ladder", position);
        put_terms(put_array(shrinkage, "terms"), &study->lab, chosen);
    }
    return true;
}

bool document_pictures(Json *document, Study *study, fl_error *error) {
    const Lab *lab = &study->lab;
    const Score *judged = study_subject(study);
    const Score *subject =
        study->request.is_check && study->diagnosis_count ? study->diagnoses->score : study->choice.pick;
    Json *pictures = put_object(document, "pictures");
    put_intervals(pictures, study);
    if (judged && judged->held_out && score_validated(judged) && lab->data->classes == 0)
        put_residuals(pictures, lab, judged);
    if (judged && judged->held_out && score_validated(judged) && lab->data->classes == 2)
        put_thresholds(pictures, lab, judged);
    return put_shrinkage(pictures, study, error) &&
           (!subject || !study->choice.pick ||
            pictures_add_view(pictures, study, subject, get_json(document, "ladders"), pictures_budget(study),
                              error));
}
