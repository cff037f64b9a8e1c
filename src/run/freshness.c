#include "run/freshness.h"

#include <math.h>

#include "base/record.h"
#include "base/text.h"

/* Two tables with few possible rows share some by chance; seals of one table share most. */
static const double SHARED_SEAL = 0.25;

static size_t count_shared(const Stored *stored, const Folder *other, bool *same_table) {
    g_auto(Arena) arena = {0};
    g_autoptr(GVariant) record = folder_read_record(other, "split.bin", &(fl_error){0});
    size_t size = record ? record_count(record, "sealed_keys", RECORD_BYTES) : 0, shared = 0,
           count = size / sizeof(uint64_t);
    guint64 key = 0;
    *same_table = record && g_variant_lookup(record, "targets_key", "t", &key) && key == stored->targets_key;
    const uint64_t *theirs = size ? record_get(record, "sealed_keys", RECORD_BYTES, size, &arena) : NULL;
    for (size_t own = 0, at = 0; theirs && own < stored->test.score.count && at < count;) {
        uint64_t one = stored->sealed_keys[own], another = theirs[at];
        shared += one == another;
        own += one <= another;
        at += another <= one;
    }
    return shared;
}

bool opened_elsewhere(const Stored *stored, Findings *findings) {
    g_autofree char *own = g_canonicalize_filename(stored->folder.path, NULL);
    g_autofree char *parent = g_path_get_dirname(own);
    g_autofree char *earliest = NULL;
    g_autofree char *when = NULL;
    g_autoptr(GDir) siblings = g_dir_open(parent, 0, NULL);
    size_t rows = 0;
    for (const char *name = NULL; siblings && (name = g_dir_read_name(siblings));) {
        g_autofree char *path = g_build_filename(parent, name, NULL);
        g_auto(Folder) other = {.path = path};
        if (strcmp(path, own) == 0 || !folder_has(&other, SEAL_RECORD) ||
            !folder_open(&other, path, &(fl_error){0}))
            continue;
        g_autoptr(Json) record = folder_read_signed(&other, SEAL_RECORD);
        bool same_table = false;
        size_t shared = count_shared(stored, &other, &same_table);
        if (((double)shared < SHARED_SEAL * (double)stored->test.score.count && !same_table) ||
            (when && strcmp(when, get_string(record, "opened")) <= 0))
            continue;
        g_free(g_steal_pointer(&earliest));
        g_free(g_steal_pointer(&when));
        earliest = g_strdup(name);
        when = g_strdup(get_string(record, "opened"));
        rows = shared;
    }
    if (!earliest)
        return false;
    g_autofree char *what =
        (double)rows < SHARED_SEAL * (double)stored->test.score.count
            ? g_strdup("This table was already tested under another seal, which left these rows open,")
            : g_strdup_printf("%s of these rows were already opened", count_text(rows).text);
    Json *evidence = finding_evidence(
        findings_add(findings, "seal-reused",
                     "%s for the run %s. Whatever was changed since may have been changed to suit them, so "
                     "this score may flatter. Only new rows can give a fresh test.",
                     what, earliest));
    put_string(evidence, "run", earliest);
    put_count(evidence, "rows", rows);
    return true;
}

void compare_with_validation(const Stored *stored, Json *test, Json *validation, Findings *findings) {
    bool higher = metric_higher_is_better(stored->metric);
    double tested = get_number(test, "test"), expected = get_number(validation, "validation");
    double own_reach = tested - get_number(test, higher ? "interval/1" : "interval/0");
    double expected_reach = get_number(validation, higher ? "interval/0" : "interval/1") - expected;
    /* The intervals are 90%. Half as far again makes a false alarm about one run in a hundred. */
    if (!((higher ? expected - tested : tested - expected) > 1.5 * hypot(own_reach, expected_reach)))
        return;
    Json *evidence = finding_evidence(findings_add(
        findings, "test-worse",
        "The test score, %s, is clearly worse than the validation score, %s. That is a fault of the process, "
        "not a cue to tune again. Likely causes: the test rows come from another time or source; copies, "
        "subjects or time tied the validation rows to the training rows (see --group and --time); or many "
        "runs were tried on the same folds. Mend that, and test on new rows.",
        rounded_text(tested, 3).text, rounded_text(expected, 3).text));
    put_number(evidence, "test", tested);
    put_number(evidence, "validation", expected);
}
