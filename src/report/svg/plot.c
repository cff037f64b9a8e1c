#include "report/svg/plot.h"

#include <math.h>

enum { PLOT_HEIGHT = 190, MOST_LINE_POINTS = 600, MOST_BEADS = 30, WIDEST_TICK = 110 };

typedef struct {
    Mark mark;
    Ink ink;
    const char *name;
    GArray *points;
} Series;

static void series_clear(void *series) {
    g_array_unref(((Series *)series)->points);
}

void plot_series(Plot *plot, Mark mark, Ink ink, const char *name) {
    if (!plot->series) {
        plot->series = g_array_new(FALSE, FALSE, sizeof(Series));
        g_array_set_clear_func(plot->series, series_clear);
    }
    Series series = {mark, ink, name, g_array_new(FALSE, FALSE, sizeof(Point))};
    g_array_append_val(plot->series, series);
}

void plot_point(Plot *plot, double x, double y) {
    Series *series = &g_array_index(plot->series, Series, plot->series->len - 1);
    g_array_append_vals(series->points, &(Point){x, y}, 1);
    if (plot->framed)
        return;
    axis_include(&plot->x, x);
    if (!plot->capped || (y >= plot->least && y <= plot->most))
        axis_include(&plot->y, y);
}

void plot_single(Plot *plot, Mark mark, Ink ink, const char *name, double x, double y) {
    if ((mark != MARK_LEVEL && !isfinite(x)) || (mark != MARK_MOMENT && !isfinite(y)))
        return;
    plot_series(plot, mark, ink, name);
    plot_point(plot, x, y);
}

void plot_cap(Plot *plot, double least, double most) {
    plot->capped = least < most;
    plot->least = least;
    plot->most = most;
}

/* `top` and `bottom` bound the marks that span the plot's height. */
static void draw_marks(GString *canvas, const Series *series, const Point *points, size_t count, Point top,
                       Point bottom) {
    static const char *const paths[MARK_MOMENT + 1] = {"line",   "dashed", "fine",
                                                       "thread", "line",   [MARK_BAND] = "band"};
    Mark mark = series->mark;
    Ink ink = series->ink;
    if (paths[mark])
        canvas_path(canvas, points, count, paths[mark], ink);
    for (size_t at = 0; at < count; at++) {
        Point point = points[at];
        if (mark == MARK_DOTS || (mark == MARK_BEADS && count <= MOST_BEADS))
            canvas_symbol(canvas, point, count > 100 ? 1.9 : 2.6, mark == MARK_DOTS ? "dot" : "solid", ink);
        else if (mark == MARK_RING)
            canvas_circle(canvas, point, ink == INK_TEXT ? 7.5 : 5.5, "ring", ink);
        else if (mark == MARK_TILES && at % 2)
            canvas_box(canvas, points[at - 1], point, "band", ink);
        else if (mark == MARK_ZONES && at % 2)
            canvas_box(canvas, (Point){points[at - 1].x, top.y}, (Point){point.x, bottom.y}, "wash", ink);
        else if (mark == MARK_LEVEL)
            canvas_line(canvas, (Point){top.x, point.y}, (Point){bottom.x, point.y}, "dashed", ink);
        else if (mark == MARK_MOMENT)
            canvas_line(canvas, (Point){point.x, top.y}, (Point){point.x, bottom.y}, "dashed", ink);
    }
}

static void draw_sample(GString *canvas, const Series *series, Point centre) {
    Point top = {centre.x - KEY_REACH, centre.y - 5}, bottom = {centre.x + KEY_REACH, centre.y + 5};
    if (series->mark == MARK_BAND || series->mark == MARK_TILES || series->mark == MARK_ZONES) {
        canvas_box(canvas, top, bottom, "band", series->ink);
        return;
    }
    if (series->mark <= MARK_BEADS)
        draw_marks(canvas, &(Series){series->mark == MARK_BEADS ? MARK_LINE : series->mark, series->ink},
                   (Point[]){{top.x, centre.y}, {bottom.x, centre.y}}, 2, top, bottom);
    if (series->mark >= MARK_BEADS)
        draw_marks(canvas, series, &centre, 1, top, bottom);
}

/* A long line is thinned by an odd stride, which keeps a zigzag a zigzag. Beads that are off the scale sit on
 * its edge, with the line running on past them. */
