#include "run/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <unistd.h>

static const char DEFAULT_PARENT[] = "fitladder-runs", MANIFEST[] = "run.json";

static bool fail_writing(const char *path, fl_error *error) {
    error_set(error, FL_SYSTEM,
              "cannot write %s: %s; free some space or choose another folder with --out, or pass --no-save",
              path, g_strerror(errno));
    return false;
}

static bool fail_exists(const char *out, fl_error *error) {
    return fail(error, "%s already exists, and a run is never overwritten; give --out a new name", out);
}

static char *parent_of(const char *out) {
    g_autofree char *whole = out ? g_canonicalize_filename(out, NULL) : NULL;
    return out ? g_path_get_dirname(whole) : g_strdup(DEFAULT_PARENT);
}

static bool exists(const char *path) {
    GStatBuf status;
    return g_lstat(path, &status) == 0;
}

bool folder_check_place(const char *out, fl_error *error) {
    if (out && exists(out))
        return fail_exists(out, error);
    g_autofree char *ancestor = parent_of(out);
    while (g_access(ancestor, F_OK) != 0 && errno == ENOENT && strcmp(ancestor, ".") != 0) {
        g_autofree char *child = ancestor;
        ancestor = g_path_get_dirname(child);
    }
    g_autofree char *inside = g_build_filename(ancestor, ".", NULL);
    return g_access(inside, W_OK) == 0 || fail_writing(out ? out : DEFAULT_PARENT, error);
}

bool draft_begin(Draft *draft, const char *out, fl_error *error) {
    g_autofree char *parent = parent_of(out);
    g_autofree char *path = g_build_filename(parent, ".unfinished-XXXXXX", NULL);
    if (g_mkdir_with_parents(parent, 0777) != 0 || !g_mkdtemp_full(path, 0777))
        return fail_writing(out ? out : parent, error);
    *draft = (Draft){g_steal_pointer(&path), g_strdup(out), json_object_new_object()};
    return true;
}

/* Takes the descriptor over. The bytes are on the disk before a rename can make them visible. */
static bool write_pieces(int descriptor, const Piece *pieces, size_t count) {
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!file)
        return false;
    bool written = true;
    for (const Piece *piece = pieces; written && piece < pieces + count; piece++)
        written = piece->count == 0 || fwrite(piece->bytes, piece->count, 1, file) == 1;
    written = written && fflush(file) == 0 && fsync(descriptor) == 0;
    int cause = errno;
    bool closed = fclose(file) == 0;
    errno = written ? errno : cause;
    return written && closed;
}

bool draft_add(Draft *draft, const char *name, const Piece *pieces, size_t count, fl_error *error) {
    g_autofree char *path = g_build_filename(draft->path, name, NULL);
    if (!write_pieces(g_open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), pieces, count))
        return fail_writing(draft->out ? draft->out : DEFAULT_PARENT, error);
    put_string(draft->hashes, name, sha256_of_pieces(pieces, count).hex);
    return true;
}

bool draft_add_json(Draft *draft, const char *name, Json *document, fl_error *error) {
    const char *text = json_printed(document);
    return draft_add(draft, name, (Piece[]){{text, strlen(text)}, {"\n", 1}}, 2, error);
}

bool draft_add_record(Draft *draft, const char *name, GVariant *record, fl_error *error) {
    return draft_add(draft, name, &(Piece){g_variant_get_data(record), g_variant_get_size(record)}, 1, error);
}

/* No other file can vouch for these, so the last field is the SHA-256 of all the bytes before it. */
static const char SIGNATURE[] = ",\n  \"sha256\": \"";
enum { SIGNED_TAIL = sizeof SIGNATURE - 1 + sizeof(Sha256) - 1 + sizeof "\"\n}\n" - 1 };

static char *with_signature(const char *body, size_t length) {
    return g_strdup_printf("%.*s%s%s\"\n}\n", (int)length, body, SIGNATURE, sha256_of(body, length).hex);
}

static char *signed_text(Json *document) {
    const char *text = json_printed(document);
    return with_signature(text, strlen(text) - strlen("\n}"));
}

/* The table's name without its folder and endings, in letters that any shell takes as they are. */
static char *run_stem(const char *table) {
    char *stem = g_path_get_basename(strcmp(table, "-") == 0 ? "stdin" : table);
    stem[MIN(strcspn(stem + 1, ".") + 1, 60)] = '\0';
    return g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_", '_');
}

