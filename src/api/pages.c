#include "api/pages.h"

#include <errno.h>
#include <string.h>

#include "report/figures/album.h"
#include "report/html.h"

static void append_word(GString *command, const char *word) {
    bool plain = *word && word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_=:,./")] == '\0';
    g_autofree char *quoted = g_shell_quote(word);
    g_string_append_printf(command, " %s", plain ? word : quoted);
}

/* These change no result, and a second run could not use the same --out. */
static bool is_incidental(const char *argument) {
    return g_str_has_prefix(argument, "--out=") || g_str_has_prefix(argument, "--threads=") ||
           g_str_equal(argument, "--json") || g_str_equal(argument, "--quiet");
}

char *page_of_run(Json *document, const SaveRequest *request) {
    g_autoptr(GString) command = g_string_new("fitladder");
    append_word(command, get_string(document, "command"));
    if (get_json(document, "parent"))
        append_word(command, get_string(document, "parent/run"));
    append_word(command, request->table);
    for (const char *const *argument = request->arguments; argument && *argument; argument++)
        if (!is_incidental(*argument))
            append_word(command, *argument);
    return report_html(document, command->str);
}

static bool write_file(const char *path, const char *text, fl_error *error) {
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, &cause) ||
           fail(error, "cannot write %s (%s); choose another place", path, cause->message);
}

static bool write_charts(Json *document, const char *folder, fl_error *error) {
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail(error, "cannot make the folder %s (%s); choose another --svg", folder, g_strerror(errno));
    g_auto(Album) album;
    album_make(&album, document);
    for (size_t at = 0; at < album.figures->len; at++) {
        const Figure *figure = album.figures->pdata[at];
        g_autofree char *path = g_strdup_printf("%s/%s.svg", folder, figure->name);
        g_autoptr(GString) svg = g_string_new(NULL);
        figure_append_svg(svg, figure, true);
        if (!write_file(path, svg->str, error))
            return false;
    }
    return true;
}

bool pages_write(Json *document, const fl_settings *settings, fl_error *error) {
    g_autofree char *page = settings->html ? report_html(document, NULL) : NULL;
    return (!page || write_file(settings->html, page, error)) &&
           (!settings->svg || write_charts(document, settings->svg, error));
}
