#include "audit/labels.h"

#include <math.h>

#include "base/sort.h"
#include "base/text.h"
#include "encode/select.h"
#include "measure/repeats.h"
#include "measure/validate.h"

/* With ten rows, a class's recall is known to about 25 points either way. */
enum { FEWEST_TO_SCORE = 10, MOST_NAMED = 5, MOST_LISTED = 1000 };

static void note_rare_classes(const Study *study, const char *const *classes, Findings *findings) {
    const Dataset *data = study->lab.data;
    size_t counts[MOST_CLASSES] = {0}, rare = 0;
    for (size_t row = 0; row < study->lab.plan->pool.count; row++)
        counts[(size_t)data->target[row]]++;
    g_autoptr(GString) list = g_string_new(NULL);
    g_autoptr(Json) rows = json_object_new_object();
    for (size_t class_id = 0; class_id < data->classes; class_id++) {
        if (counts[class_id] >= FEWEST_TO_SCORE)
            continue;
        put_count(rows, classes[class_id], counts[class_id]);
        if (rare++ < MOST_NAMED)
            g_string_append_printf(list, "%s'%s' (%zu)", rare > 1 ? ", " : "", classes[class_id],
                                   counts[class_id]);
    }
    if (rare > MOST_NAMED)
        g_string_append_printf(list, " and %zu more", rare - MOST_NAMED);
    if (rare > 0)
        put_json(finding_evidence(
                     findings_add(findings, "rare-class",
                                  "Too few unsealed rows to learn or to score: %s. The scores say little "
                                  "about such a class; gather more of it, or merge it with another.",
                                  list->str)),
                 "rows", g_steal_pointer(&rows));
}

static char *first_lines(const double *lines, size_t count) {
    GString *text = g_string_new(count > 1 ? "lines " : "line ");
    for (size_t at = 0; at < MIN(count, (size_t)MOST_NAMED); at++)
        g_string_append_printf(text, "%s%.0f", at ? ", " : "", lines[at]);
    return g_string_free(g_string_append(text, count > MOST_NAMED ? ", ..." : ""), FALSE);
}

static void put_lines(Finding *finding, const double *lines, size_t count) {
    Json *evidence = finding_evidence(finding);
    put_count(evidence, "rows", count);
    Json *list = put_array(evidence, "lines");
    for (size_t at = 0; at < MIN(count, (size_t)MOST_LISTED); at++)
        put_number(list, NULL, lines[at]);
}

static bool note_conflicts(const Study *study, const uint32_t *lines, Findings *findings, fl_error *error) {
    const Dataset *data = study->lab.data;
    g_auto(Arena) arena = {0};
    Repeats repeats;
    double *found = ARENA_NEW(&arena, double, data->rows);
    size_t count = 0, inputs = 0;
    if (!repeats_find(&repeats, data, study->lab.plan->pool, &arena, error))
        return false;
    for (size_t first = 0, end = 0; first < repeats.count; first = end) {
        bool conflict = false;
        for (; end < repeats.count && repeats.keys[end] == repeats.keys[first]; end++)
            conflict |= data->target[repeats.rows[end]] != data->target[repeats.rows[first]];
        for (size_t at = first; conflict && at < end; at++)
            found[count++] = lines[repeats.rows[at]];
        inputs += conflict;
    }
    if (count == 0 || data->feature_count == 0)
        return true;
    g_autofree char *examples = first_lines(found, count);
    put_lines(findings_add(findings, "conflicting-labels",
                           "%s rows share %s input%s but not a class (%s). No model can get them all right: "
                           "either some labels are wrong, or a column that tells them apart is missing.",
                           count_text(count).text, count_text(inputs).text, inputs > 1 ? "s" : "", examples),
              found, count);
    return true;
}

/* Where the model is right about most rows, one whose own class it all but rules out is worth a look. Where
 * classes overlap widely, such rows are just the luck that the probabilities promise. */
static bool note_mislabelled(const Study *study, const uint32_t *lines, Findings *findings, fl_error *error) {
    const double accurate = 0.4, ruled_out = 0.1, sure = 0.8;
    const Lab *lab = &study->lab;
    const Score *pick = study->choice.pick;
    if (!pick || !pick->held_out || !(pick->squared < accurate * study->constant->squared))
        return true;
    size_t rows = lab->data->rows, outputs = dataset_outputs(lab->data), count = 0;
    g_auto(Arena) arena = {0};
    const double *means = held_out_means(lab, pick, &arena);
    uint64_t *keys = ARENA_NEW(&arena, uint64_t, rows);
    uint32_t *suspects = ARENA_NEW(&arena, uint32_t, rows);
    double *found = ARENA_NEW(&arena, double, rows);
    if (arena.failed)
        return fail_memory(error);
    for (size_t row = 0; row < lab->plan->pool.count; row++) {
        double own = class_probability(means + row, rows, outputs, (size_t)lab->data->target[row]);
        if (own < ruled_out && class_probability(means + row, rows, outputs,
                                                 likeliest_class(means + row, rows, outputs)) > sure) {
            keys[count] = sort_key(own);
            suspects[count++] = lines[row];
        }
    }
    if (!sort_by_key(keys, suspects, count, error))
        return false;
    for (size_t at = 0; at < count; at++)
        found[at] = suspects[at];
    g_autofree char *examples = first_lines(found, count);
    if (count > 0)
        put_lines(
            findings_add(findings, "likely-mislabelled",
                         "%s row%s may be mislabelled, the likeliest first: %s. Fitted on other rows, the "
                         "pick is sure of another class. Check them at the source; do not just delete them.",
                         count_text(count).text, count > 1 ? "s" : "", examples),
            found, count);
    return true;
}

bool audit_labels(const Study *study, const char *const *classes, const uint32_t *lines, Findings *findings,
                  fl_error *error) {
    if (!study->lab.data->classes)
        return true;
    note_rare_classes(study, classes, findings);
    return !study->request.is_check ||
           (note_conflicts(study, lines, findings, error) && note_mislabelled(study, lines, findings, error));
}
