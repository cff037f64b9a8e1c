/* Nearest neighbours: the fitting rows as points, and the search among them. */
#ifndef FAMILY_KNN_H
#define FAMILY_KNN_H

#include "encode/design.h"
#include "family/family.h"

enum { QUERY_BLOCK = 64 }; /* rows that are encoded, and multiplied with the points, at once */

/* Rows with equal features are one point, so that a table of few distinct rows is quick to search.
 * The search is quickest when the points are in no particular order. */
typedef struct {
    Design design;
    size_t count, outputs;
    double *places; /* [point][design.width] */
    float *rough;   /* the same in single precision */
    float *lengths; /* of `places`, squared */
    uint32_t *rows; /* by point, as are the next two */
    double *weights;
    double *means; /* [output][point], of the target divided by 2^exponent */
    int exponent;
    uint32_t *ks; /* by rung, falling; 0 where the rows are too few */
    size_t rung_count;
} Knn;

/* Fills places[row][design->width]. */
void knn_encode(const Design *design, const Dataset *data, Rows rows, double *places);

/* The points that may be among the nearest to one query. */
typedef struct {
    const double *place;
    double length; /* of `place`, squared */
    uint32_t *points;
    float *distances; /* squared, and rough */
    size_t count;
    float bound;   /* the distances of the nearest points seem to be within this */
    double margin; /* distances further apart than this are in the order of the true distances */
} Shortlist;

/* Room to make shortlists for `block` queries at a time. */
typedef struct {
    const Knn *model;
    size_t wanted; /* points: the largest k, or all of them */
    size_t block;
    double *places;
    Shortlist *lists;
    float *rough, *distances;
} Shortlister;

/* Test arena->failed afterwards. */
Shortlister knn_shortlister(const Knn *model, Arena *arena);

/* Each list gets the `wanted` nearest points, all that tie with them, and few others. */
void knn_shortlist(const Shortlister *lister, const Dataset *data, Rows queries);

bool knn_predict(const void *model, const Dataset *data, Rows rows, double *out, fl_error *error);

#endif
