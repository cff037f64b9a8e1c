/* Usage: time-ladder TABLE MODEL METRIC THREADS. Prints the seconds to read the table, and those from the
 * parsed table to the finished result, and then the best rung's held-out error. */
#include <glib.h>
#include <stdio.h>
#include <string.h>

#include "fitladder.h"

static bool note_end_of_reading(void *read_at, const char *stage, double done G_GNUC_UNUSED) {
    if (*(gint64 *)read_at == 0 && strcmp(stage, "reading the table") != 0)
        *(gint64 *)read_at = g_get_monotonic_time();
    return true;
}

int main(int count, char **arguments) {
    if (count != 5)
        return 2;
    const char *options[][2] = {{"target", "y"},          {"test", "0"},           {"repeats", "1"},
                                {"no-save", NULL},        {"model", arguments[2]}, {"metric", arguments[3]},
                                {"threads", arguments[4]}};
    fl_settings *settings = fl_settings_new();
    fl_error error;
    bool ready = true;
    for (size_t i = 0; ready && i < G_N_ELEMENTS(options); i++)
        ready = fl_settings_set(settings, options[i][0], options[i][1], &error);
    gint64 started_at = g_get_monotonic_time(), read_at = 0;
    fl_settings_on_progress(settings, note_end_of_reading, &read_at);
    fl_result *result = ready ? fl_ladder(arguments[1], settings, &error) : NULL;
    int status = result ? 0 : 1;
    if (result)
        printf("%f %f %.17g\n", (double)(read_at - started_at) / 1e6,
               (double)(g_get_monotonic_time() - read_at) / 1e6, fl_result_number(result, "best/validation"));
    else
        fprintf(stderr, "%s\n", error.message);
    fl_result_free(result);
    fl_settings_free(settings);
    return status;
}
