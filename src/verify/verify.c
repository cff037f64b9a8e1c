#include "verify/verify.h"

#include "run/document.h"
#include "verify/checks.h"

enum { MOST_LISTED = 10 };

static void verification_clear(Verification *verification) {
    json_object_put(verification->document);
    json_object_put(verification->result);
    stored_clear(&verification->stored);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Verification, verification_clear)

void checks_begin(Verification *verification, const char *group, const char *title) {
    Json *entry = put_object(get_json(verification->document, "groups"), NULL);
    put_string(entry, "name", group);
    put_string(entry, "title", title);
    put_count(entry, "checks", 0);
    put_count(entry, "failed", 0);
    put_array(entry, "failures");
}

bool check(Verification *verification, bool holds, const char *format, ...) {
    Json *group =
        get_item(verification->document, "groups", get_length(verification->document, "groups") - 1);
    verification->checks++;
    verification->failures += !holds;
    put_count(group, "checks", get_count(group, "checks") + 1);
    put_count(group, "failed", get_count(group, "failed") + !holds);
    if (holds || get_length(group, "failures") == MOST_LISTED)
        return holds;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    put_string(get_json(group, "failures"), NULL, message);
    return false;
}

static bool verify_files(Verification *verification, const char *path, fl_error *error) {
    g_auto(Folder) folder = {0};
    bool opened = folder_open(&folder, path, error);
    if (!opened && !folder.damaged)
        return false;
    checks_begin(verification, "hashes", "files match their hashes");
    if (!check(verification, opened, "run.json has been changed"))
        return true;
    json_object_iter file;
    json_object_object_foreachC(get_json(folder.manifest, "files"), file) {
        const char *name = file.key;
        g_autoptr(GBytes) bytes = folder_read(&folder, name, error);
        check(verification, bytes != NULL, "%s is missing or has been changed", name);
    }
    g_autoptr(Json) record = folder_read_signed(&folder, SEAL_RECORD);
    if (folder_has(&folder, SEAL_RECORD))
        check(verification, record != NULL, "%s has been changed", SEAL_RECORD);
    return true;
}

/* Files that match their hashes and still do not load were made wrongly, which is a failed check too. */
static bool load(Verification *verification, const char *path) {
    Stored *stored = &verification->stored;
    fl_error error = {0};
    bool loaded = stored_describe(stored, path, &error) &&
                  (!*stored->name || stored_load_model(stored, &error)) && stored_load_rows(stored, &error) &&
                  (verification->result = folder_read_json(&stored->folder, "result.json", &error));
    return check(verification, loaded, "%s", error.message);
}

Json *run_verify(const char *path, Crew crew, fl_error *error) {
    crew.stage = "verifying";
    g_auto(Verification) verification = {.crew = crew, .document = document_new("verify")};
    put_string(verification.document, "run", path);
    put_array(verification.document, "groups");
    if (!verify_files(&verification, path, error))
        return NULL;
    if (verification.failures == 0 && load(&verification, path) &&
        !(verify_predictions(&verification, error) &&
          (verification.failures > 0 || verify_exactly(&verification, error))))
        return NULL;
    put_count(verification.document, "checks", verification.checks);
    put_count(verification.document, "failed", verification.failures);
    put_flag(verification.document, "passed", verification.failures == 0);
    return g_steal_pointer(&verification.document);
}
