#include "api/train.h"

#include "report/train.h"
#include "run/document_traces.h"

enum { MOST_FOLLOWED = 64 };
static const double VALIDATION_SHARE = 0.2;

void fl_settings_on_drawing(fl_settings *settings, fl_drawing *draw, void *context) {
    settings->draw = draw;
    settings->drawer = context;
}

/* A bare family name is one fit here, not a ladder. */
static bool adapt_spec(Spec *spec, Arena *arena, fl_error *error) {
    const Family *family = spec->models[0].family;
    if (!family_learns_in_steps(family))
        return fail(error,
                    "`train` follows mlp and sgd, and %s is not fitted in epochs; use `fitladder ladder`",
                    family->name);
    if (spec->models[0].log_target)
        return fail(error, "`train` does not take target=log; remove it, or use `fitladder ladder`");
    if (!(spec->models = arena_copy(arena, spec->models, spec->count, sizeof *spec->models)))
        return fail_memory(error);
    if (model_is_ladder(spec->models))
        spec->models[0].rung.value[0] = family->options[0].fallback;
    return true;
}

static size_t model_count(const fl_settings *settings) {
    size_t count = 0;
    for (size_t at = 0; at < settings->spec_count; at++)
        count += settings->specs[at].count;
    return count;
}

bool train_settings(fl_settings *copy, const fl_settings *settings, Arena *arena, fl_error *error) {
    *copy = *settings;
    if (settings->spec_count == 0)
        return fail(error, "name what to train with --model, such as --model mlp:layers=64x64,epochs=100");
    if (model_count(settings) > MOST_FOLLOWED)
        return fail(error, "`train` follows at most %d fits; list fewer, or use `fitladder ladder`",
                    MOST_FOLLOWED);
    if (!(copy->specs = arena_copy(arena, settings->specs, settings->spec_count, sizeof *settings->specs)))
        return fail_memory(error);
    for (size_t at = 0; at < settings->spec_count; at++)
        if (!adapt_spec(&copy->specs[at], arena, error))
            return false;
    SplitOptions *split = &copy->sample.split;
    if (!settings_given(settings, "folds") && !settings_given(settings, "split") && split->repeats == 0) {
        split->kind = SPLIT_CUT;
        split->validation = VALIDATION_SHARE;
    }
    split->repeats = MAX(split->repeats, (size_t)1);
    return true;
}

typedef struct {
    const fl_settings *settings;
    Course courses[MOST_FOLLOWED];
    size_t count;
} Audience;

static bool draw_and_report(void *context, const char *stage, double done) {
    const Audience *audience = context;
    const fl_settings *settings = audience->settings;
    g_autoptr(Json) traces = traces_so_far(audience->courses, audience->count);
    g_autoptr(GString) picture = g_string_new(NULL);
    write_trace_chart(picture, traces);
    if (picture->len > 0)
        settings->draw(settings->drawer, picture->str);
    return !settings->crew.watch || settings->crew.watch(settings->crew.watcher, stage, done);
}

Json *train_follow(const fl_settings *settings, const Sample *sample, fl_error *error) {
    g_autofree Audience *audience = g_new0(Audience, 1);
    audience->settings = settings;
    for (const Spec *spec = settings->specs; spec < settings->specs + settings->spec_count; spec++)
        for (const Model *model = spec->models; model < spec->models + spec->count; model++) {
            const char *objection = model->family->objection(&model->rung, &sample->open, false);
            if (objection) {
                error_set(error, FL_BAD_INPUT, "--model: %s", objection);
                return NULL;
            }
            audience->courses[audience->count++].model = *model;
        }
    Crew crew = settings->draw ? (Crew){settings->crew.threads, draw_and_report, audience} : settings->crew;
    bool followed =
        courses_follow(audience->courses, audience->count, &sample->open, &sample->plan, crew, error);
    Json *traces = followed ? traces_document(audience->courses, audience->count) : NULL;
    for (size_t at = 0; at < audience->count; at++)
        arena_clear(&audience->courses[at].arena);
    return traces;
}
