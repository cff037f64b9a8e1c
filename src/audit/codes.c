/* Numbers such as -200 or 9999 that stand for a missing cell. */
#include <math.h>

#include "audit/audit.h"
#include "base/text.h"

enum { SAMPLED_ROWS = 2048, FEWEST_USES = 3, FEWEST_OTHERS = 20, MOST_NAMED = 4 };

/* -1, nines, or a negative number with one digit that is not 0. */
static bool looks_like_a_code(double value) {
    NumberText number = exact_text(fabs(value));
    size_t length = strlen(number.text);
    bool nines = strspn(number.text, "9.") == length && (value < 0 || length > 1);
    return value == -1 || nines || (value < 0 && length > 1 && strspn(number.text + 1, "0") == length - 1);
}

/* The lowest (sign 1) or highest (sign -1) value, if it recurs and lies well apart from a column of amounts.
 */
static double code_at_end(const double *values, Rows sample, double sign) {
    double end = INFINITY, next = INFINITY, far = -INFINITY;
    size_t uses = 0, others = 0;
    for (size_t at = 0; at < sample.count; at++)
        end = sign * values[sample.index[at]] < end ? sign * values[sample.index[at]] : end;
    if (isinf(end) || !looks_like_a_code(sign * end))
        return NAN;
    for (size_t at = 0; at < sample.count; at++) {
        double value = sign * values[sample.index[at]];
        uses += value == end;
        others += value > end;
        next = value > end ? fmin(next, value) : next;
        far = fmax(far, value);
    }
    /* A scale such as -1, 0, 1 has no room for a code; -1 among counts that run far above it is one. */
    bool only_negative = sign > 0 && next >= 0 && far - next >= 10;
    return uses >= FEWEST_USES && others >= FEWEST_OTHERS && far > next &&
                   (only_negative || next - end > far - next)
               ? sign * end
               : NAN;
}

static void report(const Audit *audit, const Dataset *data, double *codes, size_t first) {
    double code = codes[first];
    g_autoptr(GString) names = g_string_new(NULL);
    g_autoptr(Json) columns = json_object_new_array();
    size_t cells = 0, count = 0;
    for (size_t at = first; at <= data->feature_count; at++) {
        if (codes[at] != code)
            continue;
        const char *name = at ? data->features[at - 1].name : audit->schema->target.column;
        const double *values = at ? data->features[at - 1].values : data->target;
        for (size_t row = 0; row < audit->open.count; row++)
            cells += values[audit->open.index[row]] == code;
        if (count++ < MOST_NAMED)
            g_string_append_printf(names, "%s'%s'", count > 1 ? ", " : "", name);
        put_string(columns, NULL, name);
        codes[at] = NAN;
    }
    if (count > MOST_NAMED)
        g_string_append_printf(names, " and %zu more", count - MOST_NAMED);
    Json *evidence = finding_evidence(
        findings_add(audit->findings, "missing-code",
                     "%s is in %s cells of %s, far from the other values, and is used as a real number. If "
                     "it stands for missing, pass --missing %s.",
                     exact_text(code).text, count_text(cells).text, names->str, exact_text(code).text));
    put_number(evidence, "value", code);
    put_count(evidence, "cells", cells);
    put_json(evidence, "columns", g_steal_pointer(&columns));
}

void audit_codes(const Audit *audit) {
    g_auto(Arena) arena = {0};
    Dataset data = audit_view(audit, &arena);
    Rows sample = rows_thinned(audit->open, SAMPLED_ROWS, &arena);
    double *codes = ARENA_NEW(&arena, double, data.feature_count + 1); /* the target's first */
    for (size_t at = 0; !arena.failed && at <= data.feature_count; at++) {
        bool numeric = at ? !data.features[at - 1].levels && !data.features[at - 1].is_date : !data.classes;
        const double *values = at ? data.features[at - 1].values : data.target;
        codes[at] = numeric ? fmin(code_at_end(values, sample, 1), code_at_end(values, sample, -1)) : NAN;
    }
    for (size_t at = 0; !arena.failed && at <= data.feature_count; at++)
        if (!isnan(codes[at]))
            report(audit, &data, codes, at);
}
