/* A table made ready for a study: its schema, its unsealed rows and their plan, and the sealed rows apart. */
#ifndef RUN_SAMPLE_H
#define RUN_SAMPLE_H

#include "diagnose/effort.h"
#include "encode/select.h"
#include "metric/metric.h"
#include "split/plan.h"

typedef enum { INPUT_TABLE, INPUT_VALIDATION, INPUT_TEST, INPUT_COUNT } InputRole;

typedef struct {
    const char *name; /* NULL where there is no such file */
    Sha256 sha256;
    size_t rows; /* those that have a target */
} Input;

typedef struct {
    const char *paths[INPUT_COUNT];
    ReadOptions read;
    Selection selection;
    const char *const *keep;
    SplitOptions split;  /* `repeats` may be 0, for what the effort calls for */
    double sealed_share; /* NaN for the default */
    bool gap_in_days;    /* the gap was given with a unit of time */
    ImageShape image;
    Effort effort;
    const char *metric;       /* NULL for the default */
    const char *const *costs; /* ended by NULL, or NULL */
    bool audited;             /* look for leaks, and act on them */
    bool shuffled;            /* the user overrules a stricter split */
} SampleRequest;

typedef struct {
    Arena arena;
    Input inputs[INPUT_COUNT];
    Schema schema;
    const Metric *metric;
    const char *const *costs; /* borrowed from the request */
    const char *group, *time;
    const char **keep; /* ended by NULL */
    Dataset open, sealed;
    uint32_t *open_lines, *sealed_lines; /* where each row starts in its file */
    uint64_t *sealed_keys;               /* fingerprints, ascending */
    RowTies sealed_ties;                 /* numbered along with the open rows'; none for a test file */
    Plan plan;
    Blocks sealed_blocks; /* numbered as if the sealed rows followed the open ones */
} Sample;

/* sample_clear is safe after a failure. */
bool sample_make(Sample *sample, const SampleRequest *request, Crew crew, Findings *findings,
                 fl_error *error);
void sample_clear(Sample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sample, sample_clear)

#endif
