/* What a lane's processes may use up. Past these bounds a run could only hang, exhaust the machine,
 * or blame a service for a full disk. docs/limits.md states them. */
#pragma once

#include "lane/tree.h"

enum { BOUNDS_INTERVAL_MS = 100 };

bool bounds_hold_for(const struct party *party, GError **error);

/* For all parties, the disk that holds `folder`, and this process. */
bool bounds_hold(const struct tree *tree, const char *folder, GError **error);

/* Of the bytes that a trial has recorded. */
bool bounds_hold_record(uint64_t bytes, GError **error);
