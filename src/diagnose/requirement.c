#include "diagnose/requirement.h"

#include <math.h>

#include "base/text.h"
#include "measure/tally.h"

static bool read_measure(Requirement *requirement, const char *name, const char *class_id,
                         const char *const *classes, size_t class_count, fl_error *error) {
    bool recall = g_ascii_strcasecmp(name, "recall") == 0;
    if (!recall && g_ascii_strcasecmp(name, "precision") != 0)
        return *class_id ? fail(error, "only recall and precision take a class")
                         : (requirement->metric = metric_find(name, class_count > 0, error)) != NULL;
    requirement->share = recall ? SHARE_RECALL : SHARE_PRECISION;
    if (class_count == 0)
        return fail(error, "%s is for classes, and this target is a number", name);
    return *class_id ? class_find(class_id, classes, class_count, &requirement->class_id, error)
                     : fail(error, "name the class, as in %s(%s)", name, classes[1]);
}

static bool read_requirement(Requirement *requirement, const Metric *metric, const char *const *classes,
                             size_t class_count, fl_error *error) {
    g_auto(GStrv) parts =
        g_regex_split_simple("^\\s*(\\w+)\\s*(?:\\(\\s*(.*?)\\s*\\))?\\s*([<>])=?\\s*([^\\s%]+)(%?)\\s*$",
                             requirement->text, 0, 0);
    if (g_strv_length(parts) < 6 || !text_to_number(parts[4], &requirement->bound))
        return fail(error, "expected something like 'mae<=3' or 'recall(yes)>=0.9', in quotes so that the "
                           "shell leaves it alone");
    requirement->bound /= *parts[5] ? 100 : 1;
    requirement->at_least = *parts[3] == '>';
    if (!read_measure(requirement, parts[1], parts[2], classes, class_count, error))
        return false;
    if (requirement->metric && requirement->metric->loss == LOSS_COST && !metric->costs)
        return fail(error, "it needs --cost to say what mistakes cost");
    bool higher_is_better = !requirement->metric || metric_higher_is_better(requirement->metric);
    return higher_is_better == requirement->at_least ||
           fail(error, "a %s %s is better, so write %s", higher_is_better ? "higher" : "lower", parts[1],
                higher_is_better ? ">=" : "<=");
}

bool requirement_parse(Requirement *requirement, const char *text, const Metric *metric,
                       const char *const *classes, size_t class_count, fl_error *error) {
    *requirement = (Requirement){.text = text, .value = NAN, .interval = {NAN, NAN}};
    fl_error cause;
    return read_requirement(requirement, metric, classes, class_count, &cause) ||
           fail(error, "--require %s: %s", text, cause.message);
}

/* The pick was chosen for its score, which flatters its other measures by about the same ratio. */
static bool measure_metric(Requirement *requirement, const Study *study, const Score *score,
                           fl_error *error) {
    const Metric *metric = requirement->metric;
    const Choice *choice = &study->choice;
    Estimate loss;
    if (!held_out_loss(&study->lab, score, metric->loss, &loss, error))
        return false;
    Interval losses = lab_interval(&study->lab, metric->loss, loss);
    if (metric->loss == LOSS_WRONG_CLASS) {
        Share right = held_out_share(&study->lab, score, SHARE_RIGHT, 0);
        losses = (Interval){1 - right.interval.high, 1 - right.interval.low};
    }
    if (score == choice->pick && choice->optimism > 0)
        losses.high += loss.value * choice->optimism / choice->best->validation;
    double variance = scored_variance(study->lab.data, study->lab.plan);
    double one = metric_score(metric, losses.low, variance),
           other = metric_score(metric, losses.high, variance);
    requirement->value = metric_score(metric, loss.value, variance);
    requirement->interval = (Interval){fmin(one, other), fmax(one, other)};
    return true;
}

bool requirement_judge(Requirement *requirement, const Study *study, fl_error *error) {
    const Score *score = study_subject(study);
    if (!score || !score->held_out || !score_validated(score))
        return true;
    if (!requirement->metric) {
        Share share = held_out_share(&study->lab, score, requirement->share, requirement->class_id);
        requirement->value = share.value;
        requirement->interval = share.interval;
    } else if (!measure_metric(requirement, study, score, error)) {
        return false;
    }
    Interval interval = requirement->interval;
    double bound = requirement->bound;
    if (requirement->at_least ? interval.low >= bound : interval.high <= bound)
        requirement->fulfilment = REQUIREMENT_MET;
    else if (requirement->at_least ? interval.high < bound : interval.low > bound)
        requirement->fulfilment = REQUIREMENT_NOT_MET;
    return true;
}
