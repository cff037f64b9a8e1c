/* The blocks of a report's outline as HTML. */
#ifndef REPORT_HTML_BLOCKS_H
#define REPORT_HTML_BLOCKS_H

#include "base/json.h"

/* Text within the tags `open` and `close`. What it has in backticks becomes code. */
void html_element(GString *html, const char *open, const char *text, const char *close);

void html_block(GString *html, Json *block);

/* Whether its label is a verdict, such as OVERFIT or LEAK. */
bool block_is_verdict(Json *block);

#endif
