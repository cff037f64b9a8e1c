/* The commands, and one call of the program. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <stdio.h>

#include "fitladder.h"

typedef struct {
    const char *name, *operands, *summary, *example;
    /* One of these, by the operands; none for predict, whose output is not its result. */
    fl_result *(*run)(const char *operand, const fl_settings *settings, fl_error *error);
    fl_result *(*run_on_table)(const char *run, const char *table, const fl_settings *settings,
                               fl_error *error);
    fl_result *(*run_list)(const char *const *operands, const fl_settings *settings, fl_error *error);
} Command;

extern const Command COMMANDS[]; /* ended by one without a name */

typedef void Printer(FILE *out);

typedef struct {
    const Command *command; /* NULL if none was named */
    const char **operands;  /* the caller gives room for every argument and a NULL, all zeroed */
    size_t operand_count;
    bool help, json, quiet;
    Printer *about; /* set by an option that only prints something about the program */
} Call;

bool arguments_read(char **arguments, Call *call, fl_settings *settings, fl_error *error);

/* For one command, or for the program if that is NULL. */
void help_print(FILE *out, const Command *command);

void version_print(FILE *out);
void manual_print(FILE *out);
void completion_print(FILE *out);
bool command_takes(const Command *command, const fl_option *option);

/* In colour on a terminal, unless NO_COLOR is set. */
void print_text(FILE *out, const char *text);

/* Shows progress on a terminal, unless `quiet`, and turns Ctrl-C into a cancellation. */
void progress_start(fl_settings *settings, bool quiet);
void progress_erase(void);

/* Ends the process by the signal that cancelled it, if one did, so that a calling script stops too. */
void progress_pass_on_signal(void);

#endif
