/* Every option: its help, the commands that take it, and how its value is read. */
#ifndef API_OPTIONS_H
#define API_OPTIONS_H

#include "api/settings.h"

/* `value` lives as long as the settings. On failure, `error` says what was expected. */
typedef bool Setter(fl_settings *settings, const char *value, fl_error *error);

typedef struct {
    fl_option about;
    Setter *set; /* NULL for an option that only has to be present */
    bool repeatable;
} Option;

const Option *option_at(size_t position); /* NULL past the last */

/* A copy of a NULL-ended list, which may be NULL, with one more entry. */
const char **list_with(const char *const *list, const char *entry, Arena *arena);

#endif
