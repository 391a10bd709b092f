/* The consumer gives each message of the stream to one handler, to take effect once and in order.
 * Any number can run for a handler. */
#pragma once

#include <glib.h>
#include <stdbool.h>

bool consumer_run(GError **error);
