/* The timed waits of Go's runtime, which bypass the preloaded library. preload/go.c gives it the
 * moved clock. It waits only with relative time-outs, and after any signal works them out anew. So
 * the kernel can tell us its next timer, and a signal after each jump keeps it on time. */
#pragma once

#include "lane/tree.h"

/* Whether the process can be woken, and its waits can be seen. */
bool go_is_wakeable(pid_t pid);

/* How long the thread asked to sleep, or INT64_MAX. False if that is a timed wait of the program's
 * own, and not the runtime's: a signal would not bring that to its end. Also if it cannot be seen.
 */
bool go_timeout_us(pid_t tid, int64_t *timeout_us);

/* Wakes it if it has a time-out. False if it is running, and may be about to use an old one. */
bool go_ring(pid_t tid, bool *rang);
