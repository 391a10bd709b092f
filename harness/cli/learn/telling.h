/* The lessons show less of a trial than `run` and `replay` do. */
#pragma once

#include "reports/page.h"

void tell_trial(struct page *page, const struct trial_result *trial);

/* A mistake in the learner's SQL shows only there. */
void tell_log_end(struct page *page, const struct trial_result *trial, const char *service);
