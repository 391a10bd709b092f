/* Styles, lines and grids. */
#include "reports/page.h"

#include <string.h>

static const char *const style_codes[STYLE_COUNT] = {
    [STYLE_DIM] = "2",      [STYLE_BOLD] = "1",   [STYLE_GOOD] = "1;32",
    [STYLE_DOUBT] = "1;33", [STYLE_BAD] = "1;31",
};

static const struct {
    const char *word;
    enum style style;
} verdicts[VERDICT_COUNT] = {
    [VERDICT_PASS] = {"PASS", STYLE_GOOD},
    [VERDICT_INCONCLUSIVE] = {"INCONCLUSIVE", STYLE_DOUBT},
    [VERDICT_FAIL] = {"FAIL", STYLE_BAD},
};

struct cell {
    char *text;
    enum style style;
    int width;
};

struct page page_new(bool colour)
{
    return (struct page){g_string_new(NULL), colour};
}

void page_clear(struct page *page)
{
    g_string_free(page->text, true);
}

G_GNUC_PRINTF(1, 0) static char *format_clean(const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return text_excerpt(text, strlen(text), SIZE_MAX);
}

static void put_clean(struct page *page, enum style style, const char *text)
{
    if (page->colour && style != STYLE_PLAIN && *text)
        g_string_append_printf(page->text, "\033[%sm%s\033[0m", style_codes[style], text);
    else
        g_string_append(page->text, text);
}

void page_put(struct page *page, enum style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = format_clean(format, arguments);
    va_end(arguments);
    put_clean(page, style, text);
}

void page_line(struct page *page, enum style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = format_clean(format, arguments);
    va_end(arguments);
    put_clean(page, style, text);
    page_end_line(page);
}

void page_end_line(struct page *page)
{
    GString *text = page->text;
    while (text->len > 0 && text->str[text->len - 1] == ' ')
        g_string_truncate(text, text->len - 1);
    g_string_append_c(text, '\n');
}

void page_verdict(struct page *page, enum verdict verdict)
{
    put_clean(page, verdicts[verdict].style, verdicts[verdict].word);
    put_clean(page, STYLE_PLAIN, "  ");
}

struct grid grid_new(unsigned right_aligned)
{
    return (struct grid){g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                         right_aligned};
}

void grid_clear(struct grid *grid)
{
    g_ptr_array_unref(grid->rows);
}

static void cell_free(void *cell)
{
    g_free(((struct cell *)cell)->text);
    g_free(cell);
}

void grid_row(struct grid *grid)
{
    g_ptr_array_add(grid->rows, g_ptr_array_new_with_free_func(cell_free));
}

static int screen_width(const char *text)
{
    int width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(c) ? 0 : 1 + g_unichar_iswide(c);
    }
    return width;
}

void grid_cell(struct grid *grid, enum style style, const char *format, ...)
{
    GPtrArray *row = grid->rows->pdata[grid->rows->len - 1];
    g_assert(row->len < GRID_COLUMNS_MAX);
    struct cell *cell = g_new0(struct cell, 1);
    va_list arguments;
    va_start(arguments, format);
    cell->text = format_clean(format, arguments);
    va_end(arguments);
    cell->style = style;
    cell->width = screen_width(cell->text);
    g_ptr_array_add(row, cell);
}

static bool is_right_aligned(const struct grid *grid, unsigned column)
{
    return grid->right_aligned & (1U << column);
}

void page_grid(struct page *page, const struct grid *grid, int indent)
{
    /* A row's last cell may run on: it pushes nothing aside, so it widens no column. */
    int widths[GRID_COLUMNS_MAX] = {0};
    EACH (GPtrArray, row, grid->rows)
        EACH (struct cell, cell, row)
            if (cell_index + 1 < row->len || is_right_aligned(grid, cell_index))
                widths[cell_index] = MAX(widths[cell_index], cell->width);

    EACH (GPtrArray, row, grid->rows) {
        int gap = indent;
        EACH (struct cell, cell, row) {
            int padding = widths[cell_index] - cell->width;
            int before = is_right_aligned(grid, cell_index) ? padding : 0;
            g_string_append_printf(page->text, "%*s", gap + before, "");
            put_clean(page, cell->style, cell->text);
            gap = padding - before + 2;
        }
        page_end_line(page);
    }
}
