/* A timeline is events in aligned columns: who, did what, with what. */
#pragma once

#include "reports/page.h"

/* What explains the trial's findings. */
void page_story(struct page *page, const struct trial_result *trial);

/* Every event, with its time. */
void page_timeline(struct page *page, const struct trial_result *trial);
