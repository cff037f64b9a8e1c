/* A command's JSON document as text for people. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "base/json.h"

/* `all` lists every rung and coefficient. The caller frees the text. */
char *report_text(Json *document, bool all);

/* The same words as a list of blocks, which page.h describes. The caller owns it. */
Json *report_outline(Json *document);

#endif
