#include "reports/cases.h"

#include "model/cases.h"

static const struct {
    const char *word;
    enum style style;
} marks[CASE_STATUS_COUNT] = {
    [CASE_NOT_TRIED] = {"not tried", STYLE_DOUBT},
    [CASE_PASS] = {"pass", STYLE_GOOD},
    [CASE_WARN] = {"warn", STYLE_DOUBT},
    [CASE_INCONCLUSIVE] = {"unsure", STYLE_DOUBT},
    [CASE_FAIL] = {"FAIL", STYLE_BAD},
};

static void add_case(struct grid *grid, const struct case_result *row)
{
    g_autofree char *trials = g_strdup_printf(" (%u trial%s with faults)", row->faulted_trials,
                                              plural(row->faulted_trials));
    grid_row(grid);
    grid_cell(grid, marks[row->status].style, "%s", marks[row->status].word);
    grid_cell(grid, STYLE_PLAIN, "%s", row->name);
    grid_cell(grid, STYLE_PLAIN, "%s", row->required);
    grid_cell(grid, STYLE_PLAIN, "%s%s", row->observed,
              row->status == CASE_PASS && row->faulted_trials > 1 ? trials : "");
}

static void put_table(struct page *page, const GPtrArray *cases, const struct case_result *first)
{
    static const char *const titles[] = {"", "case", "required", "observed"};
    g_auto(Grid) grid = grid_new(0);
    grid_row(&grid);
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        grid_cell(&grid, STYLE_DIM, "%s", titles[i]);
    EACH (struct case_result, row, cases)
        if (g_str_equal(row->check, first->check))
            add_case(&grid, row);
    page_line(page, STYLE_DIM, "  %s, by the %s profile", first->check, first->profile);
    page_grid(page, &grid, 4);
}

void page_cases(struct page *page, const GPtrArray *cases)
{
    g_autoptr(GHashTable) drawn = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (struct case_result, row, cases)
        if (g_hash_table_add(drawn, row->check))
            put_table(page, cases, row);
}
