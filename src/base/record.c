#include "base/record.h"

#include <stdint.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN); /* stored runs are little-endian */

static const struct {
    const char *array_type;
    size_t size;
} KINDS[] = {[RECORD_DOUBLES] = {"ad", sizeof(double)},
             [RECORD_UINT32S] = {"au", sizeof(uint32_t)},
             [RECORD_BYTES] = {"ay", 1}};

void record_put(GVariantDict *record, const char *name, RecordKind kind, const void *items, size_t count) {
    const GVariantType *item_type = g_variant_type_element(G_VARIANT_TYPE(KINDS[kind].array_type));
    g_variant_dict_insert_value(record, name,
                                g_variant_new_fixed_array(item_type, items, count, KINDS[kind].size));
}

size_t record_count(GVariant *record, const char *name, RecordKind kind) {
    g_autoptr(GVariant) array = g_variant_lookup_value(record, name, G_VARIANT_TYPE(KINDS[kind].array_type));
    return array ? g_variant_n_children(array) : 0;
}

void *record_get(GVariant *record, const char *name, RecordKind kind, size_t count, Arena *arena) {
    g_autoptr(GVariant) array = g_variant_lookup_value(record, name, G_VARIANT_TYPE(KINDS[kind].array_type));
    if (!array)
        return NULL;
    gsize found = 0;
    const void *items = g_variant_get_fixed_array(array, &found, KINDS[kind].size);
    return found == count ? arena_copy(arena, items, count, KINDS[kind].size) : NULL;
}
