/* Shapes and text in SVG. A canvas is as wide as a phone, so that its text stays legible on one. */
#ifndef REPORT_SVG_CANVAS_H
#define REPORT_SVG_CANVAS_H

#include <glib.h>
#include <stdbool.h>

enum { CANVAS_WIDTH = 380, CANVAS_MARGIN = 6, LINE_HEIGHT = 16 };

/* The first six are from Okabe and Ito's palette for colour-blind readers. */
typedef enum { INK_BLUE, INK_ORANGE, INK_GREEN, INK_PINK, INK_SKY, INK_RED, INK_GREY, INK_TEXT } Ink;
enum { COLOURS = INK_GREY };

typedef struct {
    double x, y;
} Point;

typedef enum { ALIGN_START, ALIGN_MIDDLE, ALIGN_END } Align;

/* The rules for inks, and for the `style` that a shape takes: line, dashed, fine, thread, rule, ring, solid,
 * dot, band or wash. */
extern const char CANVAS_STYLE[];

/* Safe in HTML and XML, whatever bytes `text` holds. */
void markup_append(GString *markup, const char *text);

/* No less than the width in any common sans-serif font. */
double canvas_text_width(const char *text);

/* `at` is on the baseline. Text that needs more than `room` loses its middle. */
void canvas_text(GString *canvas, Point at, Align align, double room, Ink ink, const char *text);

/* A point that is not finite breaks the path. */
void canvas_path(GString *canvas, const Point *points, size_t count, const char *style, Ink ink);
void canvas_line(GString *canvas, Point from, Point to, const char *style, Ink ink);
void canvas_box(GString *canvas, Point corner, Point opposite, const char *style, Ink ink);
void canvas_circle(GString *canvas, Point centre, double radius, const char *style, Ink ink);

/* A dot whose shape goes with its ink, so that colour is never the only sign. */
void canvas_symbol(GString *canvas, Point centre, double radius, const char *style, Ink ink);

/* What is drawn between these is cut off at the box. */
void canvas_clip(GString *canvas, Point corner, Point opposite);
void canvas_unclip(GString *canvas);

/* A key, filled from the top left and wrapped. Starts as all zeros. */
typedef struct {
    double used, height;
} Key;

/* Writes the name, and returns the centre of the place for its sample, which reaches KEY_REACH each way. */
enum { KEY_REACH = 8 };
Point key_add(Key *key, GString *canvas, const char *name);

#endif
