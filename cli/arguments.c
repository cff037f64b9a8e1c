#include <glib.h>
#include <string.h>

#include "command.h"

const Command COMMANDS[] = {
    {"check", "TABLE", "try every family; say what fits, what overfits and what to change",
     "houses.csv --target price --model tree:depth=20", fl_check},
    {"ladder", "TABLE", "score only the named ladders, rung by rung",
     "months.csv --target y --model poly:degree=0..5", fl_ladder},
    {"log", "PATH...", "diagnose the training log of any framework", "lightning_logs/version_3",
     .run_list = fl_log},
    {"train", "TABLE", "follow a network's training, epoch by epoch",
     "houses.csv --target price --model mlp:rate=0.001/0.3", fl_train},
    {"test", "RUN", "score a run's pick on its sealed rows, once", "fitladder-runs/houses-1", fl_test},
    {"predict", "RUN TABLE", "write a run's predictions for a table, as CSV",
     "fitladder-runs/houses-1 new.csv --keep id > prices.csv", NULL},
    {"update", "RUN TABLE", "teach a bayes run more rows: its posterior becomes the prior",
     "fitladder-runs/months-1 more.csv", NULL, fl_update},
    {"report", "RUN", "print a run's result again", "fitladder-runs/houses-1 --all", fl_report},
    {"verify", "RUN", "recheck a run's hashes, split and arithmetic", "fitladder-runs/houses-1", fl_verify},
    {"forecast", "CURVE", "extend a learning curve (columns: rows, error)",
     "curve.csv --at 100000 --goal 0.05", fl_forecast},
    {"inspect", "TABLE", "show how a table is read", "houses.csv", fl_inspect},
    {NULL},
};

G_GNUC_PRINTF(2, 3) static bool refuse(fl_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    for (char *letter = error->message; *letter; letter++)
        *letter = (char)(g_ascii_iscntrl(*letter) ? '?' : *letter);
    error->status = FL_BAD_INPUT;
    return false;
}

static bool find_command(const char *name, Call *call, fl_error *error) {
    const char *names[G_N_ELEMENTS(COMMANDS)] = {NULL};
    for (const Command *command = COMMANDS; command->name; command++) {
        names[command - COMMANDS] = command->name;
        if (strcmp(command->name, name) == 0)
            call->command = command;
    }
    if (!call->command && g_file_test(name, G_FILE_TEST_IS_REGULAR))
        return refuse(error, "a command comes first, as in: fitladder check %s --target COLUMN", name);
    return call->command || refuse(error, "there is no command '%s'; did you mean '%s'? --help lists them",
                                   name, fl_nearest(name, names));
}

static bool takes_value(const char *name) {
    for (size_t position = 0; fl_option_at(position); position++)
        if (strcmp(fl_option_at(position)->name, name) == 0)
            return fl_option_at(position)->value != NULL;
    return false;
}

/* Moves *at past the option's value, if that is a word of its own. */
static bool read_option(char ***at, Call *call, fl_settings *settings, fl_error *error) {
    const char *word = **at + 2, *equals = strchr(word, '='), *value = equals ? equals + 1 : NULL;
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    if (!equals && takes_value(name) && (*at)[1] && !g_str_has_prefix((*at)[1], "--"))
        value = *++*at;
    call->json |= strcmp(name, "json") == 0;
    call->quiet |= strcmp(name, "quiet") == 0;
    return fl_settings_set(settings, name, value, error);
}

static size_t least_operands(const Command *command) {
    return strchr(command->operands, ' ') ? 2 : 1;
}

static bool read_word(const char *word, Call *call, fl_error *error) {
    if (!call->command && strcmp(word, "help") == 0) {
        call->help = true;
        return true;
    }
    if (!call->command)
        return find_command(word, call, error);
    if (call->operand_count == least_operands(call->command) &&
        !g_str_has_suffix(call->command->operands, "..."))
        return refuse(error,
                      "`%s` takes %s, and '%s' is one word too many; put quotes round a name with spaces",
                      call->command->name, call->command->operands, word);
    call->operands[call->operand_count++] = word;
    return true;
}

static Printer *about_option(const char *word) {
    return strcmp(word, "--version") == 0      ? version_print
           : strcmp(word, "--man") == 0        ? manual_print
           : strcmp(word, "--completion") == 0 ? completion_print
                                               : NULL;
}

bool arguments_read(char **arguments, Call *call, fl_settings *settings, fl_error *error) {
    bool options_ended = false;
    for (char **at = arguments; *at; at++) {
        if (options_ended || (*at)[0] != '-' || (*at)[1] == '\0') {
            if (!read_word(*at, call, error))
                return false;
        } else if (strcmp(*at, "--") == 0) {
            options_ended = true;
        } else if (strcmp(*at, "--help") == 0 || strcmp(*at, "-h") == 0) {
            call->help = true;
        } else if (about_option(*at)) {
            call->about = about_option(*at);
        } else if ((*at)[1] != '-') {
            return refuse(error, "options have two dashes and a full name, unlike '%s'; --help lists them",
                          *at);
        } else if (!read_option(&at, call, settings, error)) {
            return false;
        }
    }
    const Command *command = call->command;
    return call->help || call->about || !command || call->operand_count >= least_operands(command) ||
           refuse(error, "`%s` needs %s, as in: fitladder %s %s", command->name, command->operands,
                  command->name, command->example);
}
