#include "metric/metric.h"

#include <math.h>

#include "base/vector.h"
#include "metric/rank.h"

static const Metric METRICS[] = {
    {"rmse", "RMSE", LOSS_SQUARED, SCORE_ROOT, false},
    {"mse", "MSE", LOSS_SQUARED, SCORE_MEAN, false},
    {"mae", "MAE", LOSS_ABSOLUTE, SCORE_MEAN, false},
    {"r2", "R²", LOSS_SQUARED, SCORE_EXPLAINED, false},
    {"cost", "cost", LOSS_COST, SCORE_MEAN, false},
    {"logloss", "log loss", LOSS_LOG, SCORE_MEAN, true},
    {"brier", "Brier score", LOSS_SQUARED, SCORE_MEAN, true},
    {"error", "error rate", LOSS_WRONG_CLASS, SCORE_MEAN, true},
    {"accuracy", "accuracy", LOSS_WRONG_CLASS, SCORE_COMPLEMENT, true},
    {"auc", "AUC", LOSS_RANK, SCORE_COMPLEMENT, true},
    {"cost", "cost", LOSS_COST, SCORE_MEAN, true},
};

/* A sure and wrong prediction costs 34.5 rather than infinity, so that one row cannot erase all the others.
 */
static const double LEAST_PROBABILITY = 1e-15;

const Metric *metric_find(const char *name, bool for_classes, fl_error *error) {
    g_autoptr(GString) choices = g_string_new(NULL);
    const char *hint = "";
    for (const Metric *metric = METRICS; metric < METRICS + G_N_ELEMENTS(METRICS); metric++) {
        bool named = !name || g_ascii_strcasecmp(name, metric->name) == 0;
        if (metric->for_classes == for_classes && named)
            return metric;
        if (metric->for_classes == for_classes)
            g_string_append_printf(choices, "%s%s", choices->len ? ", " : "", metric->name);
        else if (named)
            hint = for_classes ? ", or pass --task regression" : ", or pass --task classification";
    }
    error_set(error, FL_BAD_INPUT, "'%s' is not a metric for %s; choose from %s%s", name,
              for_classes ? "classes" : "a numeric target", choices->str, hint);
    return NULL;
}

const Metric *metric_make(const char *name, const char *const *costs, const char *const *classes,
                          size_t class_count, Arena *arena, fl_error *error) {
    const Metric *plain = metric_find(name || !costs ? name : "cost", class_count > 0, error);
    if (plain && plain->loss == LOSS_COST && !costs) {
        error_set(error, FL_BAD_INPUT, "--metric cost needs --cost to say what mistakes cost");
        return NULL;
    }
    if (!plain || !costs)
        return plain;
    Metric *metric = arena_copy(arena, plain, 1, sizeof *plain);
    if (!metric) {
        fail_memory(error);
        return NULL;
    }
    metric->costs = costs_parse(costs, classes, class_count, arena, error);
    return metric->costs ? metric : NULL;
}

double metric_score(const Metric *metric, double loss, double variance) {
    switch (metric->form) {
    case SCORE_ROOT:
        return sqrt(loss);
    case SCORE_COMPLEMENT:
        return 1 - MIN(loss, isnan(loss) ? loss : 1);
    case SCORE_EXPLAINED:
        return 1 - loss / variance;
    default:
        return loss;
    }
}

bool metric_higher_is_better(const Metric *metric) {
    return metric->form == SCORE_COMPLEMENT || metric->form == SCORE_EXPLAINED;
}

VECTORISED static void squared_losses(const Outcomes *outcomes, double *restrict losses) {
    const double *target = outcomes->target;
    size_t rows = outcomes->rows;
    bool one_hot = outcomes->outputs > 1;
    for (size_t output = 0; output < outcomes->outputs; output++) {
        const double *predictions = outcomes->predictions + output * rows;
        for (size_t row = 0; row < rows; row++) {
            double miss = predictions[row] - (!one_hot                        ? target[row]
                                              : target[row] == (double)output ? 1.0
                                                                              : 0.0);
            losses[row] = (output ? losses[row] : 0) + miss * miss;
        }
    }
}

bool row_losses(Loss loss, const Outcomes *outcomes, double *losses, fl_error *error) {
    const double *target = outcomes->target, *predictions = outcomes->predictions;
    size_t rows = outcomes->rows, outputs = outcomes->outputs;
    switch (loss) {
    case LOSS_SQUARED:
        squared_losses(outcomes, losses);
        break;
    case LOSS_ABSOLUTE:
        for (size_t row = 0; row < rows; row++)
            losses[row] = fabs(predictions[row] - target[row]);
        break;
    case LOSS_LOG:
        for (size_t row = 0; row < rows; row++)
            losses[row] = class_probability(predictions + row, rows, outputs, (size_t)target[row]);
        for (size_t row = 0; row < rows; row++)
            losses[row] = -log(CLAMP(losses[row], LEAST_PROBABILITY, 1));
        break;
    case LOSS_WRONG_CLASS:
        for (size_t row = 0; row < rows; row++)
            losses[row] =
                decide(outcomes->decider, predictions + row, rows, outputs, MAX(outputs, 2)) != target[row];
        break;
    case LOSS_COST:
        for (size_t row = 0; row < rows; row++)
            losses[row] = cost_of(outcomes->decider.costs, target[row],
                                  decide(outcomes->decider, predictions + row, rows, outputs,
                                         outcomes->decider.costs->classes));
        break;
    case LOSS_RANK:
        return rank_losses(outcomes, losses, error);
    }
    return true;
}
