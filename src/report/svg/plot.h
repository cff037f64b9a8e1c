/* A chart with two axes. Marks are named in a key and never on the chart, so labels cannot collide. */
#ifndef REPORT_SVG_PLOT_H
#define REPORT_SVG_PLOT_H

#include "report/svg/axis.h"
#include "report/svg/canvas.h"

typedef enum {
    MARK_LINE,
    MARK_DASHED,
    MARK_FINE,
    MARK_THREAD, /* one of many faint lines */
    MARK_BEADS,  /* a line with a symbol at each point */
    MARK_DOTS,
    MARK_RING,  /* singles out a point */
    MARK_BAND,  /* the points are its outline */
    MARK_TILES, /* pairs of opposite corners */
    MARK_ZONES, /* pairs of x, from top to bottom */
    MARK_LEVEL, /* across, at a y */
    MARK_MOMENT /* upright, at an x */
} Mark;

typedef struct {
    Axis x, y;
    GArray *series;
    bool capped;
    double least, most; /* if capped, a y outside these does not stretch the scale */
    bool framed;        /* later points stretch neither scale */
} Plot;

/* Starts a series, over the earlier ones. It is in the key if it has a point and a name, which is borrowed.
 */
void plot_series(Plot *plot, Mark mark, Ink ink, const char *name);
void plot_point(Plot *plot, double x, double y);

/* A series of one point. */
void plot_single(Plot *plot, Mark mark, Ink ink, const char *name, double x, double y);

void plot_cap(Plot *plot, double least, double most);

/* Draws and empties the plot, and returns its height; 0, with nothing drawn, if no point is finite. */
double plot_finish(Plot *plot, GString *canvas);

#endif
