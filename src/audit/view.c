#include "audit/audit.h"

Dataset audit_view(const Audit *audit, Arena *arena) {
    const Schema *schema = audit->schema;
    Feature *features = ARENA_NEW(arena, Feature, schema->feature_count);
    size_t count = 0;
    for (const Source *source = schema->features;
         features && source < schema->features + schema->feature_count; source++) {
        const Column *column =
            source->part == PART_WHOLE ? table_find(audit->order.table, source->column) : NULL;
        if (column)
            features[count++] = (Feature){column->name, column->values, column->levels, column->level_count,
                                          column->type == COLUMN_DATE};
    }
    return (Dataset){audit->order.table->rows, features, count,
                     audit->order.target,      NULL,     audit->order.classes};
}
