/* Fits seen along one input, or over two, with every other column at a typical value. */
#ifndef MEASURE_VIEW_H
#define MEASURE_VIEW_H

#include "measure/lab.h"

enum { MOST_VIEWED_CLASSES = 6 };

typedef struct {
    Lab *lab;
    Rows rows, sample;             /* those of the final fit, and a few hundred of them to draw */
    size_t inputs[2], input_count; /* 0 if the table has nothing to view along */
    double low[2], high[2];
    size_t steps; /* along each input */
    Dataset grid; /* the first input runs fastest */
    Rows grid_rows;
} View;

/* Two inputs for classes, if there are two, and else one. `order` lists the features, the most important
 * first; without it they go by their correlation with the target. */
bool view_make(View *view, Lab *lab, const uint32_t *order, fl_error *error);

/* Fits of one model, each on its own random rows. */
typedef struct {
    const View *view;
    size_t count, fit_rows;
    double **predictions; /* [fit][output][grid row]; NULL for a fit that did not settle */
} Sketch;

/* Queues `count` fits on up to `fit_rows` rows: on fewer if they would take over `budget` nanoseconds, and
 * none if that leaves too few to mean anything. */
void sketch_queue(Sketch *sketch, const View *view, const Model *model, size_t count, size_t fit_rows,
                  double budget);

/* Of a final fit that has been made already. */
bool sketch_fitted(Sketch *sketch, const View *view, const Fitted *fitted, fl_error *error);

#endif
