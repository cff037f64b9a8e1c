#include "report/chart.h"

#include <math.h>
#include <string.h>

#include "base/sort.h"
#include "report/page.h"

enum { ROWS = 11, COLUMNS = 64, MARGIN = 11 };
static const char MARKS[CHART_MOST_LINES + 1] = ".o+x*#";

typedef struct {
    size_t lines;
    double first_step, last_step;
    double heights[CHART_MOST_LINES][COLUMNS]; /* NaN where a line has nothing to show */
    bool broken[COLUMNS];
    double low, high;
    bool logarithmic;
} Chart;

static double number_at(Json *array, size_t at) {
    return get_number(get_item(array, "", at), "");
}

static double step_at(const ChartLine *line, size_t at) {
    return line->steps ? number_at(line->steps, at) : (double)at;
}

static size_t column_of(const Chart *chart, double step) {
    double share = (step - chart->first_step) / (chart->last_step - chart->first_step);
    return (size_t)lround(fmin(fmax(share, 0), 1) * (COLUMNS - 1));
}

static void span_steps(Chart *chart, const ChartLine *line) {
    for (size_t i = 0; i < get_length(line->values, ""); i++) {
        chart->first_step = fmin(chart->first_step, step_at(line, i));
        chart->last_step = fmax(chart->last_step, step_at(line, i));
    }
}

/* Each column shows the mean of the points that fall in it. */
static void gather(Chart *chart, const ChartLine *line, double *heights) {
    double counts[COLUMNS] = {0};
    for (size_t i = 0; i < get_length(line->values, ""); i++) {
        size_t column = column_of(chart, step_at(line, i));
        double value = number_at(line->values, i);
        if (isfinite(value)) {
            counts[column]++;
            heights[column] += value / counts[column] - heights[column] / counts[column];
        } else {
            chart->broken[column] = true;
        }
    }
    for (size_t column = 0; column < COLUMNS; column++)
        if (counts[column] == 0)
            heights[column] = NAN;
}

static size_t sorted_heights(const double *heights, double *sorted) {
    size_t count = 0;
    for (size_t column = 0; column < COLUMNS; column++)
        if (!isnan(heights[column]))
            sorted[count++] = heights[column];
    sort_doubles(sorted, count);
    return count;
}

/* The top is cut, so that neither an explosion nor a steep start flattens the rest. */
static bool choose_scale(Chart *chart) {
    double calmest = INFINITY, bulk = -INFINITY;
    for (size_t line = 0; line < chart->lines; line++) {
        double sorted[COLUMNS];
        size_t count = sorted_heights(chart->heights[line], sorted);
        if (!count)
            continue;
        chart->low = fmin(chart->low, sorted[0]);
        chart->high = fmax(chart->high, sorted[count - 1]);
        bulk = fmax(bulk, sorted[count * 9 / 10]);
        if (sorted[count * 3 / 4] > 0)
            calmest = fmin(calmest, sorted[count * 3 / 4]);
    }
    chart->high = fmin(chart->high, 100 * calmest);
    chart->logarithmic = chart->low > 0 && chart->high > 10 * chart->low;
    if (!chart->logarithmic && bulk > chart->low)
        chart->high = fmin(chart->high, chart->low + 3 * (bulk - chart->low));
    return !isnan(chart->low);
}

/* Halved, so that no difference overflows. */
static double scaled(const Chart *chart, double value) {
    return chart->logarithmic ? log(value) : value / 2;
}

static long row_of(const Chart *chart, double value) {
    double span = scaled(chart, chart->high) - scaled(chart, chart->low);
    return span > 0 ? lround((scaled(chart, chart->high) - scaled(chart, value)) / span * (ROWS - 1)) : 0;
}

static double value_of_row(const Chart *chart, long row) {
    double share = (double)row / (ROWS - 1);
    double value = (1 - share) * scaled(chart, chart->high) + share * scaled(chart, chart->low);
    return chart->logarithmic ? exp(value) : 2 * value;
}

static char cell_at(const Chart *chart, long row, size_t column) {
    char cell = ' ';
    for (size_t line = 0; line < chart->lines; line++) {
        double height = chart->heights[line][column];
        if (height > chart->high && row == 0)
            cell = '^';
        else if (height <= chart->high && row_of(chart, height) == row)
            cell = MARKS[line];
    }
    if (row == 0 && chart->broken[column])
        cell = '!';
    return cell;
}

static void draw_row(GString *page, const Chart *chart, long row) {
    char cells[COLUMNS + 1] = {0};
    for (size_t column = 0; column < COLUMNS; column++)
        cells[column] = cell_at(chart, row, column);
    NumberText label = row % (ROWS / 2) ? (NumberText){""} : rounded_text(value_of_row(chart, row), 3);
    if (strlen(label.text) > MARGIN)
        g_ascii_formatd(label.text, sizeof label.text, "%.2e", value_of_row(chart, row));
    g_string_append_printf(page, "%*.*s |%s\n", MARGIN, MARGIN, label.text, g_strchomp(cells));
}

static void draw_axis(GString *page, const Chart *chart, double marked_step) {
    g_string_append_printf(page, "%*s +", MARGIN, "");
    for (size_t column = 0; column < COLUMNS; column++)
        g_string_append_c(page, !isnan(marked_step) && column == column_of(chart, marked_step) ? '^' : '-');
    g_string_append_printf(page, "\n%*s  %-*s%*s\n", MARGIN, "", COLUMNS / 2,
                           trimmed_text(chart->first_step, 9).text, COLUMNS / 2,
                           trimmed_text(chart->last_step, 9).text);
}

static void draw_key(GString *page, const Chart *chart, const ChartLine *lines, const char *step_name) {
    g_autoptr(GString) key = g_string_new("");
    for (size_t line = 0; line < chart->lines; line++)
        g_string_append_printf(key, "%c %s   ", MARKS[line], lines[line].name);
    page_write(&(Page){page}, "", MARGIN + 2, "%sby %s%s", key->str, step_name,
               chart->logarithmic ? ", log scale" : "");
}

void chart_draw(GString *page, const ChartLine *lines, size_t count, const char *step_name,
                double marked_step) {
    Chart chart = {
        .lines = MIN(count, CHART_MOST_LINES), .first_step = NAN, .last_step = NAN, .low = NAN, .high = NAN};
    for (size_t line = 0; line < chart.lines; line++)
        span_steps(&chart, &lines[line]);
    for (size_t line = 0; line < chart.lines; line++)
        gather(&chart, &lines[line], chart.heights[line]);
    if (!choose_scale(&chart))
        return;
    for (long row = 0; row < (chart.high > chart.low ? ROWS : 1); row++)
        draw_row(page, &chart, row);
    draw_axis(page, &chart, marked_step);
    draw_key(page, &chart, lines, step_name);
}
