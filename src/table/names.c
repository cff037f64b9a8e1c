#include "table/names.h"

#include "base/text.h"

NameIndex name_index_new(void) {
    return (NameIndex){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), g_string_new(NULL)};
}

static void add_if_new(GHashTable *table, const char *key, size_t position) {
    if (!g_hash_table_contains(table, key))
        g_hash_table_insert(table, g_strdup(key), GSIZE_TO_POINTER(position));
}

void name_index_add(NameIndex *index, const char *name, size_t position) {
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    add_if_new(index->exact, valid, position);
    span_fold(span_of(valid), index->key);
    add_if_new(index->folded, index->key->str, position);
}

size_t name_index_find(const NameIndex *index, Span name) {
    gpointer position = NULL;
    g_autofree char *valid = g_utf8_make_valid(name.text, (gssize)name.length);
    if (g_hash_table_lookup_extended(index->exact, valid, NULL, &position))
        return GPOINTER_TO_SIZE(position);
    span_fold(span_of(valid), index->key);
    bool found = g_hash_table_lookup_extended(index->folded, index->key->str, NULL, &position);
    return found ? GPOINTER_TO_SIZE(position) : NAME_NOT_FOUND;
}

void name_index_clear(NameIndex *index) {
    g_hash_table_destroy(index->exact);
    g_hash_table_destroy(index->folded);
    g_string_free(index->key, TRUE);
}

bool fail_no_column(const char *file, const char *wanted, const char *const *names, bool has_header,
                    fl_error *error) {
    if (!has_header)
        return fail(error,
                    "%s has no column '%s'; it was read without a header, so its columns are c1 to c%u; if "
                    "its first row names them, pass --header yes",
                    file, wanted, g_strv_length((char **)names));
    return fail(error, "%s has no column '%s'; the nearest is '%s'", file, wanted,
                text_nearest(wanted, names));
}

bool name_is_position(const char *name) {
    return name[0] == 'c' && name[1] && !name[1 + strspn(name + 1, "0123456789")];
}

static const char row_labels[] = "rownames|rowname|row.names|row_names|rowid|row_id|rownumber|row_number|"
                                 "row number|rownum|unnamed: 0|unnamed: 0.1|...1|__index_level_0__";
static const char counters[] =
    "index|idx|order|instant|row|no|no.|nr|nr.|#|obs|observation|case|record|number|"
    "serial|seq|sno|s.no|s.no.|sr.no.|sl_no|sample|level_0";
/* Things that get numbered. A Reynolds number is a measurement, and "acid" is no id. */
static const char numbered[] = "account|case|client|code|customer|employee|id|invoice|item|loan|member|order|"
                               "participant|passenger|patient|person|phone|policy|product|record|reference|"
                               "respondent|sample|serial|session|student|subject|ticket|transaction|user";
static const char identifiers[] = "id|uid|uuid|guid|pid|identifier|isbn|ssn";
static const char numberings[] = "id|number|no|nr|num|code|key";
static const char codes[] = "code|zip|zipcode|postcode|fips|phone|sku|barcode";
static const char proper_names[] = "name|surname|firstname|lastname|username|ticket|email|url|address";
static const char remarks[] = "comment|comments|note|notes|remark|remarks|description|text|review|feedback";

/* The word that ends before `end`. Words are parted by anything but a letter, and as in camelCase. */
static Span word_before(const char *name, const char *end) {
    while (end > name && !g_ascii_isalpha(end[-1]))
        end--;
    const char *start = end;
    while (start > name && g_ascii_isalpha(start[-1]) &&
           !(start < end && g_ascii_isupper(*start) && g_ascii_islower(start[-1])))
        start--;
    return (Span){start, (size_t)(end - start)};
}

static bool names_identifier(const char *name, Span last) {
    Span first = {name, strcspn(name, " _.-")}, stem = {last.text, last.length - MIN(last.length, 2)};
    bool ends_in_id =
        span_equal_caseless((Span){stem.text + stem.length, last.length - stem.length}, span_of("id"));
    bool counts_things = span_listed_caseless(last, numberings) || g_str_has_suffix(name, "#");
    Span thing = g_str_has_suffix(name, "#") ? last : word_before(name, last.text);
    return span_listed_caseless(last, identifiers) || span_equal_caseless(first, span_of("id")) ||
           (ends_in_id && span_listed_caseless(stem, numbered)) ||
           (counts_things && span_listed_caseless(thing, numbered));
}

NameSense name_sense(const char *name) {
    Span whole = span_of(name), last = word_before(name, name + whole.length);
    if (span_listed_caseless(whole, row_labels))
        return NAME_ROW_LABEL;
    if (span_listed_caseless(whole, counters))
        return NAME_COUNTER;
    if (names_identifier(name, last))
        return NAME_IDENTIFIER;
    if (span_listed_caseless(last, codes))
        return NAME_CODE;
    if (span_listed_caseless(last, proper_names))
        return NAME_PROPER;
    return span_listed_caseless(last, remarks) ? NAME_REMARKS : NAME_OTHER;
}
