#include "api/options.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

const char **list_with(const char *const *list, const char *entry, Arena *arena) {
    size_t count = list ? g_strv_length((char **)list) : 0;
    const char **longer = ARENA_ZEROED(arena, const char *, count + 2);
    for (size_t at = 0; longer && at <= count; at++)
        longer[at] = at < count ? list[at] : entry;
    return longer;
}

static bool read_whole(const char *value, size_t least, size_t most, size_t *whole, fl_error *error) {
    double number = 0;
    if (!text_to_number(value, &number) || number != floor(number) || number < (double)least ||
        number > (double)most)
        return fail(error, "expected a whole number from %s to %s", count_text(least).text,
                    count_text(most).text);
    *whole = (size_t)number;
    return true;
}

/* `choices` is words with bars between them. */
static bool read_choice(const char *value, const char *choices, size_t *choice, fl_error *error) {
    g_auto(GStrv) words = g_strsplit(choices, "|", 0);
    for (*choice = 0; words[*choice]; ++*choice)
        if (g_ascii_strcasecmp(value, words[*choice]) == 0)
            return true;
    return fail(error, "expected %s", choices);
}

#define TEXT_SETTER(name, field)                                                                             \
    static bool name(fl_settings *settings, const char *value, fl_error *error G_GNUC_UNUSED) {              \
        settings->field = value;                                                                             \
        return true;                                                                                         \
    }
#define LIST_SETTER(name, field)                                                                             \
    static bool name(fl_settings *settings, const char *value, fl_error *error G_GNUC_UNUSED) {              \
        settings->field = list_with(settings->field, value, &settings->arena);                               \
        return true;                                                                                         \
    }
#define WHOLE_SETTER(name, field, least, most)                                                               \
    static bool name(fl_settings *settings, const char *value, fl_error *error) {                            \
        size_t whole = 0;                                                                                    \
        bool read = read_whole(value, least, most, &whole, error);                                           \
        settings->field = read ? whole : settings->field;                                                    \
        return read;                                                                                         \
    }
#define CHOICE_SETTER(name, field, choices, ...)                                                             \
    static bool name(fl_settings *settings, const char *value, fl_error *error) {                            \
        size_t choice = 0;                                                                                   \
        if (!read_choice(value, choices, &choice, error))                                                    \
            return false;                                                                                    \
        settings->field = (__typeof__(settings->field)[]){__VA_ARGS__}[choice];                              \
        return true;                                                                                         \
    }

TEXT_SETTER(set_target, sample.selection.target)
TEXT_SETTER(set_weight, sample.selection.weight)
TEXT_SETTER(set_group, sample.selection.group)
TEXT_SETTER(set_time, sample.selection.time)
TEXT_SETTER(set_sheet, sample.read.sheet)
TEXT_SETTER(set_encoding, sample.read.encoding)
TEXT_SETTER(set_validation_file, sample.paths[INPUT_VALIDATION])
TEXT_SETTER(set_test_file, sample.paths[INPUT_TEST])
TEXT_SETTER(set_metric, sample.metric)
TEXT_SETTER(set_out, out)
TEXT_SETTER(set_html, html)
TEXT_SETTER(set_svg, svg)
TEXT_SETTER(set_train_series, log.train)
TEXT_SETTER(set_validation_series, log.validation)
TEXT_SETTER(set_step, log.step)
LIST_SETTER(set_features, sample.selection.features)
LIST_SETTER(set_ignore, sample.selection.ignore)
LIST_SETTER(set_cost, sample.costs)
LIST_SETTER(set_require, requirements)
LIST_SETTER(set_keep, sample.keep)
LIST_SETTER(set_missing, sample.read.missing)
WHOLE_SETTER(set_repeats, sample.split.repeats, 1, 1000)
WHOLE_SETTER(set_seed, sample.split.seed, 0, (size_t)1 << 53)
WHOLE_SETTER(set_subsets, subset_rows, 1, INT32_MAX)
WHOLE_SETTER(set_idle, log.idle_seconds, 1, INT32_MAX)
CHOICE_SETTER(set_better, log.better, "lower|higher", BETTER_LOWER, BETTER_HIGHER)
CHOICE_SETTER(set_task, sample.selection.task, "regression|classification", TASK_REGRESSION,
              TASK_CLASSIFICATION)
