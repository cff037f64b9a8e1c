#include "report/svg/bars.h"

#include <math.h>

#include "report/svg/axis.h"

enum { ROW_HEIGHT = 31, FARTHEST = 6 };

void bars_add(Bars *bars, Bar bar) {
    if (isfinite(bar.value) && bars->count < MOST_BARS)
        bars->rows[bars->count++] = bar;
}

/* An interval that is many times the smallest value runs off the edge, and leaves the others their room. */
static Axis scale_of(const Bars *bars) {
    Axis axis = {.from = CANVAS_MARGIN, .to = CANVAS_WIDTH - CANVAS_MARGIN};
    double least = INFINITY;
    for (const Bar *bar = bars->rows; bar < bars->rows + bars->count; bar++)
        least = fmin(least, bar->value);
    double most = bars->intervals && least > 0 ? FARTHEST * least : INFINITY;
    for (const Bar *bar = bars->rows; bar < bars->rows + bars->count; bar++) {
        axis_include(&axis, fmin(bar->value, most));
        axis_include(&axis, !bars->intervals ? 0 : MIN(most, bar->low));
        axis_include(&axis, !bars->intervals ? 0 : bar->high > most ? most : bar->high);
    }
    if (bars->intervals || axis.low == axis.high)
        axis_settle(&axis);
    return axis;
}

static Point place(const Axis *axis, double value, double y) {
    double x = axis_place(axis, value);
    return (Point){CLAMP(x, axis->from, axis->to), y};
}

double bars_draw(const Bars *bars, GString *canvas) {
    Axis axis = scale_of(bars);
    for (size_t at = 0; at < bars->count; at++) {
        const Bar *bar = &bars->rows[at];
        double base = ROW_HEIGHT * (double)at + 14, y = base + 10;
        double room = axis.to - axis.from - canvas_text_width(bar->figure.text) - 10;
        canvas_text(canvas, (Point){axis.from, base}, ALIGN_START, room, INK_TEXT, bar->name);
        canvas_text(canvas, (Point){axis.to, base}, ALIGN_END, INFINITY, INK_GREY, bar->figure.text);
        canvas_line(canvas, (Point){axis.from, y}, (Point){axis.to, y}, "rule", INK_GREY);
        if (bars->intervals) {
            canvas_line(canvas, place(&axis, bar->low, y), place(&axis, bar->high, y), "line", bar->ink);
            canvas_symbol(canvas, place(&axis, bar->value, y), 3.5, "solid", bar->ink);
        } else {
            canvas_box(canvas, place(&axis, 0, y - 4), place(&axis, bar->value, y + 4), "solid", bar->ink);
        }
    }
    return bars->count ? ROW_HEIGHT * (double)bars->count + 4 : 0;
}
