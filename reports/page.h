/* A page is plain text for people, with or without colour. All that goes onto it is cleaned of
 * control characters and invalid UTF-8 here, so no caller has to. */
#pragma once

#include "model/result.h"
#include "model/words.h"

enum style { STYLE_PLAIN, STYLE_DIM, STYLE_BOLD, STYLE_GOOD, STYLE_DOUBT, STYLE_BAD, STYLE_COUNT };

typedef struct page {
    GString *text;
    bool colour;
} Page;

struct page page_new(bool colour);
void page_clear(struct page *page);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Page, page_clear)

/* page_put continues the current line; page_line also ends it. */
void page_put(struct page *page, enum style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
void page_line(struct page *page, enum style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
void page_end_line(struct page *page);

/* Starts a line with PASS, FAIL or INCONCLUSIVE. */
void page_verdict(struct page *page, enum verdict verdict);

/* A grid is rows of cells that are drawn in aligned columns. */
enum { GRID_COLUMNS_MAX = 8 };

typedef struct grid {
    GPtrArray *rows;
    unsigned right_aligned; /* A bit for each column. */
} Grid;

struct grid grid_new(unsigned right_aligned);
void grid_clear(struct grid *grid);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Grid, grid_clear)

void grid_row(struct grid *grid);
void grid_cell(struct grid *grid, enum style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
void page_grid(struct page *page, const struct grid *grid, int indent);
