/* Confirmation replays failures before they are reported. The search's clock takes long strides,
 * which can break a correct program; a replay is cold, and moves the clock timer by timer. */
#pragma once

#include "explore/cause.h"
#include "runner/pool.h"

struct confirmation {
    struct pool *pool; /* Idle. */
    int64_t
        deadline_us;    /* Past it, each cause still gets a few replays, but not all it may need. */
    bool seen_careful;  /* The search used the careful clock too, so the clock excuses nothing. */
    GPtrArray *dropped; /* Gets each sighting that only the coarse clock made fail. */
};

/* Replays sightings, and shrinks those that recur, until every cause is settled or gone. */
bool confirm_causes(const struct confirmation *confirmation, const GPtrArray *sightings,
                    GError **error);
