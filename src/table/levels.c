/* Turns a column's words into levels. Spellings that differ only in letter case or spacing are one level,
 * which is spelt as most cells spell it. */
#include <math.h>
#include <stdlib.h>

#include "table/draft.h"

#define NO_LEVEL UINT32_MAX

typedef struct {
    const char *text;
    const Word *spelling;
    uint32_t number; /* before sorting */
    bool has_variants;
} Level;

typedef struct {
    Level *levels;
    size_t count;
    uint32_t *level_of_word;
} Grouping;

static bool is_level(const Meaning *meaning) {
    return meaning->kind != CELL_MISSING && meaning->kind != CELL_ERROR;
}

static bool is_better_spelling(const Word *word, const Word *rival) {
    if (word->count != rival->count)
        return word->count > rival->count;
    if (word->span.length != rival->span.length)
        return word->span.length < rival->span.length;
    return memcmp(word->span.text, rival->span.text, word->span.length) > 0;
}

/* Text for many words, packed into few allocations. */
typedef struct {
    Arena *arena;
    char *free;
    size_t room, used;
} Pool;

static const char *pool_keep(Pool *pool, const GString *text) {
    if (text->len >= pool->room) {
        pool->room = MAX(text->len + 1, pool->used / 4 + 128);
        if (!(pool->free = ARENA_NEW(pool->arena, char, pool->room)))
            return NULL;
    }
    const char *kept = memcpy(pool->free, text->str, text->len + 1);
    pool->free += text->len + 1;
    pool->room -= text->len + 1;
    pool->used += text->len + 1;
    return kept;
}

static bool group_words(Draft *draft, void (*write_key)(Span, GString *), Grouping *grouping) {
    g_auto(Dictionary) keys = {0};
    g_autoptr(GString) key = g_string_new(NULL);
    Pool pool = {.arena = &draft->scratch};
    for (size_t i = 0; i < draft->words.count; i++) {
        const Word *word = &draft->words.words[i];
        grouping->level_of_word[i] = NO_LEVEL;
        if (!is_level(&draft->meanings[i]))
            continue;
        write_key(word->span, key);
        Word *group = dictionary_add(&keys, (Span){key->str, key->len});
        if (!group)
            return false;
        uint32_t number = grouping->level_of_word[i] = (uint32_t)(group - keys.words);
        Level *level = &grouping->levels[number];
        if (group->count++ == 0) {
            *level = (Level){.spelling = word, .number = number};
            if (!(group->span.text = pool_keep(&pool, key)))
                return false;
        } else {
            level->has_variants = true;
            level->spelling = is_better_spelling(word, level->spelling) ? word : level->spelling;
        }
    }
    grouping->count = keys.count;
    return true;
}

/* Letter case carries meaning in a code such as a to z and A to Z, or the genotypes AA, Aa and aa. */
static bool case_matters(const Grouping *grouping) {
    enum { LONGEST_CODE = 2, MANY_PAIRS = 4 };
    size_t pairs = 0;
    for (size_t i = 0; i < grouping->count; i++)
        pairs +=
            grouping->levels[i].has_variants && grouping->levels[i].spelling->span.length <= LONGEST_CODE;
    return pairs >= MANY_PAIRS || (pairs == 1 && grouping->count == 1);
}

static void note_variants(Draft *draft, const Grouping *grouping) {
    CellTally variants = {0};
    for (size_t i = 0; i < draft->words.count; i++) {
        uint32_t level = grouping->level_of_word[i];
        if (level != NO_LEVEL && grouping->levels[level].spelling != &draft->words.words[i])
            tally_word(&variants, &draft->words.words[i]);
    }
    draft_note(draft, "merged-levels", variants,
               "joined to a level that differs only in case, spacing or a full stop", "");
}

static int by_text(const void *left, const void *right) {
    return strcmp(((const Level *)left)->text, ((const Level *)right)->text);
}

static bool sort_levels(Draft *draft, Grouping *grouping) {
    g_autoptr(GString) text = g_string_new(NULL);
    Pool pool = {.arena = &draft->arena};
    for (size_t i = 0; i < grouping->count; i++) {
        span_tidy(grouping->levels[i].spelling->span, text);
        if (!(grouping->levels[i].text = pool_keep(&pool, text)))
            return false;
    }
    qsort(grouping->levels, grouping->count, sizeof(Level), by_text);
    return true;
}

static bool write_column(Draft *draft, const Grouping *grouping) {
    Column *column = &draft->column;
    uint32_t *ranks = ARENA_NEW(&draft->scratch, uint32_t, grouping->count);
    column->levels = ARENA_NEW(&draft->arena, const char *, grouping->count);
    if (!ranks || !column->levels)
        return false;
    column->level_count = grouping->count;
    for (uint32_t rank = 0; rank < grouping->count; rank++) {
        column->levels[rank] = grouping->levels[rank].text;
        ranks[grouping->levels[rank].number] = rank;
    }
    for (size_t row = 0, word = 0; row < draft->setting->grid->rows; row++) {
        uint32_t level = unbox(column->values[row], &word) ? grouping->level_of_word[word] : NO_LEVEL;
        column->values[row] = level == NO_LEVEL ? (double)NAN : (double)ranks[level];
        column->missing += level == NO_LEVEL;
    }
    return true;
}

/* Numbers that became categories would be a silent misread. */
static void note_mixture(Draft *draft) {
    size_t values = draft->kinds[CELL_NUMBER] + draft->kinds[CELL_DATE] + draft->odd_units;
    CellTally words = draft_tally(draft, CELL_WORD);
    if (!draft_layout(draft)->hint && values >= words.count - draft->odd_units)
        draft_note(draft, "mixed-column", words.count ? words : draft_tally(draft, CELL_DATE),
                   "unlike its other values, so all are read as labels",
                   "; --type COLUMN=number takes such cells as missing");
}

bool draft_make_levels(Draft *draft, fl_error *error) {
    Grouping grouping = {.levels = ARENA_NEW(&draft->scratch, Level, draft->words.count),
                         .level_of_word = ARENA_NEW(&draft->scratch, uint32_t, draft->words.count)};
    if (draft->scratch.failed || !group_words(draft, span_fold, &grouping) ||
        (case_matters(&grouping) && !group_words(draft, span_tidy, &grouping)))
        return fail_memory(error);
    note_mixture(draft);
    note_variants(draft, &grouping);
    return (sort_levels(draft, &grouping) && write_column(draft, &grouping)) || fail_memory(error);
}
