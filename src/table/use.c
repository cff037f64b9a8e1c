/* Tells row numbers, identifiers and free text from features. Dropping a real feature is the worse mistake,
 * so a number is dropped only when its name and its values agree, or when it plainly counts the rows. */
#include <math.h>

#include "base/sort.h"
#include "table/draft.h"
#include "table/names.h"

enum {
    ROWS_A_GROUP = 3,      /* an id that is seen this often on average names a group, which is a feature */
    ROWS_TO_JUDGE = 20,    /* in fewer, any column may be all different by chance */
    ROWS_TO_COUNT = 200,   /* from here on, 1 to n is a row number whatever its name */
    SEVERAL_COLUMNS = 4,   /* with fewer, 1 to n may well be the input */
    WORDS_IN_SENTENCE = 5, /* names have fewer */
};

typedef struct {
    size_t count; /* 0 unless every number is whole */
    double least, most;
} WholeNumbers;

static WholeNumbers whole_numbers(const double *values, size_t rows) {
    WholeNumbers whole = {0, INFINITY, -INFINITY};
    for (size_t row = 0; row < rows; row++) {
        if (isnan(values[row]))
            continue;
        if (!(fabs(values[row]) < 0x1p63) || values[row] != (double)(int64_t)values[row])
            return (WholeNumbers){0};
        whole = (WholeNumbers){whole.count + 1, MIN(whole.least, values[row]), MAX(whole.most, values[row])};
    }
    return whole;
}

static bool count_distinct(const double *values, size_t rows, size_t *distinct, fl_error *error) {
    g_auto(Arena) arena = {0};
    uint64_t *keys = ARENA_NEW(&arena, uint64_t, rows);
    uint32_t *unused = ARENA_ZEROED(&arena, uint32_t, rows);
    if (arena.failed)
        return fail_memory(error);
    for (size_t row = 0; row < rows; row++)
        keys[row] = sort_key(values[row]);
    if (!sort_by_key(keys, unused, rows, error))
        return false;
    *distinct = 0;
    for (size_t row = 0; row < rows && keys[row] != sort_key(NAN); row++)
        *distinct += row == 0 || keys[row] != keys[row - 1];
    return true;
}

static NameSense sense_of(const Draft *draft) {
    if (draft_layout(draft)->heading.length > 0)
        return name_sense(draft->column.name);
    return draft->setting->layout->has_header && draft->position == 0 ? NAME_ROW_LABEL : NAME_OTHER;
}

static bool choose_for_numbers(Draft *draft, size_t table_width, fl_error *error) {
    Column *column = &draft->column;
    size_t rows = draft->setting->grid->rows, distinct = 0;
    WholeNumbers whole = whole_numbers(column->values, rows);
    if (whole.count == 0)
        return true;
    NameSense sense = sense_of(draft);
    double span = whole.most - whole.least + 1;
    bool first_and_nameless = !draft->setting->layout->has_header && draft->position == 0;
    bool could_count = span == (double)rows && (whole.least == 0 || whole.least == 1) &&
                       table_width >= SEVERAL_COLUMNS &&
                       rows >= (first_and_nameless ? ROWS_TO_JUDGE : ROWS_TO_COUNT);
    bool named = sense == NAME_COUNTER || sense == NAME_IDENTIFIER || sense == NAME_PROPER;
    if (sense == NAME_ROW_LABEL)
        column->use = USE_ROW_NUMBER;
    if (sense == NAME_ROW_LABEL || table_width <= 2 || !(could_count || named))
        return true;
    if (!count_distinct(column->values, rows, &distinct, error))
        return false;
    /* Rows that were filtered out leave gaps in a row number. */
    bool dense = span == (double)rows || (rows >= ROWS_TO_JUDGE && span <= 10 * (double)rows);
    if (distinct == rows && (could_count || (sense == NAME_COUNTER && dense)))
        column->use = USE_ROW_NUMBER;
    else if (sense == NAME_IDENTIFIER ? ROWS_A_GROUP * distinct > whole.count
                                      : sense == NAME_PROPER && distinct == rows)
        column->use = USE_IDENTIFIER;
    return true;
}

static double words_a_level(const Column *column) {
    size_t words = column->level_count;
    for (size_t i = 0; i < column->level_count; i++)
        for (const char *space = strchr(column->levels[i], ' '); space; space = strchr(space + 1, ' '))
            words++;
    return (double)words / (double)column->level_count;
}

static void choose_for_categories(Draft *draft) {
    Column *column = &draft->column;
    size_t present = draft->setting->grid->rows - column->missing, levels = column->level_count;
    NameSense sense = sense_of(draft);
    bool all_different = levels == present && present > 1;
    bool near_unique = present >= ROWS_TO_JUDGE
                           ? 3 * levels > 2 * present
                           : all_different && (sense != NAME_OTHER || 2 * present >= ROWS_TO_JUDGE);
    bool seldom_repeated = ROWS_A_GROUP * levels > present && present >= ROWS_TO_JUDGE;
    bool labels_rows = sense == NAME_IDENTIFIER || sense == NAME_ROW_LABEL || sense == NAME_PROPER;
    if (!near_unique && sense == NAME_OTHER)
        return;
    double words = words_a_level(column);
    if (sense == NAME_REMARKS ? near_unique || words >= 3
                              : near_unique && !labels_rows && words >= WORDS_IN_SENTENCE)
        column->use = USE_FREE_TEXT;
    else if (near_unique || (labels_rows && seldom_repeated))
        column->use = USE_IDENTIFIER;
    if (column->use == USE_FREE_TEXT || near_unique)
        column->type = COLUMN_TEXT;
}

bool draft_choose_use(Draft *draft, size_t table_width, fl_error *error) {
    Column *column = &draft->column;
    if (column->missing == draft->setting->grid->rows)
        column->use = USE_EMPTY;
    else if (draft_layout(draft)->hint)
        column->use = column->type == COLUMN_TEXT ? USE_FREE_TEXT : USE_FEATURE;
    else if (column->type == COLUMN_CATEGORY)
        choose_for_categories(draft);
    else if (column->type == COLUMN_NUMBER)
        return choose_for_numbers(draft, table_width, error);
    return true;
}
