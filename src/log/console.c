/* A number takes its name from the words just before it, and its role from the last one on the line. */
#include "log/readers.h"

enum { MOST_WORDS = 4, MOST_LINE_FIELDS = 100, MOST_LINE_BYTES = 1 << 16, MOST_KNOWN_WORDS = 10000 };

/* Flags. Looking a word up in the vocabulary is slow, and a log repeats the same few. */
enum {
    WORD_SEEN = 1,
    WORD_ROLE = 2,
    WORD_HAS_ROLE = 4,
    WORD_COUNTER = 8,
    WORD_KNOWN = 16,
    WORD_QUALIFIES = 32
};

typedef struct {
    Span span;
    unsigned flags;
} Word;

struct ConsoleReader {
    GHashTable *known_words;
    char line[MOST_LINE_BYTES];
    Word words[MOST_WORDS]; /* of the phrase being read, the newest first */
    size_t word_count;
    bool assigned; /* a colon or an equals sign follows the phrase */
    Span role;
    Field fields[MOST_LINE_FIELDS];
    char keys[MOST_LINE_FIELDS][MOST_NAME_BYTES];
    size_t field_count;
};

ConsoleReader *console_reader_new(void) {
    ConsoleReader *reader = g_new0(ConsoleReader, 1);
    reader->known_words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return reader;
}

void console_reader_free(ConsoleReader *reader) {
    g_hash_table_unref(reader->known_words);
    g_free(reader);
}

static unsigned flags_of(ConsoleReader *reader, Span word) {
    char text[MOST_NAME_BYTES] = {0};
    memcpy(text, word.text, MIN(word.length, sizeof text - 1));
    unsigned flags = GPOINTER_TO_UINT(g_hash_table_lookup(reader->known_words, text));
    if (flags)
        return flags;
    Meaning meaning = name_meaning(span_of(text));
    /* "epochs: 100" is a setting. */
    bool counter = counter_rank(word) > 1 && !span_listed_caseless(word, "epochs|iterations");
    flags = WORD_SEEN | (word_role(word) ? WORD_ROLE : 0U) | (meaning.role ? WORD_HAS_ROLE : 0U) |
            (counter ? WORD_COUNTER : 0U) | (meaning.kind != KIND_UNKNOWN ? WORD_KNOWN : 0U) |
            (word_qualifies(word) ? WORD_QUALIFIES : 0U);
    if (g_hash_table_size(reader->known_words) < MOST_KNOWN_WORDS)
        g_hash_table_insert(reader->known_words, g_strdup(text), GUINT_TO_POINTER(flags));
    return flags;
}

/* Copies the line without colours and backspaces, and gives its end. */
static const char *clean_line(ConsoleReader *reader, Span line) {
    size_t length = 0;
    for (size_t i = 0; i < line.length && length + 1 < MOST_LINE_BYTES; i++) {
        if (line.text[i] == '\033')
            while (i < line.length && !g_ascii_isalpha(line.text[i]))
                i++;
        else if (line.text[i] != '\b' && line.text[i] != '\0')
            reader->line[length++] = line.text[i];
    }
    reader->line[length] = '\0';
    return reader->line + length;
}

/* A progress bar that is still filling shows running values, not the epoch's. */
static bool is_unfinished_bar(const char *line) {
    if (strstr(line, "- ETA:"))
        return true;
    const char *percent = strstr(line, "%|");
    if (percent)
        return percent - line < 3 || strncmp(percent - 3, "100", 3) != 0;
    char *rest = NULL;
    guint64 done = g_ascii_strtoull(line, &rest, 10);
    if (rest == line || *rest != '/')
        return false;
    guint64 all = g_ascii_strtoull(rest + 1, &rest, 10);
    return done != all && (g_str_has_prefix(rest, " [") || g_str_has_prefix(rest, " \u2501"));
}

static void append_word(char *key, Span word) {
    size_t used = strlen(key), gap = used > 0;
    if (used + gap + word.length >= MOST_NAME_BYTES)
        return;
    key[used] = ' ';
    memcpy(key + used + gap, word.text, word.length);
    key[used + gap + word.length] = '\0';
}

static void add_field(ConsoleReader *reader, const Word *words, size_t count, Span role, double value) {
    if (reader->field_count == MOST_LINE_FIELDS)
        return;
    char *key = reader->keys[reader->field_count];
    *key = '\0';
    if (role.length)
        append_word(key, role);
    while (count > 0)
        append_word(key, words[--count].span);
    reader->fields[reader->field_count++] = (Field){span_of(key), value};
}

