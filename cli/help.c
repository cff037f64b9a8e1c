#include <glib.h>
#include <string.h>

#include "command.h"

enum { WIDTH = 80, INDENT = 26 };

static void print_entry(FILE *out, const char *term, const char *help) {
    g_auto(GStrv) words = g_strsplit(help, " ", 0);
    int column = fprintf(out, "  %-*s", INDENT - 3, term);
    for (char **word = words; *word; word++) {
        if (column + 1 + (int)strlen(*word) > WIDTH)
            column = fprintf(out, "\n%*s", INDENT - 1, "") - 1;
        column += fprintf(out, " %s", *word);
    }
    fputc('\n', out);
}

static void print_families(FILE *out) {
    const char *help = NULL, *name = NULL;
    fputs("\nFamilies, and their options (family:option=value,...)\n", out);
    for (size_t family = 0; fl_family_at(family, 0, &help); family++)
        for (size_t option = 0; (name = fl_family_at(family, option, &help)); option++) {
            g_autofree char *term = g_strconcat(option ? "    " : "", name, NULL);
            print_entry(out, term, help);
        }
    print_entry(out, "any, with target=log", "fit the logarithm of a skewed target");
}

bool command_takes(const Command *command, const fl_option *option) {
    g_auto(GStrv) commands = g_strsplit(option->commands, " ", 0);
    return g_strv_contains((const char *const *)commands, command->name);
}

void version_print(FILE *out) {
    fprintf(out, "fitladder %s (%s)\n", fl_version(), fl_commit());
}

static void print_command(FILE *out, const Command *command) {
    fprintf(out, "Usage: fitladder %s %s [OPTION]...\n\n%c%s.\n\n  fitladder %s %s\n", command->name,
            command->operands, g_ascii_toupper(command->summary[0]), command->summary + 1, command->name,
            command->example);
    const char *topic = "";
    bool has_models = false;
    for (size_t position = 0; fl_option_at(position); position++) {
        const fl_option *option = fl_option_at(position);
        if (!command_takes(command, option))
            continue;
        if (strcmp(topic, option->topic) != 0)
            fprintf(out, "\n%s\n", topic = option->topic);
        g_autofree char *term = g_strconcat("--", option->name, " ", option->value, NULL);
        print_entry(out, term, option->help);
        has_models |= strcmp(option->name, "model") == 0;
    }
    if (has_models)
        print_families(out);
}

void help_print(FILE *out, const Command *command) {
    if (command) {
        print_command(out, command);
        return;
    }
    fputs("fitladder says whether a model underfits or overfits, and what to change.\n\n"
          "  fitladder check houses.csv --target price\n\nCommands\n",
          out);
    for (command = COMMANDS; command->name; command++) {
        g_autofree char *term = g_strconcat(command->name, " ", command->operands, NULL);
        print_entry(out, term, command->summary);
    }
    fputs("\n`fitladder COMMAND --help` lists a command's options; --version names the build.\n"
          "--man prints the man page, and --completion a script for bash or zsh.\n"
          "A TABLE is a CSV, TSV or .xlsx file, or - for standard input.\n",
          out);
}
