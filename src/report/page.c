#include "report/page.h"

#include <math.h>
#include <string.h>

enum { PAGE_WIDTH = 80, MOST_COLUMNS = 12, NARROWEST_WRAP = 20 };

static size_t text_width(const char *text) {
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar letter = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(letter) ? 0 : g_unichar_iswide(letter) ? 2 : 1;
    }
    return width;
}

static void pad(GString *page, size_t count) {
    g_string_append_printf(page, "%*s", (int)count, "");
}

static void end_line(GString *page) {
    while (page->len > 0 && page->str[page->len - 1] == ' ')
        g_string_truncate(page, page->len - 1);
    g_string_append_c(page, '\n');
}

/* The page's last line is `indent` columns long already. */
static void append_wrapped(GString *page, size_t indent, const char *text) {
    g_auto(GStrv) words = g_strsplit(text, " ", 0);
    size_t column = indent, limit = MAX((size_t)PAGE_WIDTH, indent + NARROWEST_WRAP);
    for (char **word = words; *word; word++) {
        if (column > indent && column + text_width(*word) > limit) {
            end_line(page);
            pad(page, column = indent);
        }
        g_string_append_c(g_string_append(page, *word), ' ');
        column += text_width(*word) + 1;
    }
    end_line(page);
}

G_GNUC_PRINTF(1, 0) static char *printable(const char *format, va_list arguments) {
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return text_printable(text);
}

void page_write(Page *page, const char *label, size_t indent, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = printable(format, arguments);
    va_end(arguments);
    if (page->outline) {
        Json *block = put_object(page->outline, NULL);
        put_string(block, "label", label);
        put_string(block, "text", text);
    }
    indent = MAX(indent, text_width(label));
    pad(g_string_append(page->text, label), indent - text_width(label));
    append_wrapped(page->text, indent, text);
}

void page_gap(Page *page) {
    if (page->text->len > 1 && page->text->str[page->text->len - 2] != '\n')
        g_string_append_c(page->text, '\n');
}

void page_heading(Page *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = printable(format, arguments);
    va_end(arguments);
    page_gap(page);
    if (page->outline)
        put_string(put_object(page->outline, NULL), "heading", text);
    append_wrapped(page->text, 0, text);
}

void page_findings(Page *page, const char *heading, Json *findings) {
    if (get_length(findings, "") == 0)
        return;
    if (page->outline)
        put_json(put_object(page->outline, NULL), "findings", json_object_get(findings));
    Page plain = {page->text};
    page_heading(&plain, "%s", heading);
    EACH_ITEM (finding, findings, "")
        page_write(&plain, "  -", 4, "%s", get_string(finding, "message"));
}

void grid_cell(Grid *grid, const char *format, ...) {
    if (!grid->cells)
        grid->cells = g_ptr_array_new_with_free_func(g_free);
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(grid->cells, printable(format, arguments));
    va_end(arguments);
}

void grid_row(Grid *grid, const char *const *cells) {
    for (size_t column = 0; grid->alignment[column]; column++)
        grid_cell(grid, "%s", cells[column]);
}

/* Where the columns cannot all fit, the widest left-aligned one narrows, and a cell that is too long for it
 * gets a line of its own. */
static void fit_widths(const char *alignment, size_t *widths) {
    size_t columns = strlen(alignment), total = 0, widest = 0;
    for (size_t column = 0; column < columns; column++) {
        bool wraps = column + 1 == columns && alignment[column] == 'l';
        total += 2 + (wraps ? MIN(widths[column], (size_t)NARROWEST_WRAP) : widths[column]);
        if (!wraps && alignment[column] == 'l' && widths[column] > widths[widest])
            widest = column;
    }
    if (total > PAGE_WIDTH)
        widths[widest] -= MIN(total - PAGE_WIDTH, widths[widest]);
}

static void grid_print(const Grid *grid, GString *page) {
    const GPtrArray *cells = grid->cells;
    size_t columns = strlen(grid->alignment), widths[MOST_COLUMNS] = {0}, count = cells->len;
    for (size_t at = 0; at < count; at++)
        widths[at % columns] = MAX(widths[at % columns], text_width(cells->pdata[at]));
    fit_widths(grid->alignment, widths);
    for (size_t at = 0, indent = 0; at < count; at++) {
        size_t column = at % columns, width = text_width(cells->pdata[at]),
               spare = widths[column] - MIN(width, widths[column]);
        bool left = grid->alignment[column] == 'l', last = column + 1 == columns;
        pad(page, 2 + (left ? 0 : spare));
        indent = 2 + (column ? indent + widths[column - 1] : 0);
        if (last && left) {
            append_wrapped(page, indent, cells->pdata[at]);
            continue;
        }
        if (column > 0 && indent + width > PAGE_WIDTH) {
            end_line(page);
            pad(page, 4);
        }
        pad(g_string_append(page, cells->pdata[at]), left ? spare : 0);
        if (last || width > widths[column])
            end_line(page);
        if (!last && width > widths[column])
            pad(page, indent + widths[column]);
    }
}

void grid_finish(Grid *grid, Page *page) {
    if (!grid->cells)
        return;
    grid_print(grid, page->text);
    if (page->outline) {
        Json *block = put_object(page->outline, NULL), *cells = put_array(block, "cells");
        put_string(block, "alignment", grid->alignment);
        put_flag(block, "titled", !grid->untitled);
        for (size_t at = 0; at < grid->cells->len; at++)
            put_string(cells, NULL, grid->cells->pdata[at]);
    }
    g_clear_pointer(&grid->cells, g_ptr_array_unref);
}

NumberText score_text(double score, double typical) {
    if (!isfinite(score))
        return (NumberText){"-"};
    typical = isfinite(typical) && typical != 0 ? fabs(typical) : 1;
    if (typical < 1e-5 || fabs(score) >= MAX(1e4 * typical, 1e5) || typical >= 1e11)
        return rounded_text(score, 3);
    int decimals = typical >= 0.01 && typical < 100 ? 4
                   : typical < 0.01                 ? 2 - (int)floor(log10(typical))
                                                    : 4 - (int)floor(log10(typical));
    return fixed_text(score, MAX(decimals, 0));
}

NumberText brief_text(double value) {
    return isfinite(value) ? rounded_text(value, fabs(value) > 0.99 && fabs(value) < 1 ? 4 : 3)
                           : (NumberText){"-"};
}

const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}
