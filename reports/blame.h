/* Points at the step that explains a violation, and at what usually lies behind one of its kind.
 * Both are leads for the reader: no verdict rests on them. */
#pragma once

#include "model/result.h"

/* The set of steps that arrived in `history` more often than steps like them did in `other`. */
GHashTable *steps_beyond(const struct history *history, const struct history *other);

/* NULL if no step stands out. `clean` may be NULL. */
const struct history_event *offending_step(const struct violation *violation,
                                           const struct trial_result *clean);

struct usual_cause {
    const char *cause, *remedy;
};
struct usual_cause usual_cause(const struct violation *violation);
