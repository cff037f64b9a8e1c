/* Colour for the few words that carry the answer. The text means the same without it. */
#include <glib.h>
#include <string.h>
#include <unistd.h>

#include "command.h"

/* A verdict in capitals at the start of a line, or the mark of the pick. */
static const char HIGHLIGHTS[] =
    "^(?:(?<good>BALANCED|CONVERGED|IMPROVING|MET|VERIFIED)|(?<unsure>INCONCLUSIVE|NO-SIGNAL|CANNOT "
    "TELL)|(?:UNDERFIT|OVERFIT|UNSTABLE|OSCILLATING|DIVERGED|LEAK|NOT MET|FAILED))(?=  )|(?<mark><- pick)";

static bool matched(const GMatchInfo *match, const char *group) {
    int start = -1;
    return g_match_info_fetch_named_pos(match, group, &start, NULL) && start >= 0;
}

/* Blue and yellow stay apart for colour-blind readers, as green and red do not. */
static gboolean append_coloured(const GMatchInfo *match, GString *out, void *context G_GNUC_UNUSED) {
    g_autofree char *word = g_match_info_fetch(match, 0);
    const char *style = matched(match, "good") || matched(match, "mark") ? "1;34"
                        : matched(match, "unsure")                       ? "1"
                                                                         : "1;33";
    g_string_append_printf(out, "\033[%sm%s\033[0m", style, word);
    return FALSE;
}

void print_text(FILE *out, const char *text) {
    const char *refused = g_getenv("NO_COLOR");
    bool wanted = isatty(fileno(out)) && !(refused && *refused) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    g_autoptr(GRegex) highlights =
        wanted ? g_regex_new(HIGHLIGHTS, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL) : NULL;
    g_autofree char *coloured =
        highlights ? g_regex_replace_eval(highlights, text, -1, 0, 0, append_coloured, NULL, NULL) : NULL;
    fputs(coloured ? coloured : text, out);
}
