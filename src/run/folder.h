/* The run folder on disk. It appears whole or not at all, is never overwritten, and is checked when read. */
#ifndef RUN_FOLDER_H
#define RUN_FOLDER_H

#include "base/error.h"
#include "base/json.h"
#include "base/sha256.h"

enum { RUN_FORMAT = 1 };
#define SEAL_RECORD "test.json"

/* Fails now, before any long work, if a run could not be put at `out` (or under the default folder, for
 * NULL). */
bool folder_check_place(const char *out, fl_error *error);

/* A run being written, under a hidden name beside its final one. Clearing it removes whatever is unpublished.
 */
typedef struct {
    char *path, *out;
    Json *hashes;
} Draft;

bool draft_begin(Draft *draft, const char *out, fl_error *error);
bool draft_add(Draft *draft, const char *name, const Piece *pieces, size_t count, fl_error *error);
bool draft_add_json(Draft *draft, const char *name, Json *document, fl_error *error);
bool draft_add_record(Draft *draft, const char *name, GVariant *record, fl_error *error);

/* Adds `manifest`, with the files' hashes, and moves the folder into place: at `out`, or else at the first
 * free number after the table's name. Returns the path, which the caller frees. */
char *draft_publish(Draft *draft, Json *manifest, const char *table, fl_error *error);
void draft_clear(Draft *draft);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

typedef struct {
    const char *path; /* borrowed */
    Json *manifest;
    bool damaged; /* why it did not open, as against being no run or a newer one */
} Folder;

bool folder_open(Folder *folder, const char *path, fl_error *error);
void folder_clear(Folder *folder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Folder, folder_clear)

/* The caller owns what these return. Each fails if the file does not match its hash. */
GBytes *folder_read(const Folder *folder, const char *name, fl_error *error);
Json *folder_read_json(const Folder *folder, const char *name, fl_error *error);
GVariant *folder_read_record(const Folder *folder, const char *name, fl_error *error);
bool folder_fail_damaged(const Folder *folder, const char *name, fl_error *error);

/* Adds a file to a published run, unless it is there. *first says which: of two callers at once, one is
 * first. */
bool folder_add_once(const Folder *folder, const char *name, Json *document, bool *first, fl_error *error);

bool folder_has(const Folder *folder, const char *name);

/* Such a file, or the manifest: each carries its own hash. NULL if it is absent or changed. The caller owns
 * it. */
Json *folder_read_signed(const Folder *folder, const char *name);

#endif
