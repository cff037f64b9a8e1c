#include "report/svg/canvas.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

enum { FONT_SIZE = 11, MOST_LETTERS = 120 };

const char CANVAS_STYLE[] =
    ".chart{font:11px system-ui,'Segoe UI',Helvetica,Arial,sans-serif}"
    ".i0{color:#0072b2}.i1{color:#d98c00}.i2{color:#009e73}.i3{color:#cc79a7}.i4{color:#56b4e9}"
    ".i5{color:#d55e00}.i6{color:#6a7178}.i7{color:#22272c}"
    ".chart text,.solid,.dot,.band,.wash{fill:currentColor}"
    ".line,.dashed,.fine,.thread,.rule,.ring{fill:none;stroke:currentColor;stroke-linejoin:round}"
    ".line,.ring{stroke-width:1.8}.dashed{stroke-width:1.5;stroke-dasharray:5 3}"
    ".thread{stroke-opacity:.45}.rule{stroke-opacity:.2}"
    ".dot{fill-opacity:.55}.band{fill-opacity:.22}.wash{fill-opacity:.1}";

void markup_append(GString *markup, const char *text) {
    g_autofree char *printable = text_printable(text), *escaped = g_markup_escape_text(printable, -1);
    g_autoptr(GString) safe = g_string_new(escaped);
    /* XML forbids these two code points, even as references. */
    g_string_replace(safe, "\uFFFE", "\uFFFD", 0);
    g_string_replace(safe, "\uFFFF", "\uFFFD", 0);
    g_string_append(markup, safe->str);
}

/* A tenth of a unit is finer than any screen shows. */
static NumberText coordinate(double value) {
    return exact_text(round(10 * CLAMP(value, -1e5, 1e5)) / 10);
}

/* In ems, after DejaVu Sans, which is the widest of the usual fonts. */
static double letter_width(gunichar letter) {
    if (letter > 126 || strchr("mwMW@%", (int)letter))
        return letter > 0xffff ? 1.3 : 1.02;
    if (strchr("ijlftr.,:;'|()/- ", (int)letter))
        return 0.4;
    return g_unichar_islower(letter) || g_unichar_isdigit(letter) ? 0.64 : 0.84;
}

double canvas_text_width(const char *text) {
    g_autofree char *printable = text_printable(text);
    double width = 0;
    for (const char *letter = printable; *letter; letter = g_utf8_next_char(letter))
        width += FONT_SIZE * letter_width(g_utf8_get_char(letter));
    return width;
}

/* Names that share a start, such as paths and models, often differ only at the end. */
static char *shortened(const char *text, double room) {
    g_autofree char *whole = text_printable(text);
    char *shown = g_strdup(whole);
    glong length = g_utf8_strlen(whole, -1);
    for (glong kept = MIN(length - 1, MOST_LETTERS); kept >= 0 && canvas_text_width(shown) > room; kept--) {
        g_autofree char *start = g_utf8_substring(whole, 0, kept - kept / 2);
        g_free(shown);
        shown = g_strconcat(start, "…", g_utf8_offset_to_pointer(whole, length - kept / 2), NULL);
    }
    return shown;
}

void canvas_text(GString *canvas, Point at, Align align, double room, Ink ink, const char *text) {
    static const char *const anchors[] = {"start", "middle", "end"};
    g_autofree char *shown = shortened(text, room);
    g_string_append_printf(canvas, "<text class='i%d' x='%s' y='%s' text-anchor='%s'>", ink,
                           coordinate(at.x).text, coordinate(at.y).text, anchors[align]);
    markup_append(canvas, shown);
    g_string_append(canvas, "</text>");
}

void canvas_path(GString *canvas, const Point *points, size_t count, const char *style, Ink ink) {
    g_string_append_printf(canvas, "<path class='%s i%d' d='", style, ink);
    bool joined = false;
    for (const Point *point = points; point < points + count; point++) {
        bool finite = isfinite(point->x) && isfinite(point->y);
        if (finite)
            g_string_append_printf(canvas, "%c%s %s", joined ? 'L' : 'M', coordinate(point->x).text,
                                   coordinate(point->y).text);
        joined = finite;
    }
    g_string_append(canvas, "'/>");
}

void canvas_line(GString *canvas, Point from, Point to, const char *style, Ink ink) {
    canvas_path(canvas, (Point[]){from, to}, 2, style, ink);
}

void canvas_box(GString *canvas, Point corner, Point opposite, const char *style, Ink ink) {
    canvas_path(canvas, (Point[]){corner, {opposite.x, corner.y}, opposite, {corner.x, opposite.y}}, 4, style,
                ink);
}

void canvas_circle(GString *canvas, Point centre, double radius, const char *style, Ink ink) {
    if (isfinite(centre.x) && isfinite(centre.y))
        g_string_append_printf(canvas, "<circle class='%s i%d' cx='%s' cy='%s' r='%s'/>", style, ink,
                               coordinate(centre.x).text, coordinate(centre.y).text, coordinate(radius).text);
}

void canvas_symbol(GString *canvas, Point centre, double radius, const char *style, Ink ink) {
    static const struct {
        size_t corners;
        double turn; /* of the first corner, as a share of the angle between two */
    } shapes[INK_TEXT + 1] = {[INK_ORANGE] = {4, 0.5}, {3, 0}, {4, 0}, {3, 0.5}, {5, 0}};
    Point corners[5];
    size_t count = shapes[ink].corners;
    for (size_t at = 0; at < count; at++) {
        double angle = 2 * G_PI * ((double)at + shapes[ink].turn) / (double)count;
        corners[at] = (Point){centre.x + 1.3 * radius * sin(angle), centre.y - 1.3 * radius * cos(angle)};
    }
    if (count)
        canvas_path(canvas, corners, count, style, ink);
    else
        canvas_circle(canvas, centre, radius, style, ink);
}

/* A nested viewport clips without an id, which would have to be unique on the page. */
void canvas_clip(GString *canvas, Point corner, Point opposite) {
    NumberText x = coordinate(corner.x), y = coordinate(corner.y), width = coordinate(opposite.x - corner.x),
               height = coordinate(opposite.y - corner.y);
    g_string_append_printf(canvas, "<svg x='%s' y='%s' width='%s' height='%s' viewBox='%s %s %s %s'>", x.text,
                           y.text, width.text, height.text, x.text, y.text, width.text, height.text);
}

void canvas_unclip(GString *canvas) {
    g_string_append(canvas, "</svg>");
}

Point key_add(Key *key, GString *canvas, const char *name) {
    const double full = CANVAS_WIDTH - 2 * CANVAS_MARGIN, sample = 2 * KEY_REACH + 4, gap = 6;
    double width = fmin(sample + canvas_text_width(name), full);
    if (key->height == 0 || key->used + width > full)
        *key = (Key){0, key->height + LINE_HEIGHT};
    Point start = {CANVAS_MARGIN + key->used, key->height - 3};
    canvas_text(canvas, (Point){start.x + sample, start.y}, ALIGN_START, full - sample, INK_TEXT, name);
    key->used += width + gap;
    return (Point){start.x + KEY_REACH, start.y - 4};
}
