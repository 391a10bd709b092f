/* The supervisor is the workers' only error handling. A worker connects and works until something
 * fails, then drops its connections and returns. Recovery is thus the same code as start-up. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Runs `work` again and again, with back-off, until a stop. Fails only on a wrong setting. */
bool supervise(bool (*work)(GError **error), GError **error);
