/* The text of a YAML scalar, also where libfyaml 0.7 gets it wrong. */
#pragma once

#include <glib.h>
#include <libfyaml.h>

/* `source` is what the parser reads, with LF for line ends. `token` may be NULL. */
GString *scalar_text(struct fy_token *token, const char *source);
