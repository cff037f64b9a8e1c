/* The one runner of (family, resample) jobs. Measurements queue batches of fits; lab_run does them all at
 * once. Each fit reports into its own slot and slots are merged in order, so threads cannot change a result.
 */
#ifndef MEASURE_LAB_H
#define MEASURE_LAB_H

#include "family/fitted.h"
#include "metric/metric.h"
#include "split/plan.h"

enum { MOST_FAMILIES = 32 };

/* One fit of a batch, as its visitor sees it. */
typedef struct {
    size_t index;
    Resample resample;
    Fitted fitted;
    Arena *arena; /* holds the fit, and is cleared after the visit unless adopted */
    Arena *kept;  /* lives until the batch has been merged or, if it has no merge, as long as the lab */
    Worker *worker;
} Trial;

typedef struct {
    Strand strand;
    size_t count;
    double cost; /* of one fit: the longest start first */
    void *self;
    bool (*draw)(void *self, size_t index, Arena *arena, Resample *resample, fl_error *error);
    bool (*visit)(void *self, Trial *trial, fl_error *error);
    bool (*merge)(void *self, fl_error *error); /* on the caller's thread, once all fits are done */
} Batch;

typedef struct {
    Arena arena; /* holds every measurement */
    const Dataset *data;
    const Plan *plan;
    const Metric *metric;
    Crew crew;
    double *block_weights; /* of the scored rows, over all cuts */
    double scored_weight;
    size_t scored_blocks; /* those with any weight: the independent observations behind a score */
    GArray *queue;
    const void *shared[MOST_FAMILIES];
    bool has_shared[MOST_FAMILIES];
} Lab;

/* Borrows its arguments. lab_clear is safe after a failure, and on a zeroed lab. */
bool lab_init(Lab *lab, const Dataset *data, const Plan *plan, const Metric *metric, Crew crew,
              fl_error *error);
void lab_clear(Lab *lab);

void lab_queue(Lab *lab, Batch batch);
bool lab_run(Lab *lab, const char *stage, fl_error *error);

/* The size of a cut's fit on this share of its rows, and the cost of such a fit. */
FitSize lab_fit_size(const Lab *lab, double share);
double lab_cost(const Lab *lab, const Strand *strand, double share);

/* The scored rows or, where groups or time tie them together, their blocks. */
double lab_independent_rows(const Lab *lab);

/* How many of its own rows a cut's fit is scored on. */
size_t lab_train_sample(const Lab *lab);

/* The fit of a resample, but for its rungs and its worker. Check the arena afterwards. */
FitTask resample_task(const Dataset *data, const Plan *plan, const Resample *resample, Arena *arena);

/* One fit, into `arena`. For use within a job: everything else goes through the queue. */
bool lab_fit(const Lab *lab, const Strand *strand, const Resample *resample, Worker *worker, Arena *arena,
             Fitted *fitted, fl_error *error);

/* A cut, fitted on a share of its rows. */
bool lab_resample(const Lab *lab, size_t cut, double share, Arena *arena, Resample *resample,
                  fl_error *error);

#endif
