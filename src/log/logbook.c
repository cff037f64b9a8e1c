#include "log/logbook.h"

#include <math.h>

static void track_free(void *pointer) {
    Track *track = pointer;
    g_free(track->name);
    g_free(track->values);
    g_free(track->records);
    g_free(track);
}

Logbook *logbook_new(void) {
    Logbook *book = g_new0(Logbook, 1);
    book->tracks = g_ptr_array_new_with_free_func(track_free);
    book->by_name = g_hash_table_new(g_str_hash, g_str_equal);
    book->scope = "";
    return book;
}

void logbook_free(Logbook *book) {
    if (!book)
        return;
    g_hash_table_unref(book->by_name);
    g_ptr_array_unref(book->tracks);
    g_free(book);
}

void logbook_enter(Logbook *book, const char *scope) {
    book->scope = scope;
    memset(book->expected, 0, sizeof book->expected);
}

static Track *find_or_add(Logbook *book, Span key) {
    g_autofree char *name = g_strdup_printf("%s%.*s", book->scope, (int)key.length, key.text);
    Track *track = g_hash_table_lookup(book->by_name, name);
    if (track || book->tracks->len == MOST_TRACKS)
        return track;
    track = g_new(Track, 1);
    *track = (Track){g_steal_pointer(&name), strlen(book->scope), name_meaning(key)};
    if (!track->meaning.role)
        track->meaning.role = name_meaning(span_of(book->scope)).role;
    g_ptr_array_add(book->tracks, track);
    g_hash_table_insert(book->by_name, track->name, track);
    return track;
}

static bool make_room(Track *track) {
    if (track->count < track->capacity)
        return true;
    size_t capacity = 2 * track->capacity + 4;
    double *values = g_try_renew(double, track->values, capacity);
    track->values = values ? values : track->values;
    uint32_t *records = values ? g_try_renew(uint32_t, track->records, capacity) : NULL;
    if (!records)
        return false;
    track->records = records;
    track->capacity = capacity;
    return true;
}

static void add_value(Logbook *book, size_t position, Span key, double value) {
    Track *track = book->expected[position];
    if (!track || !span_equal(track_key(track), key))
        track = book->expected[position] = key.length > MOST_NAME_BYTES ? NULL : find_or_add(book, key);
    if (!track || (track->count && track->records[track->count - 1] == book->records))
        return;
    if (!make_room(track)) {
        book->failed = true;
        return;
    }
    track->finite += isfinite(value) != 0;
    track->records[track->count] = book->records;
    track->values[track->count++] = value;
}

void logbook_add(Logbook *book, const Field *fields, size_t count) {
    Span role = {0}, metric = {0};
    for (size_t i = 0; i < count; i++) {
        if (fields[i].text.length && word_role(fields[i].text))
            role = fields[i].text;
        else if (fields[i].text.length && span_listed_caseless(fields[i].key, "key|tag|name|metric|variable"))
            metric = fields[i].text;
    }
    for (size_t i = 0; i < MIN(count, MOST_FIELDS); i++) {
        if (fields[i].is_label)
            continue;
        Span key = metric.length && span_listed_caseless(fields[i].key, "value") ? metric : fields[i].key;
        char qualified[2 * MOST_NAME_BYTES];
        if (role.length && !counter_rank(key)) {
            g_snprintf(qualified, sizeof qualified, "%.*s %.*s", (int)role.length, role.text, (int)key.length,
                       key.text);
            key = span_of(qualified);
        }
        add_value(book, i, key, fields[i].value);
    }
    book->failed |= ++book->records == UINT32_MAX;
}