static void name_number(ConsoleReader *reader, double value) {
    const Word *words = reader->words;
    size_t available = reader->word_count, count = 1;
    /* "Epoch(val) [3]" */
    size_t counter = available > 1 && words[0].flags & WORD_ROLE && !reader->assigned;
    if (words[counter].flags & WORD_COUNTER) {
        if (available == counter + 1 || !span_listed_caseless(words[counter + 1].span, "best|max|total|per"))
            add_field(reader, words + counter, 1, (Span){0}, value);
        return;
    }
    if (!reader->assigned && !(words[0].flags & WORD_KNOWN))
        return;
    unsigned flags = words[0].flags;
    /* What stands between a role and a measure is part of the name: "val box loss". */
    for (size_t i = 1; i < available; i++)
        if (words[i].flags & WORD_QUALIFIES && (i == count || words[i].flags & WORD_HAS_ROLE))
            for (; count <= i; count++)
                flags |= words[count].flags;
    add_field(reader, words, count, flags & WORD_HAS_ROLE ? (Span){0} : reader->role, value);
}

/* Boosters give the round no name: "[12]", "[12/50]", "[12, 2000]", or "12:" at the start of the line. */
static bool is_bare_round(const ConsoleReader *reader, const char *start, const char *stop) {
    if (reader->field_count || start + strspn(start, "0123456789") != stop)
        return false;
    while (start > reader->line && start[-1] == ' ')
        start--;
    if (start == reader->line)
        return stop[0] == ':' && g_ascii_isspace(stop[1]);
    const char *after = *stop == '/' || *stop == ',' ? stop + 1 + strspn(stop + 1, " 0123456789") : stop;
    return start[-1] == '[' && *after == ']';
}

static bool is_word_letter(char letter) {
    return g_ascii_isalnum(letter) || (letter && strchr("_/-.@'", letter));
}

static void end_phrase(ConsoleReader *reader) {
    reader->word_count = 0;
    reader->assigned = false;
}

static const char *take_number(ConsoleReader *reader, const char *start, const char *stop, double value) {
    bool is_time = *stop == ':' && g_ascii_isdigit(stop[1]);
    if (reader->word_count && !is_time)
        name_number(reader, value);
    else if (is_bare_round(reader, start, stop))
        add_field(reader, &(Word){span_of("round")}, 1, (Span){0}, value);
    end_phrase(reader);
    /* Its unit, or the rest of a fraction or a date. */
    while (*stop != '-' && is_word_letter(*stop))
        stop++;
    return stop;
}

static const char *take_word(ConsoleReader *reader, const char *start) {
    const char *stop = start;
    while (is_word_letter(*stop))
        stop++;
    Span span = {start, (size_t)(stop - start)};
    while (!g_ascii_isalnum(span.text[span.length - 1]))
        span.length--;
    if (reader->assigned)
        end_phrase(reader);
    memmove(reader->words + 1, reader->words, (MOST_WORDS - 1) * sizeof(Word));
    reader->words[0] = (Word){span, flags_of(reader, span)};
    reader->word_count = MIN(reader->word_count + 1, MOST_WORDS);
    if (reader->words[0].flags & WORD_ROLE)
        reader->role = span;
    return stop;
}

static const char *take_token(ConsoleReader *reader, const char *at, const char *end) {
    double value = 0;
    const char *stop = *at == ' ' ? NULL : scan_number(at, end, '.', &value);
    if (stop)
        return take_number(reader, at, stop, value);
    if (g_ascii_isalpha(*at))
        return take_word(reader, at);
    if (*at == ':' || *at == '=')
        reader->assigned = true;
    else if (!strchr(" \t\"'[()#>", *at))
        end_phrase(reader);
    return at + 1;
}

void read_console_line(ConsoleReader *reader, Logbook *book, Span line) {
    const char *end = clean_line(reader, line);
    if (is_unfinished_bar(reader->line))
        return;
    end_phrase(reader);
    reader->role = (Span){0};
    reader->field_count = 0;
    for (const char *at = reader->line; at < end;)
        at = take_token(reader, at, end);
    if (reader->field_count)
        logbook_add(book, reader->fields, reader->field_count);
}
