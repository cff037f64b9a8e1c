#include "family/model.h"

#include <math.h>
#include <string.h>

#include "base/sort.h"
#include "base/text.h"
#include "family/registry.h"
#include "family/widths.h"

#define LIST_FAMILY(name) &name##_family,
static const Family *const FAMILIES[] = {EACH_FAMILY(LIST_FAMILY)};

const Family *family_at(size_t position) {
    return position < G_N_ELEMENTS(FAMILIES) ? FAMILIES[position] : NULL;
}

size_t family_position(const Family *family) {
    size_t position = 0;
    while (family_at(position) && family_at(position) != family)
        position++;
    return position;
}

Model model_default(const Family *family) {
    Model model = {.family = family};
    for (size_t option = 0; option < family->option_count; option++)
        model.rung.value[option] = option == 0 ? NAN : family->options[option].fallback;
    return model;
}

double model_option(const Model *model, const char *name, double absent) {
    for (size_t option = 0; option < model->family->option_count; option++)
        if (strcmp(model->family->options[option].name, name) == 0)
            return model->rung.value[option];
    return absent;
}

bool model_is_ladder(const Model *model) {
    return isnan(model->rung.value[0]);
}

bool option_is_less(const ModelOption *option, double left, double right) {
    return option->is_widths && !isnan(left + right) ? widths_are_smaller(left, right) : left < right;
}

const char *option_infinity(const ModelOption *option) {
    return option->infinity ? option->infinity : "none";
}

size_t family_option(const Family *family, const char *name) {
    size_t position = 0;
    while (position < family->option_count && strcmp(family->options[position].name, name) != 0)
        position++;
    return position;
}

int model_compare(const Model *left, const Model *right) {
    if (left->family != right->family)
        return family_position(left->family) < family_position(right->family) ? -1 : 1;
    if (left->log_target != right->log_target)
        return left->log_target ? 1 : -1;
    for (size_t option = 0; option < left->family->option_count; option++) {
        double a = left->rung.value[option], b = right->rung.value[option];
        if (same_value(a, b))
            continue;
        const ModelOption *about = &left->family->options[option];
        return option_is_less(about, a, b) == (about->flexibility >= 0) ? -1 : 1;
    }
    return 0;
}

bool model_on_same_ladder(const Model *left, const Model *right) {
    Model aligned = *left;
    aligned.rung.value[0] = right->rung.value[0];
    return model_compare(&aligned, right) == 0;
}

bool model_shares_fit(const Model *left, const Model *right) {
    if (left->family != right->family || left->log_target != right->log_target)
        return false;
    for (size_t option = 0; option < left->family->option_count; option++)
        if (!left->family->options[option].shared && left->rung.value[option] != right->rung.value[option])
            return false;
    return true;
}

static void append_value(GString *text, const ModelOption *option, double value) {
    if (option->is_widths)
        widths_append(text, value);
    else
        g_string_append(text, option->words  ? option->words[(size_t)value]
                              : isinf(value) ? option_infinity(option)
                                             : exact_text(value).text);
}

const char *model_name(const Model *model, Arena *arena) {
    g_autoptr(GString) name = g_string_new(model->family->name);
    char joint = ':';
    for (size_t position = 0; position < model->family->option_count; position++) {
        const ModelOption *option = &model->family->options[position];
        double value = model->rung.value[position];
        if (isnan(value) || (position > 0 && value == option->fallback))
            continue;
        g_string_append_printf(name, "%c%s=", joint, option->name);
        append_value(name, option, value);
        joint = ',';
    }
    if (model->log_target)
        g_string_append_printf(name, "%ctarget=log", joint);
    return arena_printf(arena, "%s", name->str);
}
