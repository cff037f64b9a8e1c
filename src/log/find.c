#include "log/find.h"

#include <stdio.h>
#include <sys/stat.h>

#include "log/read.h"
#include "table/source.h"

enum { DEEPEST = 8, GLANCE_BYTES = 1 << 20 };

typedef struct {
    GPtrArray *logs;
    GHashTable *by_key;
    size_t entries;
} Search;

static void file_clear(void *pointer) {
    LogFile *file = pointer;
    g_free(file->path);
    g_free(file->scope);
    g_free(file->name);
}

static void log_free(void *pointer) {
    Log *log = pointer;
    g_free(log->path);
    g_array_unref(log->files);
    g_free(log);
}

/* Files with the same key make one log, which lies at `home`. Takes the file's strings over. */
static Log *add_file(Search *search, const char *key, const char *home, LogFile file) {
    Log *log = g_hash_table_lookup(search->by_key, key);
    if (!log) {
        log = g_new(Log, 1);
        *log = (Log){g_strdup(home), g_array_new(false, false, sizeof(LogFile))};
        g_array_set_clear_func(log->files, file_clear);
        g_ptr_array_add(search->logs, log);
        g_hash_table_insert(search->by_key, g_strdup(key), log);
    }
    g_array_append_val(log->files, file);
    struct stat status;
    if (stat(file.path, &status) == 0) {
        log->bytes += (uint64_t)status.st_size;
        log->changed = MAX(log->changed, status.st_mtim.tv_sec * 1000000000LL + status.st_mtim.tv_nsec);
    }
    return log;
}

/* train/ and validation/, or Loss_train/ and Loss_val/, are halves of one run; train2/ is a run. */
static void add_event_file(Search *search, const char *folder, const char *path, size_t depth) {
    g_autofree char *name = g_path_get_basename(folder), *parent = g_path_get_dirname(folder);
    Meaning meaning = name_meaning(span_of(name));
    bool half = depth > 0 && meaning.role && meaning.set < 0 && (!*meaning.stem || is_measure(meaning.kind));
    g_autofree char *key = g_strconcat("events:", half ? parent : folder, NULL);
    add_file(search, key, half ? parent : folder,
             (LogFile){g_strdup(path), half ? g_strconcat(name, ":", NULL) : g_strdup(""), g_strdup("")});
}

/* learn_error.tsv and test_error.tsv are halves of one run too. */
static void add_text_file(Search *search, const char *folder, const char *path, const char *name) {
    Meaning meaning = name_meaning(span_of(name));
    g_autofree char *key = g_strdup_printf("%s:%d:%s", meaning.stem, meaning.set, folder);
    add_file(search, meaning.role ? key : path, folder,
             (LogFile){g_strdup(path), g_strconcat(name, ":", NULL), g_strdup(name)});
}

/* MLflow keeps a file for each metric, under metrics/, and a slash in a metric's name makes a folder. */
static void add_metric_file(Search *search, const char *metrics, const char *path) {
    g_autofree char *run = g_path_get_dirname(metrics);
    const char *name = path + strlen(metrics);
    add_file(search, metrics, run,
             (LogFile){g_strdup(path), g_strdup("metrics/"), g_strdup(name + (*name == '/'))});
}

static bool has_log_ending(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && span_listed_caseless(span_of(dot + 1), "csv|tsv|json|jsonl|ndjson|log|txt|out");
}

static int by_name(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static GPtrArray *sorted_entries(const char *folder) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));)
        if (*name != '.')
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, by_name);
    return names;
}

static void search_folder(Search *search, const char *folder, const char *metrics, size_t depth) {
    g_autofree char *own_name = g_path_get_basename(folder);
    metrics = !metrics && strcmp(own_name, "metrics") == 0 ? folder : metrics;
    g_autoptr(GPtrArray) names = sorted_entries(folder);
    for (size_t i = 0; i < names->len && ++search->entries <= MOST_FOLDER_ENTRIES; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (depth < DEEPEST && !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
                search_folder(search, path, metrics, depth + 1);
        } else if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            continue;
        } else if (strstr(name, "tfevents")) {
            add_event_file(search, folder, path, depth);
        } else if (has_log_ending(name)) {
            add_text_file(search, folder, path, name);
        } else if (metrics) {
            add_metric_file(search, metrics, path);
        }
    }
}

/* A text file, or a folder such as train/, that found no other half stands for itself. */
static void name_lone_halves(GPtrArray *logs) {
    for (size_t i = 0; i < logs->len; i++) {
        Log *log = logs->pdata[i];
        LogFile *first = (LogFile *)log->files->data, *last = first + log->files->len - 1;
        if (!g_str_has_suffix(first->scope, ":") || strcmp(first->scope, last->scope) != 0)
            continue;
        bool is_text = has_log_ending(first->path);
        g_free(log->path);
        log->path = is_text ? g_strdup(first->path) : g_path_get_dirname(first->path);
        if (is_text || name_meaning(span_of(first->scope)).role == ROLE_TRAIN)
            for (LogFile *file = first; file <= last; file++)
                *file->scope = '\0';
    }
}

GPtrArray *logs_find(const char *path, fl_error *error) {
    g_autoptr(GPtrArray) logs = g_ptr_array_new_with_free_func(log_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Search search = {logs, by_key};
    g_autofree char *folder = g_strdup(path);
    for (size_t length = strlen(folder); length > 1 && folder[length - 1] == '/';)
        folder[--length] = '\0';
    if (strcmp(path, "-") == 0 || !g_file_test(path, G_FILE_TEST_IS_DIR))
        add_file(&search, path, path, (LogFile){g_strdup(path), g_strdup(""), g_path_get_basename(path)})
            ->named = true;
    else
        search_folder(&search, folder, NULL, 0);
    if (search.entries > MOST_FOLDER_ENTRIES) {
        error_set(error, FL_BAD_INPUT, "%s holds over a million files; name the folder of the run itself",
                  path);
        return NULL;
    }
    name_lone_halves(logs);
    return g_steal_pointer(&logs);
}

/* A large text file beside a run is more often a data set. Its first megabyte tells. */
static bool deserves_reading(const LogFile *file) {
    FILE *stream = has_log_ending(file->path) ? fopen(file->path, "rbe") : NULL;
    if (!stream)
        return true;
    g_autofree char *start = g_malloc(GLANCE_BYTES + sizeof "\n");
    size_t length = fread(start, 1, GLANCE_BYTES, stream);
    fclose(stream);
    if (length < GLANCE_BYTES)
        return true;
    memcpy(start + length, "\n", sizeof "\n");
    g_autoptr(Logbook) book = logbook_new();
    log_read(book, (Span){start, length}, file->name, true);
    EACH_TRACK (track, book)
        if (is_measure(track->meaning.kind))
            return true;
    return false;
}

Logbook *log_load(const Log *log, const char *encoding, bool growing, fl_error *error) {
    g_autoptr(Logbook) book = logbook_new();
    for (size_t i = 0; i < log->files->len; i++) {
        const LogFile *file = &g_array_index(log->files, LogFile, i);
        if (!log->named && !deserves_reading(file))
            continue;
        Source source;
        bool loaded = source_load_bytes(&source, file->path, encoding, error);
        logbook_enter(book, file->scope);
        if (loaded)
            log_read(book, source.text, file->name, growing);
        source_clear(&source);
        if (!loaded || (book->failed && !fail_memory(error)))
            return NULL;
    }
    return g_steal_pointer(&book);
}
