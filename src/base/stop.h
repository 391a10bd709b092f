/* SIGTERM and SIGINT ask for a stop: work in hand is finished, and idle waits end at once. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { NO_SOCKET = -1, FOR_EVER = -1 };

bool stop_on_signals(GError **error);
bool stop_requested(void);

/* Waits for input on the socket, the time-out or a stop. True if there is input. */
bool stop_or_input(int socket, int timeout_ms);
