/* What the charts need beyond the figures of a study. docs/reports.md describes the `pictures` key. */
#ifndef RUN_PICTURES_H
#define RUN_PICTURES_H

#include "base/json.h"
#include "base/text.h"
#include "diagnose/study.h"

/* Makes a few more fits, in about a tenth of the study's time. Call it once the rest of the document is made.
 */
bool document_pictures(Json *document, Study *study, fl_error *error);

/* Its part that shows fits through the rows, in about `budget` nanoseconds. */
bool pictures_add_view(Json *pictures, Study *study, const Score *subject, Json *ladders, double budget,
                       fl_error *error);

/* Six digits are more than a chart can show. */
static inline void put_drawn(Json *parent, const char *key, double value) {
    put_number(parent, key, round_to_digits(value, 6));
}

#endif
