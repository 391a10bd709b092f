/* Go and static programs bypass the preloaded library, so the kernel asks here before each of their
 * connects. One to where a database or broker usually listens is refused and reported. */
#pragma once

#include "lane/clock.h"

#include <event2/event.h>

struct guard *guard_open(struct event_base *events, const struct clock *clock, GError **error);
void guard_close(struct guard *guard);
