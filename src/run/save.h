/* Writing a study's run folder. docs/runs.md describes the files. */
#ifndef RUN_SAVE_H
#define RUN_SAVE_H

#include "run/document.h"

typedef struct SaveRequest {
    const char *out;              /* NULL for a new folder under the default one */
    const char *table;            /* the path as given */
    const char *const *arguments; /* the options as given, ended by NULL */
    const char *const *missing;   /* the user's spellings of a missing cell, or NULL */
    char *(*render)(Json *document, const struct SaveRequest *request); /* hands over report.html */
} SaveRequest;

/* Returns the folder's path, which the caller frees. */
char *run_save(const SaveRequest *request, const Study *study, const Sample *sample, Json *document,
               fl_error *error);

typedef struct {
    const char *name;
    const Metric *metric;
    const Fitted *fitted;
} SavedModel;

/* Likewise for one fit that no study chose, and so without held-out predictions. */
char *run_save_fit(const SaveRequest *request, const SavedModel *model, const Sample *sample, Json *document,
                   Crew crew, fl_error *error);

#endif
