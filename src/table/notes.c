#include "table/notes.h"

#include "base/text.h"

enum { SHOWN_OF_A_CODE = 10 };

Counted counted(size_t count, const char *noun) {
    Counted phrase;
    g_snprintf(phrase.text, sizeof phrase.text, "%s %s%s", count_text(count).text, noun,
               count == 1 ? "" : "s");
    return phrase;
}

static void append(Notes *notes, Note *first, Note *last) {
    *(notes->last ? &notes->last->next : &notes->first) = first;
    notes->last = last;
}

void notes_add(Notes *notes, const char *code, size_t count, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = text_printable(message);
    Note *note = ARENA_NEW(&notes->arena, Note, 1);
    if (!note)
        return;
    *note = (Note){.note = {code, arena_printf(&notes->arena, "%s", printable)}, .count = count};
    append(notes, note, note);
}

void notes_adopt(Notes *notes, Notes *from) {
    if (from->first)
        append(notes, from->first, from->last);
    arena_adopt(&notes->arena, &from->arena);
    *from = (Notes){0};
}

/* Only notes about columns come in such numbers. */
static const char *summary_from(const Note *first, Arena *arena) {
    size_t columns = 0, cells = 0;
    for (const Note *note = first; note; note = note->next)
        if (strcmp(note->note.code, first->note.code) == 0) {
            columns++;
            cells += note->count;
        }
    return arena_printf(arena, "likewise %s in %s", counted(cells, "cell").text,
                        counted(columns, "more column").text);
}

bool notes_publish(const Notes *notes, Table *table, fl_error *error) {
    size_t count = 0;
    for (const Note *note = notes->first; note; note = note->next)
        count++;
    table->notes = ARENA_NEW(&table->arena, TableNote, count);
    if (!table->notes || notes->arena.failed)
        return fail_memory(error);
    for (const Note *note = notes->first; note; note = note->next) {
        size_t alike = 0;
        for (size_t i = 0; i < table->note_count; i++)
            alike += strcmp(table->notes[i].code, note->note.code) == 0;
        if (alike <= SHOWN_OF_A_CODE)
            table->notes[table->note_count++] =
                (TableNote){note->note.code, alike < SHOWN_OF_A_CODE
                                                 ? arena_printf(&table->arena, "%s", note->note.message)
                                                 : summary_from(note, &table->arena)};
    }
    return !table->arena.failed || fail_memory(error);
}
