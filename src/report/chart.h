/* A line chart in plain text, within 80 columns. */
#ifndef REPORT_CHART_H
#define REPORT_CHART_H

#include "base/json.h"

typedef struct {
    const char *name;
    Json *values; /* an array; a null in it is a value that was not finite, and shows as ! on the top row */
    Json *steps;  /* an array as long, or NULL for 0, 1, 2, ... */
} ChartLine;

enum { CHART_MOST_LINES = 6 };

/* Appends the chart and its key, or nothing if no value is finite. Later lines are drawn over earlier ones,
 * and those past CHART_MOST_LINES are left out. Values far above the rest show as ^ on the top row. The
 * scale is logarithmic where the values span decades. `marked_step` is pointed at, unless it is NaN. */
void chart_draw(GString *page, const ChartLine *lines, size_t count, const char *step_name,
                double marked_step);

#endif
