/* Reports as files: a run's own page, and what --html and --svg ask for. */
#ifndef API_PAGES_H
#define API_PAGES_H

#include "api/settings.h"
#include "run/save.h"

/* A run's report.html, with the command that repeats it. The caller frees it. */
char *page_of_run(Json *document, const SaveRequest *request);

bool pages_write(Json *document, const fl_settings *settings, fl_error *error);

#endif
