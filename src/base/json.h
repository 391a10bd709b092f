/* Jansson, with GLib's ways of owning things. */
#pragma once

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Consumes the value. g_free can free the text: both libraries use malloc. */
static inline char *json_to_text(json_t *value)
{
    char *text = json_dumps(value, JSON_COMPACT);
    json_decref(value);
    return text;
}
