/* Extending a learning curve that the user measured. */
#include <math.h>

#include "api/result.h"
#include "base/sort.h"
#include "base/text.h"
#include "measure/forecast.h"
#include "run/document.h"

/* Two columns under any names will do, in this order. */
static bool find_columns(const Table *table, const Column **rows, const Column **errors, fl_error *error) {
    *rows = table_find(table, "rows");
    *errors = table_find(table, "error");
    if (table->column_count == 2 && !(*rows && *errors)) {
        size_t first = *rows == &table->columns[1] || *errors == &table->columns[0];
        *rows = &table->columns[first];
        *errors = &table->columns[!first];
    }
    if (!*rows || !*errors)
        return fail(error, "%s: a curve needs the columns 'rows' and 'error'; name them so in the first line",
                    table->name);
    const Column *wrong = (*rows)->type != COLUMN_NUMBER     ? *rows
                          : (*errors)->type != COLUMN_NUMBER ? *errors
                                                             : NULL;
    return !wrong || fail(error, "%s: '%s' must hold numbers; `fitladder inspect` shows how it was read",
                          table->name, wrong->name);
}

/* In order of size, with several measurements of one size averaged. */
static bool read_points(const Table *table, CurvePoint *points, size_t *count, fl_error *error) {
    const Column *rows = NULL, *errors = NULL;
    g_auto(Arena) arena = {0};
    uint64_t *keys = ARENA_NEW(&arena, uint64_t, table->rows);
    uint32_t *order = ARENA_NEW(&arena, uint32_t, table->rows);
    size_t given = 0;
    if (!find_columns(table, &rows, &errors, error) || (arena.failed && !fail_memory(error)))
        return false;
    for (uint32_t row = 0; row < table->rows; row++) {
        if (isnan(rows->values[row] + errors->values[row]))
            continue;
        if (rows->values[row] <= 0 || errors->values[row] < 0)
            return fail(error,
                        "%s, line %u: rows must be above 0 and the error not under 0; for a score such as "
                        "accuracy, give 1 minus it",
                        table->name, table->lines[row]);
        keys[given] = sort_key(rows->values[row]);
        order[given++] = row;
    }
    if (!sort_by_key(keys, order, given, error))
        return false;
    *count = 0;
    for (size_t first = 0, end = 0; first < given; first = end) {
        double mean = 0;
        for (; end < given && keys[end] == keys[first]; end++)
            mean += (errors->values[order[end]] - mean) / (double)(end - first + 1);
        points[(*count)++] = (CurvePoint){rows->values[order[first]], mean};
    }
    return *count > 0 ||
           fail(error, "%s has no line with both a number of rows and an error; add some", table->name);
}

static void put_goal(Json *document, const Trend *trend, const CurvePoint *points, size_t count,
                     double goal) {
    Json *entry = put_object(document, "goal");
    put_number(entry, "error", goal);
    size_t since = count;
    while (since > 0 && points[since - 1].error <= goal)
        since--;
    Reach reach = since < count ? (Reach){.rows = points[since].rows} : trend_reach(trend, goal);
    put_string(entry, "status",
               since < count          ? "reached"
               : isfinite(reach.rows) ? "reachable"
                                      : "out-of-reach");
    put_number(entry, "rows", ceil(reach.rows));
    if (since < count)
        return;
    put_number(entry, "fewest_rows", ceil(reach.fewest));
    put_number(entry, "most_rows", ceil(reach.most));
    put_number(entry, "limit", reach.limit);
}

fl_result *fl_forecast(const char *curve, const fl_settings *settings, fl_error *error) {
    g_autoptr(Table) table = settings_suit(settings, "forecast", error)
                                 ? table_read(curve, &settings->sample.read, &settings->crew, error)
                                 : NULL;
    g_auto(Arena) arena = {0};
    CurvePoint *points = table ? ARENA_NEW(&arena, CurvePoint, table->rows) : NULL;
    size_t count = 0;
    if (!table || (!points && !fail_memory(error)) || !read_points(table, points, &count, error))
        return NULL;
    CurvePoint last = points[count - 1];
    double at = isnan(settings->at) ? 4 * last.rows : settings->at;
    if (at < last.rows) {
        error_set(error, FL_BAD_INPUT, "--at %s is short of the curve's last size, %s; give a larger number",
                  exact_text(at).text, exact_text(last.rows).text);
        return NULL;
    }
    Trend trend = trend_fit(points, count);
    Forecast forecast = trend_forecast(&trend, at);
    Json *document = document_new("forecast"), *end = put_object(document, "last");
    put_number(end, "rows", last.rows);
    put_number(end, "error", last.error);
    put_string(document, "name", table->name);
    put_count(document, "points", count);
    put_number(document, "rows", at);
    put_number(document, "error", forecast.error);
    put_pair(document, "interval", forecast.interval.low, forecast.interval.high);
    put_flag(document, "cannot_tell", forecast.cannot_tell);
    if (!isnan(settings->goal))
        put_goal(document, &trend, points, count, settings->goal);
    g_auto(Findings) findings = {0};
    findings_add_notes(&findings, table, false);
    if (count > 2 && trend.slope > 2 * sqrt(trend.slope_variance))
        findings_add(
            &findings, "curve-rises",
            "The error rises as rows are added. If the column is a score such as accuracy, give 1 minus it.");
    document_findings(document, "findings", &findings);
    return result_new(document, settings);
}
