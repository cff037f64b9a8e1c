/* The document of `log` as text. */
#ifndef REPORT_LOG_H
#define REPORT_LOG_H

#include "report/page.h"

/* `all` describes every run, and not only the one in question. */
void write_log(Page *page, Json *document, bool all);

/* The length of the folders that all the runs' names share. */
size_t shared_folders(Json *document);

#endif
