#include "run/csv.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

void csv_append_text(GString *out, const char *text) {
    double number = 0;
    bool formula = *text && strchr("=+-@\t\r", *text) && text[1] && !text_to_number(text, &number);
    bool quoted = strpbrk(text, ",\"\r\n") != NULL;
    g_string_append(out, quoted ? (formula ? "\"'" : "\"") : (formula ? "'" : ""));
    for (const char *at = text; *at; at++) {
        if (*at == '"')
            g_string_append_c(out, '"');
        /* Predictions are often printed, and a terminal obeys control characters. */
        if (g_ascii_iscntrl(*at) && !strchr("\t\r\n", *at))
            g_string_append_printf(out, "\\x%02x", *at);
        else
            g_string_append_c(out, *at);
    }
    if (quoted)
        g_string_append_c(out, '"');
}

void csv_append_prediction_header(GString *out, const Source *target) {
    g_string_append(out, "prediction");
    for (size_t class_id = 0; class_id < target->level_count; class_id++) {
        g_autofree char *name = g_strdup_printf("p(%s)", target->levels[class_id]);
        csv_append_text(g_string_append_c(out, ','), name);
    }
}

static void append_number(GString *out, double value) {
    if (isfinite(value))
        g_string_append(out, exact_text(value).text);
}

void csv_append_target(GString *out, const Source *target, double value) {
    if (target->level_count)
        csv_append_text(out, target->levels[(size_t)value]);
    else
        append_number(out, value);
}

void csv_append_prediction(GString *out, const Source *target, Decider decider, const double *predictions,
                           size_t stride) {
    size_t classes = target->level_count, outputs = classes > 2 ? classes : 1;
    csv_append_target(out, target, decide(decider, predictions, stride, outputs, classes));
    for (size_t class_id = 0; class_id < classes; class_id++)
        append_number(g_string_append_c(out, ','), class_probability(predictions, stride, outputs, class_id));
}
