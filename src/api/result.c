#include "api/result.h"

#include "report/report.h"

struct fl_result {
    Json *document;
    bool all;
    char *text;
};

fl_result *result_new(Json *document, const fl_settings *settings) {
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

void fl_result_free(fl_result *result) {
    if (!result)
        return;
    json_object_put(result->document);
    g_free(result->text);
    g_free(result);
}
