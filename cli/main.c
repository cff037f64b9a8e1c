/* The command line only translates: words to settings, and a result to output and an exit status. */
#include <errno.h>
#include <glib.h>

#include "command.h"

enum { EXIT_DONE = 0, EXIT_NOT_PASSED = 1, EXIT_BAD_INPUT = 2 };

static bool write_out(void *context G_GNUC_UNUSED, const char *bytes, size_t count) {
    progress_erase();
    return fwrite(bytes, 1, count, stdout) == count;
}

static fl_result *call_library(const Call *call, const fl_settings *settings, fl_error *error) {
    if (call->command->run)
        return call->command->run(call->operands[0], settings, error);
    if (call->command->run_on_table)
        return call->command->run_on_table(call->operands[0], call->operands[1], settings, error);
    if (call->command->run_list)
        return call->command->run_list(call->operands, settings, error);
    return fl_predict(call->operands[0], call->operands[1], settings, write_out, NULL, error);
}

static bool run(const Call *call, fl_settings *settings, bool *passed, fl_error *error) {
    bool result_is_output = call->command->run || call->command->run_on_table || call->command->run_list;
    progress_start(settings, call->quiet);
    fl_result *result = call_library(call, settings, error);
    progress_erase();
    if (!result)
        return false;
    if (call->json)
        puts(fl_result_json(result));
    else if (result_is_output || !call->quiet)
        print_text(result_is_output ? stdout : stderr, fl_result_text(result));
    *passed = fl_result_passed(result);
    fl_result_free(result);
    return true;
}

static int translate(char **arguments, fl_settings *settings) {
    g_autofree const char **operands = g_new0(const char *, g_strv_length(arguments) + 1);
    Call call = {.operands = operands};
    fl_error error;
    bool passed = true, done = arguments_read(arguments, &call, settings, &error);
    if (done && call.about) {
        call.about(stdout);
    } else if (done && (call.help || !call.command)) {
        help_print(call.help ? stdout : stderr, call.command);
        return call.help ? EXIT_DONE : EXIT_BAD_INPUT;
    } else if (!done || !run(&call, settings, &passed, &error)) {
        fprintf(stderr, "fitladder: %s\n", error.message);
        progress_pass_on_signal();
        return EXIT_BAD_INPUT;
    }
    return passed ? EXIT_DONE : EXIT_NOT_PASSED;
}

int main(int count, char **arguments) {
    fl_settings *settings = fl_settings_new();
    int status = translate(arguments + (count > 0), settings);
    fl_settings_free(settings);
    if (status != EXIT_BAD_INPUT && (fflush(stdout) != 0 || ferror(stdout))) {
        fprintf(stderr, "fitladder: cannot write the output: %s\n", g_strerror(errno));
        return EXIT_BAD_INPUT;
    }
    return status;
}
