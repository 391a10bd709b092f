/* The relay moves messages from the outbox to a transport, at least once each and in order within
 * an aggregate. A source finds them (polling.c or capture.c); dispatch.c publishes and marks. */
#pragma once

#include <glib.h>
#include <stdbool.h>

bool relay_run(GError **error);