CHOICE_SETTER(set_header, sample.read.header, "yes|no", HEADER_PRESENT, HEADER_ABSENT)
CHOICE_SETTER(set_decimal, sample.read.spelling.decimal, ".|,|point|comma", '.', ',', '.', ',')
CHOICE_SETTER(set_dates, sample.read.spelling.date_order, "dmy|mdy", 'd', 'm')
CHOICE_SETTER(set_effort, sample.effort, "quick|normal|thorough", EFFORT_QUICK, EFFORT_NORMAL,
              EFFORT_THOROUGH)

static bool set_threads(fl_settings *settings, const char *value, fl_error *error) {
    size_t threads = 0;
    if (!read_whole(value, 1, 4096, &threads, error))
        return false;
    settings->crew.threads = MIN(threads, (size_t)MOST_THREADS);
    return true;
}

static bool set_separator(fl_settings *settings, const char *value, fl_error *error) {
    const char *letter = strcmp(value, "tab") == 0 || strcmp(value, "\\t") == 0 ? "\t"
                         : strcmp(value, "space") == 0                          ? " "
                                                                                : value;
    if (strlen(letter) != 1 || strchr("\"\r\n", *letter) || !g_str_is_ascii(letter))
        return fail(error, "expected one character such as ; or |, or the word tab or space");
    settings->sample.read.separator = *letter;
    return true;
}

static bool set_type(fl_settings *settings, const char *value, fl_error *error) {
    const char *equals = strrchr(value, '=');
    size_t type = 0;
    if (!equals || !read_choice(equals + 1, "number|category|date|text", &type, error))
        return fail(error, "expected COLUMN=number, COLUMN=category, COLUMN=date or COLUMN=text");
    ReadOptions *read = &settings->sample.read;
    ColumnHint *hints = ARENA_NEW(&settings->arena, ColumnHint, read->hint_count + 1);
    if (!hints)
        return fail_memory(error);
    for (size_t at = 0; at < read->hint_count; at++)
        hints[at] = read->hints[at];
    hints[read->hint_count++] =
        (ColumnHint){arena_printf(&settings->arena, "%.*s", (int)(equals - value), value), (ColumnType)type,
                     .required = true};
    read->hints = hints;
    return true;
}

static bool set_model(fl_settings *settings, const char *value, fl_error *error) {
    Spec *specs = ARENA_NEW(&settings->arena, Spec, settings->spec_count + 1);
    if (!specs)
        return fail_memory(error);
    for (size_t at = 0; at < settings->spec_count; at++)
        specs[at] = settings->specs[at];
    if (!spec_parse(&specs[settings->spec_count], value, &settings->arena, error))
        return false;
    settings->specs = specs;
    settings->spec_count++;
    return true;
}

static bool set_test(fl_settings *settings, const char *value, fl_error *error) {
    g_autofree char *digits = g_strndup(value, strcspn(value, "%"));
    double share = 0, whole = g_str_has_suffix(value, "%") ? 100 : 1;
    if (!text_to_number(digits, &share) || share < 0 || share >= whole)
        return fail(error, "expected a share of the rows from 0 up to 1, such as 0.2");
    settings->sample.sealed_share = share / whole;
    return true;
}

static bool set_folds(fl_settings *settings, const char *value, fl_error *error) {
    SplitOptions split = settings->sample.split;
    bool one_out = g_ascii_strcasecmp(value, "loo") == 0;
    if (one_out || g_str_has_prefix(value, "leave:")) {
        split.kind = SPLIT_LEAVE_OUT;
        if (!read_whole(one_out ? "1" : value + strlen("leave:"), 1, INT32_MAX, &split.leave, error))
            return false;
    } else {
        if (!read_whole(value, 0, MOST_CUTS, &split.folds, error) || split.folds == 1)
            return fail(error,
                        "expected a number of folds from 2 to %s, loo, leave:P, or 0 for no validation; "
                        "--split makes one cut",
                        count_text(MOST_CUTS).text);
        split.kind = split.folds ? SPLIT_FOLDS : SPLIT_NONE;
    }
    settings->sample.split = split;
    return true;
}

static bool set_split(fl_settings *settings, const char *value, fl_error *error) {
    g_auto(GStrv) words = g_strsplit(value, "/", 0);
    double parts[3] = {0};
    size_t count = g_strv_length(words);
    bool read = count == 2 || count == 3;
    for (size_t at = 0; read && at < count; at++)
        read = text_to_number(words[at], &parts[at]) && parts[at] >= 0 && parts[at] < 1e15;
    if (!read || parts[0] == 0)
        return fail(error, "expected the proportions for training, validation and test, such as 80/10/10");
    settings->sample.split.kind = parts[1] > 0 ? SPLIT_CUT : SPLIT_NONE;
    settings->sample.split.validation = parts[1] / (parts[0] + parts[1]);
    settings->split_sealed_share = count == 3 ? parts[2] / (parts[0] + parts[1] + parts[2]) : NAN;
    return true;
}

