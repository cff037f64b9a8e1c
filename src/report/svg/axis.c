#include "report/svg/axis.h"

#include <glib.h>
#include <math.h>

enum { WANTED_TICKS = 6, LOGARITHMIC_RATIO = 10 };

void axis_include(Axis *axis, double value) {
    /* Past this, the difference of two values could overflow. */
    if (!(fabs(value) < 1e307))
        return;
    axis->low = axis->has_values ? fmin(axis->low, value) : value;
    axis->high = axis->has_values ? fmax(axis->high, value) : value;
    axis->has_values = true;
}

void axis_settle(Axis *axis) {
    axis->logarithmic =
        axis->may_be_logarithmic && axis->low > 0 && axis->high > LOGARITHMIC_RATIO * axis->low;
    if (axis->logarithmic) {
        axis->low = log10(axis->low);
        axis->high = log10(axis->high);
    }
    double span = axis->high - axis->low, size = fabs(axis->high);
    double room = span > fmax(1e-9 * size, 1e-305) ? 0.04 * span : size > 1e-300 ? 0.1 * size : 1;
    axis->low -= room;
    axis->high += room;
}

double axis_place(const Axis *axis, double value) {
    double scaled = !axis->logarithmic ? value : value <= 0 ? axis->low : log10(value);
    return axis->from + (axis->to - axis->from) * ((scaled - axis->low) / (axis->high - axis->low));
}

/* A year has no thousands mark. */
static Tick tick_at(const Axis *axis, double value) {
    return (Tick){value, !axis->logarithmic && axis->low > 1000 && axis->high < 3000
                             ? exact_text(round_to_digits(value, 12))
                             : trimmed_text(value, 12)};
}

static double round_step(double least) {
    double power = pow(10, floor(log10(least))), ratio = least / power;
    return power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

static size_t named_ticks(const Axis *axis, Tick *ticks) {
    size_t count = 0;
    for (size_t at = 0; at < axis->name_count; at += axis->name_count / MOST_TICKS + 1) {
        ticks[count].value = (double)at;
        g_strlcpy(ticks[count++].label.text, axis->names[at], sizeof ticks->label.text);
    }
    return count;
}

size_t axis_ticks(const Axis *axis, Tick ticks[MOST_TICKS]) {
    if (axis->names)
        return named_ticks(axis, ticks);
    double span = axis->high - axis->low, step = round_step(span / WANTED_TICKS);
    step = axis->whole || axis->logarithmic ? fmax(step, 1) : step;
    bool with_threes = axis->logarithmic && span < 3;
    size_t count = 0;
    for (size_t at = 0; at <= WANTED_TICKS + 1; at++) {
        double place = (floor(axis->low / step) + (double)at) * step + 0.0, three = place + log10(3);
        if (place >= axis->low && place <= axis->high)
            ticks[count++] = tick_at(axis, axis->logarithmic ? pow(10, place) : place);
        if (with_threes && three >= axis->low && three <= axis->high)
            ticks[count++] = tick_at(axis, 3 * pow(10, place));
    }
    return count;
}
