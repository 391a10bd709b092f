/* The API serves POST /plans and GET /metrics until a stop. It talks only to PostgreSQL, so a
 * broker's trouble never reaches a receipt. */
#pragma once

#include <glib.h>
#include <stdbool.h>

bool api_run(GError **error);
