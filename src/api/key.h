/* The Idempotency-Key header: 1 to 255 bytes of printable ASCII, bare or as a quoted string with
 * \" and \\ as its escapes. `abc` and `"abc"` are the same key. */
#pragma once

#include <glib.h>

/* `header` is NULL if the request had none. */
char *key_parse(const char *header, GError **error);
