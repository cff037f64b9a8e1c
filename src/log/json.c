/* JSON holds a series in one of two ways, at any depth: a list of records, or a list of numbers by name. */
#include "log/readers.h"

enum { DEEPEST = JSON_TOKENER_DEFAULT_DEPTH };

typedef struct {
    const char *name;
    Json *values; /* an array, owned */
} Column;

typedef struct {
    Logbook *book;
    Json *root;
    GStringChunk *names;
    GArray *fields, *columns;
} Walk;

static Walk walk_new(Logbook *book, Json *root) {
    return (Walk){book, root, g_string_chunk_new(256), g_array_new(false, false, sizeof(Field)),
                  g_array_new(false, false, sizeof(Column))};
}

static void walk_clear(Walk *walk) {
    for (size_t i = 0; i < walk->columns->len; i++)
        json_object_put(g_array_index(walk->columns, Column, i).values);
    g_string_chunk_free(walk->names);
    g_array_unref(walk->fields);
    g_array_unref(walk->columns);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, walk_clear)

static bool is_object(Json *value) {
    return json_object_is_type(value, json_type_object);
}

static bool is_array(Json *value) {
    return json_object_is_type(value, json_type_array);
}

static const char *joined(Walk *walk, const char *path, const char *joint, const char *key) {
    if (!*path)
        return key;
    g_autofree char *name = g_strconcat(path, joint, key, NULL);
    return g_string_chunk_insert_const(walk->names, name);
}

static void add_scalar(Walk *walk, const char *name, Json *value) {
    Field field = {span_of(name), get_number(value, "")};
    if (json_object_is_type(value, json_type_string))
        field = field_of(field.key, span_of(json_object_get_string(value)), '.');
    else if (!json_object_is_type(value, json_type_double) && !json_object_is_type(value, json_type_int))
        return;
    g_array_append_val(walk->fields, field);
}

/* CatBoost lists a record's values by position, and their names under meta/learn_metrics and the like. */
static void add_positional(Walk *walk, const char *key, Json *values) {
    Json *names =
        get_json(walk->root, g_str_has_prefix(key, "learn") ? "meta/learn_metrics" : "meta/test_metrics");
    EACH_ITEM (name, names, "")
        add_scalar(walk, joined(walk, key, ":", get_string(name, "name")), get_item(values, "", name_at));
}

static void add_members(Walk *walk, const char *path, Json *object) {
    json_object_object_foreach(object, key, value) {
        const char *name = joined(walk, path, "/", key);
        if (is_object(value))
            add_members(walk, name, value);
        else if (is_array(value))
            add_positional(walk, key, value);
        else
            add_scalar(walk, *path && counter_rank(span_of(key)) ? key : name, value);
    }
}

static void end_record(Walk *walk) {
    if (walk->fields->len)
        logbook_add(walk->book, (Field *)walk->fields->data, walk->fields->len);
    g_array_set_size(walk->fields, 0);
}

/* The path of a list is kept only where it says whose records these are: "val": [{"loss": 1}]. */
static const char *record_path(const char *path) {
    return name_meaning(span_of(path)).role ? path : "";
}

/* A point is [step, value], or [time, step, value] as TensorBoard exports it. */
static void add_point(Walk *walk, const char *path, Json *point) {
    size_t length = get_length(point, "");
    if (length != 2 && length != 3)
        return;
    add_scalar(walk, "step", get_item(point, "", length - 2));
    add_scalar(walk, *path ? path : "value", get_item(point, "", length - 1));
}

static void add_column(Walk *walk, const char *path, Json *values) {
    Column column = {*path ? path : "value", values};
    if (walk->columns->len < MOST_FIELDS)
        g_array_append_val(walk->columns, column);
    else
        json_object_put(values);
}

static void walk_array(Walk *walk, const char *path, Json *array) {
    Json *first = get_item(array, "", 0);
    if (!is_object(first) && !is_array(first)) {
        add_column(walk, path, json_object_get(array));
        return;
    }
    const char *prefix = record_path(path);
    EACH_ITEM (item, array, "") {
        if (is_object(item))
            add_members(walk, prefix, item);
        else
            add_point(walk, path, item);
        end_record(walk);
    }
}

static bool is_numbered(Json *object) {
    json_object_object_foreach(object, key, value) {
        if (!*key || key[strspn(key, "0123456789")] || is_array(value))
            return false;
    }
    return json_object_object_length(object) > 0;
}

