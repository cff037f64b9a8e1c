/* The logs at a path. One log may be several files, and one folder may hold several logs. */
#ifndef LOG_FIND_H
#define LOG_FIND_H

#include "log/logbook.h"

enum { MOST_FOLDER_ENTRIES = 1000000 };

typedef struct {
    char *path;
    char *scope; /* put before the names of its series, such as "validation:" */
    char *name;  /* for a series that it leaves unnamed */
} LogFile;

typedef struct {
    char *path;      /* the file, or the folder of the files */
    GArray *files;   /* of LogFile, in order of name, which for event files is that of time */
    bool named;      /* by the user, rather than found in a folder */
    int64_t changed; /* when a file was last written, in nanoseconds */
    uint64_t bytes;
} Log;

/* An array of Log, in order of name; the caller frees it. Nothing is read yet, so some may be no logs. */
GPtrArray *logs_find(const char *path, fl_error *error);

/* `encoding` is NULL for UTF-8. The caller frees the logbook. */
Logbook *log_load(const Log *log, const char *encoding, bool growing, fl_error *error);

#endif