static void draw_series(GString *canvas, const Plot *plot, const Series *series) {
    size_t length = series->points->len, count = 0;
    size_t stride =
        series->mark <= MARK_BEADS || series->mark == MARK_BAND ? (length / MOST_LINE_POINTS) | 1 : 1;
    Point *points = (Point *)(void *)series->points->data;
    for (size_t at = 0; at < length; at++)
        if (at % stride == 0 || at + 1 == length)
            points[count++] = (Point){axis_place(&plot->x, points[at].x), axis_place(&plot->y, points[at].y)};
    for (size_t at = 0; series->mark == MARK_RING && at < count; at++)
        points[at].y = CLAMP(points[at].y, plot->y.to, plot->y.from);
    draw_marks(canvas, series, points, count, (Point){plot->x.from, plot->y.to},
               (Point){plot->x.to, plot->y.from});
}

/* Also sets where the x axis starts, which is right of the widest label. */
static void draw_y_axis(GString *canvas, Plot *plot) {
    Tick ticks[MOST_TICKS];
    size_t count = axis_ticks(&plot->y, ticks);
    double widest = 0;
    for (size_t at = 0; at < count; at++)
        widest = fmin(fmax(widest, canvas_text_width(ticks[at].label.text)), WIDEST_TICK);
    plot->x.from = CANVAS_MARGIN + widest + 5;
    plot->x.to = CANVAS_WIDTH - CANVAS_MARGIN;
    for (size_t at = 0; at < count; at++) {
        double y = axis_place(&plot->y, ticks[at].value);
        canvas_line(canvas, (Point){plot->x.from, y}, (Point){plot->x.to, y}, "rule", INK_GREY);
        canvas_text(canvas, (Point){plot->x.from - 5, y + 3.5}, ALIGN_END, WIDEST_TICK, INK_GREY,
                    ticks[at].label.text);
    }
    g_autofree char *title = g_strconcat(plot->y.title, plot->y.logarithmic ? " (log scale)" : "", NULL);
    canvas_text(canvas, (Point){CANVAS_MARGIN, plot->y.to - 10}, ALIGN_START,
                CANVAS_WIDTH - 2 * CANVAS_MARGIN, INK_GREY, title);
}

/* The smallest stride at which no two labels touch. */
static size_t label_stride(const Axis *axis, const Tick *ticks, size_t count) {
    size_t stride = 1;
    for (size_t at = stride; at < count; at += stride) {
        const Tick *left = &ticks[at - stride], *right = &ticks[at];
        double needed = (canvas_text_width(left->label.text) + canvas_text_width(right->label.text)) / 2 + 7;
        if (axis_place(axis, right->value) - axis_place(axis, left->value) < needed) {
            stride++;
            at = 0;
        }
    }
    return stride;
}

static void draw_x_axis(GString *canvas, const Plot *plot) {
    const Axis *axis = &plot->x;
    Tick ticks[MOST_TICKS];
    size_t count = axis_ticks(axis, ticks), stride = label_stride(axis, ticks, count);
    double base = plot->y.from;
    canvas_line(canvas, (Point){axis->from, base}, (Point){axis->to, base}, "thread", INK_GREY);
    for (size_t at = 0; at < count; at += stride) {
        double x = axis_place(axis, ticks[at].value), reach = canvas_text_width(ticks[at].label.text) / 2;
        canvas_line(canvas, (Point){x, base}, (Point){x, base + 4}, "thread", INK_GREY);
        if (x >= reach && x + reach <= CANVAS_WIDTH)
            canvas_text(canvas, (Point){x, base + 18}, ALIGN_MIDDLE, INFINITY, INK_GREY,
                        ticks[at].label.text);
    }
    g_autofree char *title = g_strconcat(axis->title, axis->logarithmic ? " (log scale)" : "", NULL);
    canvas_text(canvas, (Point){(axis->from + axis->to) / 2, base + 18 + LINE_HEIGHT}, ALIGN_MIDDLE,
                axis->to - axis->from, INK_GREY, title);
}

double plot_finish(Plot *plot, GString *canvas) {
    g_autoptr(GArray) all = g_steal_pointer(&plot->series);
    if (!plot->x.has_values || !plot->y.has_values)
        return 0;
    const Series *first = (const Series *)(void *)all->data, *end = first + all->len;
    Key key = {0};
    for (const Series *series = first; series < end; series++)
        if (series->name && series->points->len)
            draw_sample(canvas, series, key_add(&key, canvas, series->name));
    axis_settle(&plot->x);
    axis_settle(&plot->y);
    plot->y.to = key.height + 28;
    plot->y.from = plot->y.to + PLOT_HEIGHT;
    draw_y_axis(canvas, plot);
    draw_x_axis(canvas, plot);
    canvas_clip(canvas, (Point){plot->x.from, plot->y.to}, (Point){plot->x.to, plot->y.from});
    for (const Series *series = first; series < end; series++)
        if (series->points->len)
            draw_series(canvas, plot, series);
    canvas_unclip(canvas);
    return plot->y.from + 40;
}
