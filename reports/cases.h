#pragma once

#include "reports/page.h"

/* The table of each `idempotent` check: case, required, observed. */
void page_cases(struct page *page, const GPtrArray *cases);