char *draft_publish(Draft *draft, Json *manifest, const char *table, fl_error *error) {
    put_json(manifest, "files", json_object_get(draft->hashes));
    g_autofree char *text = signed_text(manifest);
    if (!draft_add(draft, MANIFEST, &(Piece){text, strlen(text)}, 1, error))
        return NULL;
    g_autofree char *stem = run_stem(table);
    /* A rename cannot replace a folder with anything in it, so two runs that race cannot lose one. */
    for (size_t number = 1;; number++) {
        g_autofree char *path =
            draft->out ? g_strdup(draft->out) : g_strdup_printf("%s/%s-%zu", DEFAULT_PARENT, stem, number);
        if (!exists(path) && g_rename(draft->path, path) == 0) {
            g_clear_pointer(&draft->path, g_free);
            return g_steal_pointer(&path);
        }
        int cause = errno;
        bool taken = exists(path);
        errno = cause;
        if (!taken || draft->out) {
            (taken ? fail_exists : fail_writing)(path, error);
            return NULL;
        }
    }
}

void draft_clear(Draft *draft) {
    g_autoptr(GDir) folder = draft->path ? g_dir_open(draft->path, 0, NULL) : NULL;
    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(draft->path, name, NULL);
        g_unlink(path);
    }
    if (draft->path)
        g_rmdir(draft->path);
    g_free(draft->path);
    g_free(draft->out);
    json_object_put(draft->hashes);
    *draft = (Draft){0};
}

bool folder_fail_damaged(const Folder *folder, const char *name, fl_error *error) {
    return fail(error,
                "the run %s is damaged: %s is missing or has been changed; restore it, or repeat the run",
                folder->path, name);
}

bool folder_has(const Folder *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    return exists(path);
}

static Json *read_unchecked(const Folder *folder, const char *name, bool *intact) {
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    g_autofree char *text = NULL;
    gsize length = 0;
    if (!g_file_get_contents(path, &text, &length, NULL))
        return NULL;
    g_autofree char *expected =
        length > SIGNED_TAIL && length == strlen(text) ? with_signature(text, length - SIGNED_TAIL) : NULL;
    Json *document = json_tokener_parse(text);
    *intact = g_strcmp0(text, expected) == 0 && json_object_is_type(document, json_type_object);
    if (*intact)
        json_object_object_del(document, "sha256");
    return document;
}

Json *folder_read_signed(const Folder *folder, const char *name) {
    bool intact = false;
    g_autoptr(Json) document = read_unchecked(folder, name, &intact);
    return intact ? g_steal_pointer(&document) : NULL;
}

bool folder_open(Folder *folder, const char *path, fl_error *error) {
    *folder = (Folder){.path = path};
    if (!folder_has(folder, MANIFEST))
        return fail(
            error,
            "%s is not a run: it has no %s. Give the folder that `check` or `ladder` named on its last line",
            path, MANIFEST);
    bool intact = false;
    folder->manifest = read_unchecked(folder, MANIFEST, &intact);
    size_t format = get_count(folder->manifest, "format");
    if (format > RUN_FORMAT)
        return fail(error,
                    "the run %s has format %zu, and this fitladder reads up to %d; install a newer one", path,
                    format, RUN_FORMAT);
    folder->damaged =
        !intact || format == 0 || !json_object_is_type(get_json(folder->manifest, "files"), json_type_object);
    return !folder->damaged || folder_fail_damaged(folder, MANIFEST, error);
}

void folder_clear(Folder *folder) {
    g_clear_pointer(&folder->manifest, json_object_put);
}

GBytes *folder_read(const Folder *folder, const char *name, fl_error *error) {
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (file && strcmp(sha256_of(g_mapped_file_get_contents(file), g_mapped_file_get_length(file)).hex,
                       get_string(get_json(folder->manifest, "files"), name)) == 0)
        return g_mapped_file_get_bytes(file);
    folder_fail_damaged(folder, name, error);
    return NULL;
}

Json *folder_read_json(const Folder *folder, const char *name, fl_error *error) {
    g_autoptr(GBytes) bytes = folder_read(folder, name, error);
    if (!bytes)
        return NULL;
    g_autofree char *text = g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    Json *document = text ? json_tokener_parse(text) : NULL;
    if (json_object_is_type(document, json_type_object))
        return document;
    json_object_put(document);
    folder_fail_damaged(folder, name, error);
    return NULL;
}

GVariant *folder_read_record(const Folder *folder, const char *name, fl_error *error) {
    g_autoptr(GBytes) bytes = folder_read(folder, name, error);
    return bytes ? g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE_VARDICT, bytes, FALSE)) : NULL;
}

bool folder_add_once(const Folder *folder, const char *name, Json *document, bool *first, fl_error *error) {
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    g_autofree char *unfinished = g_build_filename(folder->path, ".unfinished-XXXXXX", NULL);
    g_autofree char *text = signed_text(document);
    *first = !exists(path) &&
             write_pieces(g_mkstemp_full(unfinished, O_WRONLY | O_CLOEXEC, 0666),
                          &(Piece){text, strlen(text)}, 1) &&
             link(unfinished, path) == 0;
    int cause = errno;
    g_unlink(unfinished);
    if (*first || exists(path))
        return true;
    error_set(error, FL_SYSTEM, "cannot record this in %s: %s; make that folder writable", folder->path,
              g_strerror(cause));
    return false;
}
