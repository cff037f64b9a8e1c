/* A chart of named rows. Each has its name and its figure on a line of their own, over its bar. */
#ifndef REPORT_SVG_BARS_H
#define REPORT_SVG_BARS_H

#include "base/text.h"
#include "report/svg/canvas.h"

enum { MOST_BARS = 24 };

typedef struct {
    const char *name; /* borrowed */
    double value;
    Ink ink;
    NumberText figure;
    double low, high; /* only for intervals */
} Bar;

typedef struct {
    bool intervals; /* a dot within its interval, in place of a bar from zero */
    Bar rows[MOST_BARS];
    size_t count;
} Bars;

/* Ignores a value that is not finite, and rows past MOST_BARS. */
void bars_add(Bars *bars, Bar bar);

/* Returns the height; 0 for no rows. */
double bars_draw(const Bars *bars, GString *canvas);

#endif
