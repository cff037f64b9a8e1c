/* A command's JSON document as one page that needs no network and no scripts. */
#ifndef REPORT_HTML_H
#define REPORT_HTML_H

#include "base/json.h"

/* `command` is the line that repeats the run, or NULL. The caller frees the page. */
char *report_html(Json *document, const char *command);

#endif