static bool set_gap(fl_settings *settings, const char *value, fl_error *error) {
    static const double days[] = {1, 7, 1, 1 / 24.0, 1 / 1440.0, 1 / 86400.0};
    char *unit = NULL;
    double amount = g_ascii_strtod(value, &unit);
    size_t choice = 0;
    if (unit == value || !(amount >= 0 && isfinite(amount)) ||
        !read_choice(unit, "|w|d|h|min|s", &choice, error))
        return fail(error, "expected a length of time such as 7d, 2w, 12h, 30min or 10s, or a number in the "
                           "time column's own unit");
    settings->sample.split.gap = amount * days[choice];
    settings->sample.gap_in_days = choice > 0;
    return true;
}

static bool set_fail_on(fl_settings *settings, const char *value, fl_error *error) {
    g_auto(GStrv) words = g_strsplit(value, ",", 0);
    for (char **word = words; *word; word++) {
        size_t choice = 0;
        if (!read_choice(g_strstrip(*word),
                         "underfit|overfit|unstable|no-signal|inconclusive|balanced|improving|converged|"
                         "oscillating|diverged",
                         &choice, error))
            return false;
        settings->failing_verdicts = list_with(settings->failing_verdicts,
                                               arena_printf(&settings->arena, "%s", *word), &settings->arena);
    }
    return true;
}

static bool set_image(fl_settings *settings, const char *value, fl_error *error) {
    g_auto(GStrv) sides = g_strsplit(value, "x", 0);
    ImageShape image;
    if (g_strv_length(sides) != 2 || !read_whole(sides[0], 1, 4096, &image.width, error) ||
        !read_whole(sides[1], 1, 4096, &image.height, error))
        return fail(error, "expected a width and a height in pixels, such as 28x28");
    settings->sample.image = image;
    return true;
}

static bool set_at(fl_settings *settings, const char *value, fl_error *error) {
    return (text_to_number(value, &settings->at) && settings->at >= 1 && settings->at <= 1e15) ||
           fail(error, "expected a number of rows, such as 50000");
}

static bool set_goal(fl_settings *settings, const char *value, fl_error *error) {
    return (text_to_number(value, &settings->goal) && settings->goal >= 0) ||
           fail(error, "expected an error of 0 or more, in the curve's own unit");
}

#define STUDIES "check ladder train"
#define READERS STUDIES " inspect predict forecast update"
#define EVERY READERS " verify test report log"

