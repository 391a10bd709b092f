/* Times differ from run to run, but not by days. So a subscription that is extended twice shows,
 * though its end is never the same in two runs. */
#pragma once

#include "check/outcome/fields.h"

/* Whether a field's values are times, and each is within a few days of its like in `others`. */
bool times_are_near(const json_t *values, const json_t *others);

/* Adds the first field with MASK_TIME that is further from the clean run's than a trial of
 * `span_us` explains. */
void times_add_drift(struct difference *difference, const json_t *rows, const json_t *clean,
                     const json_t *masks, int64_t span_us);
