/* A digest is a short history as one string of about a kilobyte, which can be kept of every trial
 * on the map. It leaves out start-up, times, and the reads and points that no fault struck. */
#pragma once

#include "model/history.h"

/* NULL if the history is long, or the schedule has several faults. */
char *digest_of(const struct history *history, const struct schedule *schedule);

/* NULL if `digest` is not one. */
struct history *digest_history(const char *digest);
