/* A scale, and its ticks. */
#ifndef REPORT_SVG_AXIS_H
#define REPORT_SVG_AXIS_H

#include "base/text.h"

enum { MOST_TICKS = 64 };

typedef struct {
    const char *title;
    bool may_be_logarithmic; /* it is, if the values are positive and span decades */
    bool whole;              /* ticks only at whole numbers */
    const char **names;      /* in place of the numbers 0, 1, 2, ... */
    size_t name_count;

    bool has_values, logarithmic;
    double low, high; /* once settled, in logarithms if the axis is */
    double from, to;  /* where those lie on the canvas */
} Axis;

typedef struct {
    double value;
    NumberText label;
} Tick;

/* Widens the axis to hold the value, if that is finite. */
void axis_include(Axis *axis, double value);

/* Ends the including: chooses the kind of scale and leaves some room at each end. */
void axis_settle(Axis *axis);

double axis_place(const Axis *axis, double value);
size_t axis_ticks(const Axis *axis, Tick ticks[MOST_TICKS]);

#endif
