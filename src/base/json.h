/* Building and reading json-c documents briefly. Readers take NULL and wrong types in their stride. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include <glib.h>
#include <json.h>
#include <stdbool.h>

#include "base/arena.h"

typedef json_object Json;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Json, json_object_put)

/* Each adds to an object under `key`, or to the end of an array when `key` is NULL. */
Json *put_json(Json *parent, const char *key, Json *child); /* takes `child` over, and returns it */
Json *put_object(Json *parent, const char *key);
Json *put_array(Json *parent, const char *key);
void put_number(Json *parent, const char *key, double value); /* null unless finite */
void put_count(Json *parent, const char *key, size_t count);
void put_flag(Json *parent, const char *key, bool flag);
void put_string(Json *parent, const char *key, const char *text);       /* null for NULL */
void put_pair(Json *parent, const char *key, double one, double other); /* [low, high] */
void put_time_now(Json *parent, const char *key);

/* `path` is keys and positions joined by slashes, such as "pick/interval/0"; "" is `parent` itself. */
Json *get_json(Json *parent, const char *path);
double get_number(Json *parent, const char *path); /* NaN when absent */
size_t get_count(Json *parent, const char *path);  /* 0 when absent */
bool get_flag(Json *parent, const char *path);
const char *get_string(Json *parent, const char *path);                 /* "" when absent */
const char **get_strings(Json *parent, const char *path, Arena *arena); /* ended by NULL; NULL when empty */
size_t get_length(Json *parent, const char *path);
Json *get_item(Json *parent, const char *path, size_t position);

#define EACH_ITEM(item, parent, path)                                                                        \
    for (size_t item##_at = 0, item##_count = get_length(parent, path); item##_at < item##_count;            \
         item##_at++)                                                                                        \
        for (Json * (item) = get_item(parent, path, item##_at); (item); (item) = NULL)

const char *json_printed(Json *document); /* borrowed from the document */

#endif
