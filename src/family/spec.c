#include "family/spec.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "family/widths.h"

/* A range of an option that is not a whole number gets this many rungs, spaced by ratio unless it touches 0.
 */
enum { REAL_RANGE_RUNGS = 21 };

typedef struct {
    const ModelOption *option;
    double values[MOST_RUNGS];
    size_t count;
} Values;

static bool fail_too_long(fl_error *error) {
    return fail(error, "that is more than the limit of %d rungs; list fewer, as in 1/3/10/30", MOST_RUNGS);
}

static bool read_word(const ModelOption *option, const char *word, double *value, fl_error *error) {
    for (size_t position = 0; option->words[position]; position++)
        if (g_ascii_strcasecmp(word, option->words[position]) == 0) {
            *value = (double)position;
            return true;
        }
    g_autofree char *all = g_strjoinv(", ", (char **)option->words);
    return fail(error, "%s is one of %s, not '%s'", option->name, all, word);
}

static bool read_value(const Values *values, char *word, double *value, fl_error *error) {
    const ModelOption *option = values->option;
    if (option->words)
        return read_word(option, g_strstrip(word), value, error);
    if (option->is_widths)
        return widths_parse(g_strstrip(word), value, error);
    if ((isinf(option->fallback) || option->infinity) &&
        g_ascii_strcasecmp(g_strstrip(word), option_infinity(option)) == 0) {
        *value = INFINITY;
        return true;
    }
    if (!text_to_number(g_strstrip(word), value) || (option->whole && *value != floor(*value)))
        return fail(error, "%s needs a %snumber, a list such as 1/3/10 or a range such as 1..5, not '%s'",
                    option->name, option->whole ? "whole " : "", word);
    if (*value < option->least || *value > option->most)
        return fail(error, "%s must be at %s %s", option->name, *value < option->least ? "least" : "most",
                    exact_text(*value < option->least ? option->least : option->most).text);
    return true;
}

static bool add_value(Values *values, double value, fl_error *error) {
    for (size_t i = 0; i < values->count; i++)
        if (values->values[i] == value)
            return true;
    if (values->count == MOST_RUNGS)
        return fail_too_long(error);
    values->values[values->count++] = value;
    return true;
}

static bool add_range(Values *values, double first, double last, fl_error *error) {
    if (values->option->is_widths && fmax(first, last) > WIDEST_LAYER)
        return fail(error, "a range is for a single layer; list deeper networks, as in 8x8/16x16");
    double steps = values->option->whole ? fabs(last - first) : REAL_RANGE_RUNGS - 1;
    if (!(steps < MOST_RUNGS))
        return fail_too_long(error);
    for (size_t step = 0; step < (size_t)steps; step++) {
        double along = (double)step / steps;
        bool by_ratio = !values->option->whole && first > 0 && last > 0;
        double value =
            by_ratio ? exp(log(first) + along * (log(last) - log(first))) : first + along * (last - first);
        if (step > 0)
            value = values->option->whole
                        ? round(value)
                        : CLAMP(round_to_digits(value, 3), fmin(first, last), fmax(first, last));
        if (!add_value(values, step == 0 ? first : value, error))
            return false;
    }
    return add_value(values, last, error);
}

static bool read_values(Values *values, const char *text, fl_error *error) {
    g_auto(GStrv) items = g_strsplit(*text ? text : " ", "/", 0);
    for (char **item = items; *item; item++) {
        g_auto(GStrv) ends = g_strsplit(**item ? *item : " ", "..", 2);
        double first = 0, last = 0;
        if (!read_value(values, ends[0], &first, error))
            return false;
        if (ends[1] ? !read_value(values, ends[1], &last, error) || !add_range(values, first, last, error)
                    : !add_value(values, first, error))
            return false;
    }
    return true;
}

/* Each model so far becomes one for each value. */
static bool multiply(Spec *spec, const Values *values, size_t position, Arena *arena, fl_error *error) {
    if (spec->count * values->count > MOST_RUNGS)
        return fail_too_long(error);
    Model *models = ARENA_NEW(arena, Model, spec->count * values->count);
    if (!models)
        return fail_memory(error);
    for (size_t i = 0; i < spec->count * values->count; i++) {
        models[i] = spec->models[i / values->count];
        models[i].rung.value[position] = values->values[i % values->count];
    }
    *spec = (Spec){models, spec->count * values->count};
    return true;
}

static bool set_target(Spec *spec, const char *value, fl_error *error) {
    if (g_ascii_strcasecmp(value, "log") != 0)
        return fail(error, "the only setting of target is target=log");
    for (size_t i = 0; i < spec->count; i++)
        spec->models[i].log_target = true;
    return true;
}

static bool apply_setting(Spec *spec, const char *setting, bool *given, Arena *arena, fl_error *error) {
    const Family *family = spec->models[0].family;
    g_auto(GStrv) sides = g_strsplit(*setting ? setting : " ", "=", 2);
    const char *names[RUNG_OPTIONS + 2] = {NULL}, *name = g_strstrip(sides[0]);
    if (!sides[1])
        return fail(error, "expected option=value, not '%s'; a list is written with slashes, as in 1/3/10",
                    name);
    if (g_ascii_strcasecmp(name, "target") == 0)
        return set_target(spec, g_strstrip(sides[1]), error);
    for (size_t position = 0; position < family->option_count; position++) {
        names[position] = family->options[position].name;
        const char *alias = family->options[position].alias;
        if (g_ascii_strcasecmp(name, names[position]) != 0 &&
            !(alias && g_ascii_strcasecmp(name, alias) == 0))
            continue;
        if (given[position])
            return fail(error, "%s is given twice; a list is written with slashes, as in 1/3/10", name);
        given[position] = true;
        Values values = {.option = &family->options[position]};
        return read_values(&values, sides[1], error) && multiply(spec, &values, position, arena, error);
    }
    names[family->option_count] = "target";
    g_autofree char *all = g_strjoinv(", ", (char **)names);
    return fail(error, "%s has no option '%s'; did you mean '%s'? It takes %s", family->name, name,
                text_nearest(name, names), all);
}

static const Family *find_family(const char *name, fl_error *error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t position = 0; family_at(position); position++) {
        if (g_ascii_strcasecmp(name, family_at(position)->name) == 0)
            return family_at(position);
        g_ptr_array_add(names, (void *)family_at(position)->name);
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *all = g_strjoinv(", ", (char **)names->pdata);
    error_set(error, FL_BAD_INPUT, "there is no family '%s'; did you mean '%s'? The families are %s", name,
              text_nearest(name, (const char *const *)names->pdata), all);
    return NULL;
}

bool spec_parse(Spec *spec, const char *text, Arena *arena, fl_error *error) {
    g_auto(GStrv) halves = g_strsplit(*text ? text : " ", ":", 2);
    const Family *family = find_family(g_strstrip(halves[0]), error);
    if (!family)
        return false;
    Model model = model_default(family);
    *spec = (Spec){arena_copy(arena, &model, 1, sizeof model), 1};
    if (!spec->models)
        return fail_memory(error);
    g_auto(GStrv) settings = g_strsplit(halves[1] ? halves[1] : "", ",", 0);
    bool given[RUNG_OPTIONS] = {false};
    for (char **setting = settings; *setting; setting++)
        if (!apply_setting(spec, *setting, given, arena, error))
            return false;
    /* `tree:leaf=5` is one tree of any depth, whereas `lasso:mix=0.5` still has its penalty to find. */
    for (size_t i = 0; *settings && family->option_count && !given[0] && i < spec->count; i++)
        spec->models[i].rung.value[0] = family->options[0].fallback;
    return true;
}