/* {"0": ..., "1": ...}, as pandas writes a list. */
static void walk_numbered(Walk *walk, const char *path, Json *object) {
    Json *values = json_object_new_array();
    const char *prefix = record_path(path);
    json_object_object_foreach(object, key, value) {
        if (is_object(value)) {
            Field index = field_of(span_of("index"), span_of(key), '.');
            g_array_append_val(walk->fields, index);
            add_members(walk, prefix, value);
            end_record(walk);
        } else {
            json_object_array_add(values, json_object_get(value));
        }
    }
    add_column(walk, path, values);
}

static void walk_value(Walk *walk, const char *path, Json *value) {
    if (is_array(value)) {
        walk_array(walk, path, value);
    } else if (is_object(value) && is_numbered(value)) {
        walk_numbered(walk, path, value);
    } else if (is_object(value)) {
        json_object_object_foreach(value, key, member) {
            bool plain = counter_rank(span_of(key)) || span_listed(span_of(path), "history");
            walk_value(walk, plain ? key : joined(walk, path, "/", key), member);
        }
    }
}

/* Lists line up by position. */
static void add_columns(Walk *walk) {
    Column *columns = (Column *)walk->columns->data;
    size_t longest = 0;
    for (size_t i = 0; i < walk->columns->len; i++)
        longest = MAX(longest, get_length(columns[i].values, ""));
    for (size_t row = 0; row < longest; row++) {
        for (size_t i = 0; i < walk->columns->len; i++)
            add_scalar(walk, columns[i].name, get_item(columns[i].values, "", row));
        end_record(walk);
    }
}

static void read_document(Logbook *book, Json *root) {
    g_auto(Walk) walk = walk_new(book, root);
    walk_value(&walk, "", root);
    add_columns(&walk);
}

/* NULL unless the text is exactly one value. `cut_short` is set if it could be the start of one. */
static Json *parse(Span text, bool *cut_short) {
    json_tokener *tokener = json_tokener_new();
    Json *value = json_tokener_parse_ex(tokener, text.text, (int)MIN(text.length, INT32_MAX));
    *cut_short = json_tokener_get_error(tokener) == json_tokener_continue;
    size_t used = json_tokener_get_parse_end(tokener);
    json_tokener_free(tokener);
    if (value && span_trimmed((Span){text.text + used, text.length - used}).length)
        g_clear_pointer(&value, json_object_put);
    return value;
}

bool read_json_line(Logbook *book, Span line) {
    line = span_trimmed(line);
    if (line.length < 2 || line.text[0] != '{' || line.text[1 + strspn(line.text + 1, " ")] != '"')
        return false;
    bool cut_short = false;
    g_autoptr(Json) record = parse(line, &cut_short);
    if (record) {
        g_auto(Walk) walk = walk_new(book, NULL);
        add_members(&walk, "", record);
        end_record(&walk);
    }
    return record || cut_short;
}

/* The text up to the last whole item of a list or object, with the brackets then open closed. */
static Json *parse_closed(Span text) {
    char open[DEEPEST + 1], closing[DEEPEST + 1];
    size_t depth = 0, kept = 0, closers = 0;
    bool quoted = false, cut_short = false;
    for (size_t i = 0; i < text.length && depth < DEEPEST; i++) {
        char letter = text.text[i];
        if (quoted || letter == '"') {
            i += letter == '\\';
            quoted ^= letter == '"';
        } else if (letter == '[' || letter == '{') {
            open[depth++] = letter == '[' ? ']' : '}';
        } else if (depth && strchr("]},", letter)) {
            depth -= letter != ',';
            kept = i + (letter != ',');
            for (closers = 0; closers < depth; closers++)
                closing[closers] = open[depth - 1 - closers];
        }
    }
    g_autofree char *closed = g_try_malloc(kept + closers + 1);
    if (!closed)
        return NULL;
    memcpy(closed, text.text, kept);
    memcpy(closed + kept, closing, closers);
    return parse((Span){closed, kept + closers}, &cut_short);
}

bool read_json_document(Logbook *book, Span text) {
    text = span_trimmed(text);
    if (!text.length || (text.text[0] != '{' && text.text[0] != '['))
        return false;
    bool cut_short = false;
    g_autoptr(Json) root = parse(text, &cut_short);
    if (!root && cut_short)
        root = parse_closed(text);
    uint32_t before = book->records;
    if (root)
        read_document(book, root);
    return book->records > before;
}
