/* What each mistake costs, and the decisions that follow. */
#ifndef METRIC_COSTS_H
#define METRIC_COSTS_H

#include "base/arena.h"
#include "base/error.h"

typedef struct {
    size_t classes;
    double *prices;     /* [actual][predicted] */
    double over, under; /* for a number: a unit too high, and a unit too low */
} Costs;

/* `entries` ends with NULL. Each is ACTUAL:PREDICTED=N, with * for any class, or over=N or under=N for a
 * number. A mistake that is not named costs 1. */
const Costs *costs_parse(const char *const *entries, const char *const *classes, size_t class_count,
                         Arena *arena, fl_error *error);

/* Turns one fit's predictions into decisions. All zero takes the likeliest class, or the number as it is. */
typedef struct {
    const Costs *costs;
    double adjustment; /* added to a number, or to the log odds of the second of two classes */
} Decider;

/* A number, or the class with the least expected cost; the earlier of two that tie. */
double decide(Decider decider, const double *predictions, size_t stride, size_t outputs, size_t classes);

/* For two classes: the probability of the second above which it is chosen. */
double decider_threshold(Decider decider);

double cost_of(const Costs *costs, double actual, double decided);

/* The most probable class of one row; the earlier of two that tie. */
size_t likeliest_class(const double *predictions, size_t stride, size_t outputs);

/* The probability of any class, from predictions that leave out the first of two. */
static inline double class_probability(const double *predictions, size_t stride, size_t outputs,
                                       size_t class_id) {
    return outputs > 1 ? predictions[class_id * stride] : class_id == 1 ? *predictions : 1 - *predictions;
}

/* The position of a class by its name, in any letter case; a failure names the nearest. */
bool class_find(const char *name, const char *const *classes, size_t count, size_t *position,
                fl_error *error);

#endif
