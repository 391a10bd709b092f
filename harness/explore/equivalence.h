/* Two faults are equivalent when they leave the servers, the sinks and the surviving processes in
 * the same state. docs/exploration.md has the argument for each rule, and what it assumes. */
#pragma once

#include "model/history.h"

/* The faults on this side of `step` that are equivalent to one at the window just before.
 * `previous` is the event directly before, if that is a step whose windows are tried; else NULL. */
fault_set equivalent_faults(const struct history_event *previous, const struct history_event *step,
                            enum side side);
