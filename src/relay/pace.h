/* The pace says how long a source may wait for news before it looks again by itself: not at all
 * while messages move, briefly while some back off, and long when it is idle. */
#pragma once

#include "relay/batch.h"

enum { PACE_RETRY_MS = 1000, PACE_IDLE_MS = 15000 };

struct pace {
    int next_wait_ms;
};

#define PACE_IDLE ((struct pace){.next_wait_ms = PACE_IDLE_MS})

static inline int pace_after(struct pace *pace, const struct batch *batch)
{
    bool deferred = batch_count(batch, OUTCOME_DEFERRED) > 0;
    if (deferred)
        pace->next_wait_ms = PACE_RETRY_MS;
    if (batch_count(batch, OUTCOME_CONFIRMED) > 0 ||
        (batch_count(batch, OUTCOME_REFUSED) > 0 && !deferred))
        return 0;
    int wait_ms = pace->next_wait_ms;
    pace->next_wait_ms = MIN(2 * wait_ms, PACE_IDLE_MS);
    return wait_ms;
}