static const Option OPTIONS[] = {
    {{"target", "COL", "Table", "the column to predict", STUDIES}, set_target},
    {{"ignore", "A,B", "Table", "columns to leave out", STUDIES}, set_ignore, true},
    {{"features", "A,B", "Table", "the only columns to predict from", STUDIES}, set_features, true},
    {{"weight", "COL", "Table", "how much each row counts", STUDIES}, set_weight},
    {{"keep", "COL", "Table", "a column for `predict` to copy to its output", STUDIES " predict"},
     set_keep,
     true},
    {{"task", "KIND", "Table", "regression or classification, where the guess is wrong", STUDIES}, set_task},
    {{"image", "WxH", "Table", "the features are the pixels of a picture of this size, row by row", STUDIES},
     set_image},
    {{"model", "SPEC", "Models", "such as tree:depth=20, poly:degree=0..5 or knn:k=1/3/10; may be repeated",
      STUDIES},
     set_model,
     true},
    {{"metric", "NAME", "Models",
      "rmse (default), mse, mae or r2; for classes logloss (default), brier, error, accuracy or auc",
      STUDIES},
     set_metric},
    {{"effort", "LEVEL", "Models", "quick, normal (default) or thorough", STUDIES}, set_effort},
    {{"subsets", "N", "Models", "refit on subsets of N rows, and show how much the fits differ", STUDIES},
     set_subsets},
    {{"cost", "A:P=N", "Intent",
      "the price of predicting P for a row of A (others cost 1; * is any class), or over=N, under=N for a "
      "number",
      "check ladder"},
     set_cost,
     true},
    {{"require", "RULE", "Intent", "such as 'mae<=3' or 'recall(yes)>=0.99'; exit 1 unless it is clearly met",
      "check ladder"},
     set_require,
     true},
    {{"fail-on", "VERDICT", "Intent", "exit 1 on this verdict, or any of a list such as overfit,underfit",
      STUDIES " log"},
     set_fail_on,
     true},
    {{"test", "SHARE", "Split", "the share of the rows to seal for `test` (default 0.1)", STUDIES}, set_test},
    {{"folds", "K", "Split", "a number (default 5), loo, leave:P, or 0 for no validation", STUDIES},
     set_folds},
    {{"repeats", "N", "Split", "rounds of the folds (default: up to 10, on small tables)", STUDIES},
     set_repeats},
    {{"split", "A/B/C", "Split", "one cut into training, validation and test, such as 80/10/10", STUDIES},
     set_split},
    {{"validation-file", "FILE", "Split", "validate on this table", STUDIES}, set_validation_file},
    {{"test-file", "FILE", "Split", "seal this table for `test`", STUDIES}, set_test_file},
    {{"group", "COL", "Split", "keep rows with the same value on the same side", STUDIES}, set_group},
    {{"time", "COL", "Split", "always fit on the past and validate on what follows", STUDIES}, set_time},
    {{"gap", "TIME", "Split", "time to leave between fitting and validation rows, such as 7d", STUDIES},
     set_gap},
    {{"shuffle", NULL, "Split",
      "shuffle the rows even if copies, a subject or a date make that flatter the scores", STUDIES}},
    {{"seed", "N", "Split", "for the folds and random models; it does not move the seal", STUDIES}, set_seed},
    {{"at", "ROWS", "Forecast", "the size to forecast (default: four times the last)", "forecast"}, set_at},
    {{"goal", "VALUE", "Goal", "the error or score that you need: is it within reach?", "forecast log"},
     set_goal},
    {{"train", "NAME", "Series", "the training series; A+B is a sum, and none is none", "log"},
     set_train_series},
    {{"validation", "NAME", "Series", "the validation series, likewise", "log"}, set_validation_series},
    {{"step", "NAME", "Series", "the counter, such as epoch", "log"}, set_step},
    {{"better", "lower|higher", "Series", "which way is better, where the name does not say", "log"},
     set_better},
    {{"follow", NULL, "Live", "watch the log grow, and exit once stopping is warranted", "log"}},
    {{"idle", "SECONDS", "Live", "also exit when the log has not grown for this long", "log"}, set_idle},
    {{"missing", "TEXT", "Reading", "another spelling of a missing cell; may be repeated", READERS},
     set_missing,
     true},
    {{"type", "COL=TYPE", "Reading", "read a column as number, category, date or text", STUDIES " inspect"},
     set_type,
     true},
    {{"separator", "CHAR", "Reading", "between cells, such as ; or tab", READERS}, set_separator},
    {{"header", "yes|no", "Reading", "whether the first row names the columns", READERS}, set_header},
    {{"decimal", "CHAR", "Reading", "the decimal mark: . or ,", READERS}, set_decimal},
    {{"dates", "dmy|mdy", "Reading", "whether 03/04/2026 starts with the day or the month", READERS},
     set_dates},
    {{"sheet", "NAME", "Reading", "of an .xlsx workbook, by name or number (default: the first)", READERS},
     set_sheet},
    {{"encoding", "NAME", "Reading", "of a file that is not UTF-8, such as latin1 or utf-16", READERS " log"},
     set_encoding},
    {{"all", NULL, "Output", "every rung or run, not only the leading ones",
      STUDIES " test report update log"}},
    {{"json", NULL, "Output", "JSON instead of text",
      STUDIES " inspect forecast verify test report update log"}},
    {{"out", "DIR", "Output", "a new folder for the run (default: under fitladder-runs/)", STUDIES " update"},
     set_out},
    {{"html", "FILE", "Output", "also write the report as a page with charts", "report log"}, set_html},
    {{"svg", "DIR", "Output", "also write each chart to this folder", "report log"}, set_svg},
    {{"no-save", NULL, "Output", "leave no run folder", STUDIES " update"}},
    {{"quiet", NULL, "Output", "no progress or notes on standard error", EVERY}},
    {{"threads", "N", "Output", "default: every core. Results do not depend on it", EVERY}, set_threads},
};
G_STATIC_ASSERT(G_N_ELEMENTS(OPTIONS) <= MOST_OPTIONS);

const Option *option_at(size_t position) {
    return position < G_N_ELEMENTS(OPTIONS) ? &OPTIONS[position] : NULL;
}
