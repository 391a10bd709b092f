/* Evidence is what stands under a verdict. Each part is left out when it has nothing to show. */
#pragma once

#include "reports/page.h"

/* `windows` holds their names. They are grouped by service, and repeats are counted. */
void page_windows_tried(struct page *page, const GPtrArray *windows);

void page_readings(struct page *page, const char *title, const GPtrArray *readings);
void page_counts(struct page *page, const char *title, const GPtrArray *counts);
void page_pending_age(struct page *page, int64_t oldest_pending_us);

/* `label: line` for the first few lines. */
void page_remarks(struct page *page, enum style style, const char *label, const GPtrArray *lines);
