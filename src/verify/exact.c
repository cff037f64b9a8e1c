/* Which of a run's fits can be redone exactly, and comparing them with what it says. */
#include <math.h>

#include "base/text.h"
#include "family/spec.h"
#include "measure/tally.h"
#include "split/choose.h"
#include "verify/checks.h"
#include "verify/rational.h"

enum { MOST_ROWS = 1000, MOST_CUTS_REDONE = 100, MOST_EPOCHS_REDONE = 100 };

/* In products of two terms, over all fits: a few seconds. The pick comes first. */
static const double MOST_WORK = 3e6;

typedef struct {
    Verification *verification;
    double work_left;
    size_t redone, passed_over;
} Redoing;

static bool is_plain_and_small(const Stored *stored) {
    const Dataset *data = &stored->data;
    bool plain = !data->classes && data->rows <= MOST_ROWS && !stored->metric->costs;
    for (size_t feature = 0; plain && feature < data->feature_count; feature++)
        for (size_t row = 0; row < data->rows; row++)
            plain = plain && !data->features[feature].levels && !isnan(data->features[feature].values[row]);
    return plain;
}

static double weight_of(const Dataset *data, Rows rows) {
    double weight = 0;
    for (size_t at = 0; at < rows.count; at++)
        weight += dataset_weight(data, rows.index[at]);
    return weight;
}

static void compare(Verification *verification, const char *model, const char *what, double said,
                    double exact, double tolerance) {
    check(verification, fabs(said - exact) <= tolerance, "%s: %s is %s, and exact arithmetic gives %s", model,
          what, exact_text(said).text, exact_text(exact).text);
}

/* Adds each cut's losses and weights, on its fitting rows and then on its held-out ones. */
static bool redo_cuts(const Verification *verification, size_t degree, double lambda, double losses[2],
                      double weights[2]) {
    const Plan *plan = &verification->plan;
    const Stored *stored = &verification->stored;
    for (size_t cut = 0; cut < MAX(plan->cut_count, 1); cut++) {
        g_auto(Arena) arena = {0};
        Resample resample = {.fit = stored->test.fit};
        if (plan->cut_count > 0 && !plan_resample(plan, cut, &arena, &resample, &(fl_error){0}))
            return false;
        g_autoptr(Rational) rational = rational_new(&stored->data, degree, resample.fit);
        if (!rational || !rational_solve(rational, lambda))
            return false;
        for (size_t side = 0; side < 2; side++) {
            losses[side] += rational_loss(rational, side ? resample.score : resample.fit,
                                          stored->metric->loss == LOSS_ABSOLUTE);
            weights[side] += weight_of(&stored->data, side ? resample.score : resample.fit);
        }
    }
    return true;
}

static void redo_least_squares(Redoing *redoing, Json *rung, const Model *model) {
    Verification *verification = redoing->verification;
    const Stored *stored = &verification->stored;
    const Plan *plan = &verification->plan;
    const Dataset *data = &stored->data;
    size_t degree = (size_t)model_option(model, "degree", 0);
    double terms = choice_count(data->feature_count + degree, degree), losses[2] = {0}, weights[2] = {0};
    double work = (double)MAX(plan->cut_count, 1) * terms * terms * ((double)data->rows + 10 * terms) *
                  fmax((double)(degree * degree) / 16, 1); /* high powers are long numbers */
    if (plan->cut_count > MOST_CUTS_REDONE || work > redoing->work_left ||
        !redo_cuts(verification, degree, model_option(model, "lambda", 0), losses, weights)) {
        redoing->passed_over++;
        return;
    }
    redoing->work_left -= work;
    redoing->redone++;
    /* Six digits, or what rounding leaves of an error that is truly 0. */
    double floor = 1e-8 * fmax(fabs(get_number(verification->result, "constant/train")),
                               stored->metric->form == SCORE_EXPLAINED);
    for (size_t side = 0; side < (plan->cut_count ? 2 : 1); side++) {
        double exact =
            metric_score(stored->metric, losses[side] / weights[side],
                         side ? scored_variance(data, plan) : target_variance(data, stored->test.fit));
        compare(verification, get_string(rung, "model"), side ? "the validation score" : "the training score",
                get_number(rung, side ? "validation" : "train"), exact, 1e-6 * fabs(exact) + floor);
    }
}

