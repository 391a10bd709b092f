/* A replay is one schedule, run cold and under the careful clock. The solo must be loaded, and is
 * started here. `text` is the schedule as the user writes it. */
#pragma once

#include "cli/solo.h"

struct trial_result *replay_trial(struct solo *solo, const char *text, GError **error);

/* The same, shown in full. */
enum verdict replay_show(struct solo *solo, const char *text, GError **error);
