/* An env file holds `NAME=value` lines, as dotenv libraries read them. Values are literal: nothing
 * in them is expanded or run. */
#pragma once

#include "model/common.h"

/* Names and values in turn, in the order written. Errors start with `path:LINE: `, and never show
 * a value, which may be a secret. */
char **env_file_read(const char *path, GError **error);

/* "postgres" or "redis" if the value is the URL of such a server, else NULL. */
const char *env_value_server(const char *value);
