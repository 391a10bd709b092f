/* The other end of the webhook: an HTTP server that remembers the calls that it accepted. */
#pragma once

/* Also points the relay's settings at it. */
void receiver_start(void);

/* From now on, calls for this aggregate (as its header spells it) get this status. */
void receiver_answer(const char *aggregate, unsigned status);

/* The aggregate's accepted sequence numbers, in order of arrival: "1 2 3 ". */
const char *receiver_accepted(const char *aggregate);
/* How many different Idempotency-Keys came, accepted or not. */
unsigned receiver_keys(void);
