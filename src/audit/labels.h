/* Findings about the target that need a study's measurements. */
#ifndef AUDIT_LABELS_H
#define AUDIT_LABELS_H

#include "diagnose/study.h"

/* Classes too rare to score, equal inputs with different classes, and rows that are likely mislabelled.
 * `lines` has each row's line in its file. */
bool audit_labels(const Study *study, const char *const *classes, const uint32_t *lines, Findings *findings,
                  fl_error *error);

/* One row that carries most of a score. */
bool audit_dominant_row(const Study *study, const uint32_t *lines, Findings *findings, fl_error *error);

/* A column that nearly decides the target by itself, with the pick's score without it. */
bool audit_strong_column(const Study *study, Findings *findings, fl_error *error);

#endif