static bool is_least_squares(const Model *model) {
    const char *family = model->family->name;
    bool ridge_on_columns = strcmp(family, "ridge") == 0 && model_option(model, "degree", 1) == 1;
    return !model->log_target &&
           (strcmp(family, "constant") == 0 || strcmp(family, "poly") == 0 || ridge_on_columns);
}

/* Every option but these must be at its fallback, which is plain descent on the full batch. */
static bool is_plain_descent(const Model *model) {
    static const char *const allowed[] = {"epochs", "rate", "init", "intercept", "scale", NULL};
    bool plain = strcmp(model->family->name, "sgd") == 0 && isfinite(model_option(model, "rate", NAN));
    for (size_t option = 0; plain && option < model->family->option_count; option++)
        plain = g_strv_contains(allowed, model->family->options[option].name) ||
                model->rung.value[option] == model->family->options[option].fallback;
    /* A start, or a missing intercept, in standardised units would involve square roots. */
    return plain && (model_option(model, "scale", 1) == 0 ||
                     (isinf(model_option(model, "init", NAN)) && model_option(model, "intercept", 1) != 0));
}

static void redo_descent(Redoing *redoing, Json *trace, const Model *model) {
    Verification *verification = redoing->verification;
    const Stored *stored = &verification->stored;
    const Dataset *data = &stored->data;
    Rows rows = stored->test.fit;
    g_autoptr(Rational) rational =
        verification->plan.cut_count <= 1 && is_plain_descent(model) ? rational_new(data, 1, rows) : NULL;
    *(rational ? &redoing->redone : &redoing->passed_over) += 1;
    if (!rational)
        return;
    bool intercept = model_option(model, "intercept", 1) != 0,
         standardised = model_option(model, "scale", 1) != 0;
    double start = model_option(model, "init", NAN), first = get_number(trace, "loss/0");
    for (size_t term = 1; isfinite(start) && term < rational->count; term++)
        mpq_set_d(rational->weights[term], start);
    if (standardised)
        mpq_div(rational->weights[0], rational->sums[0][rational->count], rational->sums[0][0]);
    for (size_t epoch = 0; epoch < MIN(get_length(trace, "loss"), (size_t)MOST_EPOCHS_REDONE + 1); epoch++) {
        double exact = rational_loss(rational, rows, false) / weight_of(data, rows),
               said = get_number(get_item(trace, "loss", epoch), "");
        double work =
            (double)((epoch + 1) * rational->count * rational->count * (rows.count + rational->count)) / 10;
        if (isnan(said) || (redoing->work_left -= work) < 0)
            break;
        g_autofree char *what = g_strdup_printf("the loss after %zu epochs", epoch);
        /* The trainer works in single precision, whose rounding a rate past the limit magnifies each epoch.
         */
        compare(verification, get_string(trace, "model"), what, said, exact,
                1e-4 * exact + 1e-6 * sqrt(first * fmax(exact, 1e-6 * first)));
        if (exact > 1e3 * first)
            break;
        rational_descend(rational, model_option(model, "rate", NAN), intercept, standardised);
    }
}

static void redo(Redoing *redoing, Json *entry, bool is_trace) {
    g_auto(Arena) arena = {0};
    Spec spec;
    if (!spec_parse(&spec, get_string(entry, "model"), &arena, &(fl_error){0}) ||
        model_is_ladder(spec.models))
        return;
    if (is_trace)
        redo_descent(redoing, entry, spec.models);
    else if (is_least_squares(spec.models) && get_json(entry, "train"))
        redo_least_squares(redoing, entry, spec.models);
}

bool verify_exactly(Verification *verification, fl_error *error) {
    Json *result = verification->result;
    Redoing redoing = {verification, MOST_WORK};
    if (is_plain_and_small(&verification->stored)) {
        checks_begin(verification, "exact", "linear fits agree with exact rational arithmetic");
        EACH_ITEM (trace, result, "traces")
            redo(&redoing, trace, true);
        redo(&redoing, get_json(result, "pick"), false);
        EACH_ITEM (ladder, result, "ladders")
            EACH_ITEM (rung, ladder, "rungs") {
                if (!crew_continue(&verification->crew, error))
                    return false;
                if (strcmp(get_string(ladder, "origin"), "user") == 0 &&
                    strcmp(get_string(rung, "model"), get_string(result, "pick/model")) != 0)
                    redo(&redoing, rung, false);
            }
    }
    Json *exact = put_object(verification->document, "exact");
    put_count(exact, "redone", redoing.redone);
    put_count(exact, "passed_over", redoing.passed_over);
    return true;
}
