#include <glib.h>
#include <signal.h>
#include <unistd.h>

#include "command.h"

/* Work that ends sooner than this would only make the line flicker. */
enum { SILENT_MICROSECONDS = 500000 };

static volatile sig_atomic_t caught_signal;
static gint64 shown_from = G_MAXINT64;
static bool on_screen;
static size_t drawn_lines; /* above the line of progress */

static void catch_signal(int number) {
    caught_signal = number;
}

static bool show_progress(void *context G_GNUC_UNUSED, const char *stage, double done) {
    if (g_get_monotonic_time() > shown_from) {
        fprintf(stderr, "\r%s\033[K", stage ? stage : "working");
        if (done > 0)
            fprintf(stderr, ": %3.0f%%", 100 * done);
        on_screen = true;
    }
    return !caught_signal;
}

/* Long lines are cut off, since wrapped ones could not be counted to erase them. */
static void show_picture(void *context G_GNUC_UNUSED, const char *picture) {
    progress_erase();
    fprintf(stderr, "\033[?7l%s\033[?7h", picture);
    for (const char *letter = picture; *letter; letter++)
        drawn_lines += *letter == '\n';
}

void progress_start(fl_settings *settings, bool quiet) {
    if (!quiet && isatty(STDERR_FILENO)) {
        shown_from = g_get_monotonic_time() + SILENT_MICROSECONDS;
        fl_settings_on_drawing(settings, show_picture, NULL);
    }
    /* A second signal ends the program at once. One that the caller set to be ignored stays so. */
    static const int numbers[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction before, action = {.sa_handler = catch_signal, .sa_flags = (int)SA_RESETHAND};
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
    fl_settings_on_progress(settings, show_progress, NULL);
}

void progress_erase(void) {
    if (on_screen)
        fputs("\r\033[K", stderr);
    if (drawn_lines > 0)
        fprintf(stderr, "\r\033[%zuA\033[J", drawn_lines);
    on_screen = false;
    drawn_lines = 0;
}

void progress_pass_on_signal(void) {
    if (caught_signal)
        raise(caught_signal);
}
