#include "metric/costs.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/text.h"

bool class_find(const char *name, const char *const *classes, size_t count, size_t *position,
                fl_error *error) {
    for (int exact = 1; exact >= 0; exact--)
        for (*position = 0; *position < count; ++*position)
            if ((exact ? strcmp : g_ascii_strcasecmp)(name, classes[*position]) == 0)
                return true;
    g_autofree const char **ended = g_new0(const char *, count + 1);
    memcpy(ended, classes, count * sizeof *ended);
    return fail(error, "there is no class '%s'; did you mean '%s'?", name, text_nearest(name, ended));
}

/* `*` gives SIZE_MAX. */
static bool find_side(char *name, const char *const *classes, size_t count, size_t *position,
                      fl_error *error) {
    *position = SIZE_MAX;
    return strcmp(g_strstrip(name), "*") == 0 || class_find(name, classes, count, position, error);
}

/* A class's name may itself have a colon, so each is tried as the divider. */
static bool set_prices(Costs *costs, const char *mistake, double price, const char *const *classes,
                       fl_error *error) {
    error_set(error, FL_BAD_INPUT, "expected ACTUAL:PREDICTED=N, such as %s:%s=5", classes[1], classes[0]);
    for (const char *colon = strchr(mistake, ':'); colon; colon = strchr(colon + 1, ':')) {
        g_autofree char *left = g_strndup(mistake, (size_t)(colon - mistake));
        g_autofree char *right = g_strdup(colon + 1);
        size_t actual = 0, predicted = 0, count = costs->classes;
        if (!find_side(left, classes, count, &actual, error) ||
            !find_side(right, classes, count, &predicted, error))
            continue;
        for (size_t at = 0; at < count * count; at++) {
            bool is_mistake = at / count != at % count;
            if ((at / count == actual || (actual == SIZE_MAX && is_mistake)) &&
                (at % count == predicted || (predicted == SIZE_MAX && is_mistake)))
                costs->prices[at] = price;
        }
        return true;
    }
    return false;
}

static bool apply_entry(Costs *costs, const char *entry, const char *const *classes, fl_error *error) {
    const char *equals = strrchr(entry, '=');
    double price = 0;
    if (!equals || !text_to_number(equals + 1, &price) || price < 0 || price > 1e15)
        return fail(error, "expected a price from 0 to 1e15 after an equals sign");
    g_autofree char *mistake = g_strstrip(g_strndup(entry, (size_t)(equals - entry)));
    if (costs->classes)
        return set_prices(costs, mistake, price, classes, error);
    bool over = g_ascii_strcasecmp(mistake, "over") == 0;
    if ((!over && g_ascii_strcasecmp(mistake, "under") != 0) || price == 0)
        return fail(error, "for a numeric target, give over=N or under=N: the price, above 0, of predicting "
                           "a unit too high or too low");
    *(over ? &costs->over : &costs->under) = price;
    return true;
}

/* An entry may be several with commas between them, but a class's name may have commas too. */
static char **split_entry(const char *entry) {
    return g_regex_split_simple("(?<=[0-9.]),(?=[^=]*=)", entry, 0, 0);
}

const Costs *costs_parse(const char *const *entries, const char *const *classes, size_t class_count,
                         Arena *arena, fl_error *error) {
    Costs *costs =
        arena_copy(arena, &(Costs){class_count, ARENA_NEW(arena, double, class_count *class_count), 1, 1}, 1,
                   sizeof *costs);
    if (arena->failed) {
        fail_memory(error);
        return NULL;
    }
    for (size_t at = 0; at < class_count * class_count; at++)
        costs->prices[at] = at / class_count != at % class_count;
    for (; *entries; entries++) {
        fl_error cause;
        if (apply_entry(costs, *entries, classes, &cause))
            continue;
        g_auto(GStrv) pieces = split_entry(*entries);
        for (char **piece = pieces; *piece; piece++)
            if (!apply_entry(costs, *piece, classes, &cause)) {
                error_set(error, FL_BAD_INPUT, "--cost %s: %s", *piece, cause.message);
                return NULL;
            }
    }
    return costs;
}

size_t likeliest_class(const double *predictions, size_t stride, size_t outputs) {
    size_t likeliest = outputs == 1 && *predictions > 0.5;
    for (size_t class_id = 1; class_id < outputs; class_id++)
        if (predictions[class_id * stride] > predictions[likeliest * stride])
            likeliest = class_id;
    return likeliest;
}

double decide(Decider decider, const double *predictions, size_t stride, size_t outputs, size_t classes) {
    if (classes == 0)
        return *predictions + decider.adjustment;
    if (!decider.costs)
        return (double)likeliest_class(predictions, stride, outputs);
    double tilt = decider.adjustment != 0 ? exp(decider.adjustment) : 1, least = INFINITY;
    size_t cheapest = 0;
    for (size_t choice = 0; choice < classes; choice++) {
        double expected = 0;
        for (size_t actual = 0; actual < classes; actual++)
            expected += (actual == 1 ? tilt : 1) * class_probability(predictions, stride, outputs, actual) *
                        decider.costs->prices[actual * classes + choice];
        if (expected < least) {
            least = expected;
            cheapest = choice;
        }
    }
    return (double)cheapest;
}

/* Elkan (2001), "The foundations of cost-sensitive learning". */
double decider_threshold(Decider decider) {
    if (!decider.costs)
        return 0.5;
    const double *prices = decider.costs->prices;
    double false_alarm = prices[1] - prices[0], miss = prices[2] - prices[3];
    return false_alarm / (false_alarm + exp(decider.adjustment) * miss);
}

double cost_of(const Costs *costs, double actual, double decided) {
    if (costs->classes)
        return costs->prices[(size_t)actual * costs->classes + (size_t)decided];
    return decided > actual ? costs->over * (decided - actual) : costs->under * (actual - decided);
}
