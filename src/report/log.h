/* The document of `log` as text. */
#ifndef REPORT_LOG_H
#define REPORT_LOG_H

#include "report/page.h"

/* `all` describes every run, and not only the one in question. */
void write_log(Page *page, Json *document, bool all);

#endif
