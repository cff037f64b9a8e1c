#include "api/settings.h"

#include <math.h>
#include <string.h>

#include "api/options.h"
#include "base/text.h"

fl_settings *fl_settings_new(void) {
    fl_settings *settings = g_new0(fl_settings, 1);
    settings->sample.sealed_share = settings->split_sealed_share = settings->at = settings->goal = NAN;
    settings->crew.threads = MIN(g_get_num_processors(), (guint)MOST_THREADS);
    return settings;
}

void fl_settings_free(fl_settings *settings) {
    if (settings)
        arena_clear(&settings->arena);
    g_free(settings);
}

void fl_settings_on_progress(fl_settings *settings, fl_progress *progress, void *context) {
    settings->crew.watch = progress;
    settings->crew.watcher = context;
}

static size_t option_position(const char *name) {
    size_t position = 0;
    while (option_at(position) && strcmp(option_at(position)->about.name, name) != 0)
        position++;
    return position;
}

static bool fail_unknown(const char *name, fl_error *error) {
    const char *names[MOST_OPTIONS + 1] = {NULL};
    for (size_t position = 0; option_at(position); position++)
        names[position] = option_at(position)->about.name;
    return fail(error, "there is no option --%s; did you mean --%s?", name, text_nearest(name, names));
}

bool fl_settings_set(fl_settings *settings, const char *name, const char *value, fl_error *error) {
    size_t position = option_position(name);
    const Option *option = option_at(position);
    if (!option)
        return fail_unknown(name, error);
    if (!option->about.value && value)
        return fail(error, "--%s takes no value", name);
    if (option->about.value && (!value || (!*value && strcmp(name, "missing") != 0)))
        return fail(error, "--%s needs a value: --%s %s", name, name, option->about.value);
    if (settings->given[position] && option->about.value && !option->repeatable)
        return fail(error, "--%s is given twice; keep one", name);
    const char *argument =
        arena_printf(&settings->arena, "--%s%s%s", name, value ? "=" : "", value ? value : "");
    fl_error cause;
    if (argument && option->set && !option->set(settings, strchr(argument, '=') + 1, &cause))
        return fail(error, "--%s %s: %s", name, value, cause.message);
    settings->arguments = list_with(settings->arguments, argument, &settings->arena);
    settings->given[position] = true;
    return !settings->arena.failed || fail_memory(error);
}

bool settings_given(const fl_settings *settings, const char *name) {
    return settings->given[option_position(name)];
}

static bool check_combinations(const fl_settings *settings, fl_error *error) {
    static const char *const exclusive[][2] = {{"folds", "split"},           {"folds", "validation-file"},
                                               {"split", "validation-file"}, {"shuffle", "time"},
                                               {"shuffle", "group"},         {"out", "no-save"}};
    for (size_t i = 0; i < G_N_ELEMENTS(exclusive); i++)
        if (settings_given(settings, exclusive[i][0]) && settings_given(settings, exclusive[i][1]))
            return fail(error, "--%s and --%s contradict each other; keep one", exclusive[i][0],
                        exclusive[i][1]);
    const SampleRequest *sample = &settings->sample;
    bool has_test_file = sample->paths[INPUT_TEST] != NULL;
    if ((has_test_file && (sample->sealed_share > 0 || settings->split_sealed_share > 0)) ||
        (!isnan(sample->sealed_share) && !isnan(settings->split_sealed_share) &&
         sample->sealed_share != settings->split_sealed_share))
        return fail(
            error, "--test, --test-file and the third part of --split each say which rows to seal; keep one");
    if (settings_given(settings, "gap") && !sample->selection.time)
        return fail(error, "--gap needs --time, which names the column that it is measured in");
    bool shuffled_folds =
        sample->split.kind == SPLIT_FOLDS && !sample->selection.time && !sample->paths[INPUT_VALIDATION];
    return sample->split.repeats <= 1 || shuffled_folds ||
           fail(error,
                "--repeats is for shuffled folds, and this split would be the same each time; remove it");
}

bool settings_suit(const fl_settings *settings, const char *command, fl_error *error) {
    for (size_t position = 0; option_at(position); position++) {
        const fl_option *about = &option_at(position)->about;
        g_auto(GStrv) commands = g_strsplit(about->commands, " ", 0);
        if (settings->given[position] && !g_strv_contains((const char *const *)commands, command))
            return fail(error, "`%s` does not take --%s; `fitladder %s --help` lists its options", command,
                        about->name, command);
    }
    return check_combinations(settings, error);
}

SampleRequest settings_sample(const fl_settings *settings, const char *path) {
    SampleRequest request = settings->sample;
    request.paths[INPUT_TABLE] = path;
    request.shuffled = settings_given(settings, "shuffle");
    request.read.hash = !settings_given(settings, "no-save");
    if (request.paths[INPUT_VALIDATION])
        request.split.kind = SPLIT_FILE;
    /* Two proportions account for all the rows. */
    if (settings_given(settings, "split") && isnan(request.sealed_share))
        request.sealed_share = isnan(settings->split_sealed_share) ? 0 : settings->split_sealed_share;
    return request;
}

const fl_option *fl_option_at(size_t position) {
    return option_at(position) ? &option_at(position)->about : NULL;
}

const char *fl_family_at(size_t family, size_t option, const char **help) {
    const Family *found = family_at(family);
    if (!found || option > found->option_count)
        return NULL;
    *help = option ? found->options[option - 1].help : found->help;
    return option ? found->options[option - 1].name : found->name;
}

const char *fl_nearest(const char *word, const char *const *choices) {
    return text_nearest(word, choices);
}
