/* The sections of a study's report. Each writes nothing where it has nothing to say. */
#ifndef REPORT_SECTIONS_H
#define REPORT_SECTIONS_H

#include "report/page.h"

enum { LABEL_WIDTH = 14 }; /* of a verdict, and of the labels under it */

typedef struct {
    Page *page;
    Json *document;
    bool all;
    double typical; /* a score that sets the number of decimals */
} Report;

/* The first screen: the table and its split, the verdicts, and what to do. */
void write_overview(const Report *report);
void write_answer(const Report *report);

void write_requirements(const Report *report);
void write_decisions(const Report *report);
void write_ladders(const Report *report);
void write_coefficients(const Report *report);
void write_wall(const Report *report);

/* Of Bayesian models. An update has a report of its own. */
void write_posteriors(const Report *report);
bool shows_posterior(const Report *report, Json *model); /* in place of its plain coefficients */
void write_update(const Report *report);

/* The columns, slices and subsets of the diagnosed models. */
void write_evidence(const Report *report);

static inline NumberText report_score(const Report *report, Json *entry, const char *path) {
    return score_text(get_number(entry, path), report->typical);
}

/* For a sentence. What is zero but for rounding shows as 0. */
NumberText report_brief(const Report *report, Json *entry, const char *path);

/* Whether the entry at `path` of the document is the same model as `entry`. */
bool report_is(const Report *report, Json *entry, const char *path);

#endif
