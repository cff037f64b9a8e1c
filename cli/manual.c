/* The man page and shell completion, from the same tables as --help. */
#include <glib.h>
#include <string.h>

#include "command.h"

static void print_roff(FILE *out, const char *text) {
    fputs("\\&", out); /* so that no text can start a request */
    for (; *text; text++) {
        const char *escape = *text == '-' ? "\\-" : *text == '\\' ? "\\e" : *text == '\'' ? "\\(aq" : NULL;
        fputs(escape ? escape : (char[]){*text, '\0'}, out);
    }
    fputc('\n', out);
}

static void print_item(FILE *out, const char *term, const char *text) {
    fputs(".TP\n.B\n", out);
    print_roff(out, term);
    print_roff(out, text);
}

static void print_options(FILE *out) {
    const char *topic = "";
    fputs(".SH OPTIONS\n", out);
    for (size_t position = 0; fl_option_at(position); position++) {
        const fl_option *option = fl_option_at(position);
        if (strcmp(topic, option->topic) != 0)
            fprintf(out, ".SS %s\n", topic = option->topic);
        g_autofree char *term = g_strconcat("--", option->name, " ", option->value, NULL);
        g_autofree char *text = g_strdup_printf("%s [%s]", option->help, option->commands);
        print_item(out, term, text);
    }
}

static void print_models(FILE *out) {
    const char *help = NULL, *name = NULL;
    fputs(".SH MODELS\n", out);
    print_roff(out, "A model is family:option=value,... A range (degree=0..5) or a list (k=1/3/10) makes a "
                    "ladder, and a bare family name gives its default ladder. Any model takes target=log.");
    for (size_t family = 0; (name = fl_family_at(family, 0, &help)); family++) {
        fprintf(out, ".SS %s\n", name);
        print_roff(out, help);
        for (size_t option = 1; (name = fl_family_at(family, option, &help)); option++)
            print_item(out, name, help);
    }
}

void manual_print(FILE *out) {
    fprintf(out,
            ".TH FITLADDER 1 \"\" \"fitladder %s\"\n.SH NAME\nfitladder \\- tell whether a model underfits "
            "or overfits, and what to change\n.SH SYNOPSIS\n.B fitladder\nCOMMAND OPERAND... "
            "[OPTION]...\n.SH COMMANDS\n",
            fl_version());
    for (const Command *command = COMMANDS; command->name; command++) {
        g_autofree char *term = g_strconcat(command->name, " ", command->operands, NULL);
        g_autofree char *example = g_strconcat("fitladder ", command->name, " ", command->example, NULL);
        print_item(out, term, command->summary);
        fputs(".IP\n.EX\n", out);
        print_roff(out, example);
        fputs(".EE\n", out);
    }
    print_options(out);
    print_models(out);
    fputs(".SH EXIT STATUS\n", out);
    print_item(out, "0", "done");
    print_item(out, "1", "a requirement, --fail-on or a verification failed");
    print_item(out, "2", "bad usage or input");
    fputs(".SH ENVIRONMENT\n", out);
    print_item(out, "NO_COLOR", "if it is set and not empty, output has no colour");
}

void completion_print(FILE *out) {
    const char *help = NULL, *name = NULL;
    fputs("# Completion for bash, and for zsh after bashcompinit.\n_fitladder() {\n"
          "    local word=${COMP_WORDS[COMP_CWORD]} choices=\n    if ((COMP_CWORD == 1)); then\n        "
          "choices='",
          out);
    for (const Command *command = COMMANDS; command->name; command++)
        fprintf(out, "%s ", command->name);
    fputs(
        "--help --version'\n    elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == --model ]]; then\n        choices='",
        out);
    for (size_t family = 0; (name = fl_family_at(family, 0, &help)); family++)
        fprintf(out, "%s%s", family ? " " : "", name);
    fputs("'\n    elif [[ $word == -* ]]; then\n        case ${COMP_WORDS[1]} in\n", out);
    for (const Command *command = COMMANDS; command->name; command++) {
        fprintf(out, "        %s) choices='", command->name);
        for (size_t position = 0; fl_option_at(position); position++)
            if (command_takes(command, fl_option_at(position)))
                fprintf(out, "--%s ", fl_option_at(position)->name);
        fputs("--help' ;;\n", out);
    }
    fputs("        esac\n    fi\n    # shellcheck disable=SC2207\n    COMPREPLY=($(compgen -W \"$choices\" "
          "-- \"$word\"))\n}\n"
          "complete -o default -F _fitladder fitladder\n",
          out);
}
