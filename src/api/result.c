#include "api/result.h"

#include "report/report.h"

struct fl_result {
    Json *document;
    bool all;
    char *text;
};

static void note_if_failing(Json *document, Json *entry, const fl_settings *settings) {
    for (const char *const *verdict = settings->failing_verdicts; verdict && *verdict; verdict++)
        if (g_ascii_strcasecmp(*verdict, get_string(entry, "verdict")) == 0)
            put_string(document, "failed_on", get_string(entry, "verdict"));
}

/* A requirement that the rows are too few to confirm has not been met. */
static bool passes(Json *document, const fl_settings *settings) {
    static const char *const judged[] = {"diagnoses", "traces", "runs"};
    note_if_failing(document, document, settings);
    for (size_t list = 0; list < G_N_ELEMENTS(judged); list++)
        EACH_ITEM (entry, document, judged[list])
            note_if_failing(document, entry, settings);
    bool passed = !get_json(document, "failed_on");
    EACH_ITEM (requirement, document, "requirements")
        passed = passed && strcmp(get_string(requirement, "status"), "met") == 0;
    return passed;
}

fl_result *result_new(Json *document, const fl_settings *settings) {
    if (document && (settings->requirements || settings->failing_verdicts))
        put_flag(document, "passed", passes(document, settings));
    return document ? g_memdup2(&(fl_result){document, settings_given(settings, "all")}, sizeof(fl_result))
                    : NULL;
}

const char *fl_result_json(fl_result *result) {
    return json_printed(result->document);
}

const char *fl_result_text(fl_result *result) {
    if (!result->text)
        result->text = report_text(result->document, result->all);
    return result->text;
}

double fl_result_number(const fl_result *result, const char *path) {
    return get_number(result->document, path);
}

const char *fl_result_string(const fl_result *result, const char *path) {
    return get_string(result->document, path);
}

bool fl_result_passed(const fl_result *result) {
    return !get_json(result->document, "passed") || get_flag(result->document, "passed");
}

void fl_result_free(fl_result *result) {
    if (!result)
        return;
    json_object_put(result->document);
    g_free(result->text);
    g_free(result);
}
