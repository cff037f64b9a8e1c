#include "base/json.h"

#include <math.h>

#include "base/text.h"

Json *put_json(Json *parent, const char *key, Json *child) {
    if (key)
        json_object_object_add(parent, key, child);
    else
        json_object_array_add(parent, child);
    return child;
}

Json *put_object(Json *parent, const char *key) {
    return put_json(parent, key, json_object_new_object());
}

Json *put_array(Json *parent, const char *key) {
    return put_json(parent, key, json_object_new_array());
}

void put_number(Json *parent, const char *key, double value) {
    NumberText number = exact_text(value);
    put_json(parent, key, isfinite(value) ? json_object_new_double_s(value, number.text) : NULL);
}

void put_count(Json *parent, const char *key, size_t count) {
    put_json(parent, key, json_object_new_uint64(count));
}

void put_flag(Json *parent, const char *key, bool flag) {
    put_json(parent, key, json_object_new_boolean(flag));
}

void put_string(Json *parent, const char *key, const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    put_json(parent, key, valid ? json_object_new_string(valid) : NULL);
}

void put_pair(Json *parent, const char *key, double one, double other) {
    if (!isfinite(one) || !isfinite(other)) {
        put_json(parent, key, NULL);
        return;
    }
    Json *pair = put_array(parent, key);
    put_number(pair, NULL, fmin(one, other));
    put_number(pair, NULL, fmax(one, other));
}

void put_time_now(Json *parent, const char *key) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *text = g_date_time_format(now, "%FT%TZ");
    put_string(parent, key, text);
}

Json *get_json(Json *parent, const char *path) {
    Json *found = NULL;
    if (!*path)
        return parent;
    return parent && json_pointer_getf(parent, &found, "/%s", path) == 0 ? found : NULL;
}

double get_number(Json *parent, const char *path) {
    Json *found = get_json(parent, path);
    bool numeric = json_object_is_type(found, json_type_double) || json_object_is_type(found, json_type_int);
    return numeric ? json_object_get_double(found) : NAN;
}

size_t get_count(Json *parent, const char *path) {
    return json_object_get_uint64(get_json(parent, path));
}

bool get_flag(Json *parent, const char *path) {
    return json_object_get_boolean(get_json(parent, path));
}

const char *get_string(Json *parent, const char *path) {
    Json *found = get_json(parent, path);
    return json_object_is_type(found, json_type_string) ? json_object_get_string(found) : "";
}

const char **get_strings(Json *parent, const char *path, Arena *arena) {
    Json *list = get_json(parent, path);
    size_t count = get_length(list, "");
    const char **strings = count ? ARENA_ZEROED(arena, const char *, count + 1) : NULL;
    for (size_t at = 0; strings && at < count; at++)
        strings[at] = get_string(get_item(list, "", at), "");
    return strings;
}

size_t get_length(Json *parent, const char *path) {
    Json *found = get_json(parent, path);
    return json_object_is_type(found, json_type_array) ? json_object_array_length(found) : 0;
}

Json *get_item(Json *parent, const char *path, size_t position) {
    return position < get_length(parent, path) ? json_object_array_get_idx(get_json(parent, path), position)
                                               : NULL;
}

const char *json_printed(Json *document) {
    return json_object_to_json_string_ext(document, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED |
                                                        JSON_C_TO_STRING_NOSLASHESCAPE);
}
