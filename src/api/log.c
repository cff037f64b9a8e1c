/* Diagnosing other frameworks' training logs. */
#include "api/log_document.h"
#include "api/pages.h"
#include "api/result.h"
#include "log/collect.h"

static void free_runs(void *runs) {
    log_runs_free(runs);
}

static bool check_request(const char *const *paths, const LogRequest *request, fl_error *error) {
    if (!paths[0])
        return fail(error, "`log` needs the path of a log");
    if (request->follow && paths[1])
        return fail(error, "--follow watches one log; start it once for each");
    return request->follow || !request->idle_seconds ||
           fail(error, "--idle says how long --follow waits; add that, or remove this");
}

static bool add_logs(GPtrArray *logs, const char *const *paths, const LogRequest *request, const Crew *crew,
                     fl_error *error) {
    if (request->follow) {
        g_ptr_array_add(logs, log_follow(paths[0], request, crew, error));
        return logs->pdata[0] != NULL;
    }
    for (; *paths; paths++)
        if (!logs_collect(logs, *paths, request, crew, error))
            return false;
    return true;
}

fl_result *fl_log(const char *const *paths, const fl_settings *settings, fl_error *error) {
    LogRequest request = settings->log;
    request.encoding = settings->sample.read.encoding;
    request.follow = settings_given(settings, "follow");
    g_autoptr(GPtrArray) logs = g_ptr_array_new_with_free_func(free_runs);
    if (!settings_suit(settings, "log", error) || !check_request(paths, &request, error) ||
        !add_logs(logs, paths, &request, &settings->crew, error))
        return NULL;
    g_autoptr(Json) document = log_document(logs, settings->goal);
    return pages_write(document, settings, error) ? result_new(g_steal_pointer(&document), settings) : NULL;
}
