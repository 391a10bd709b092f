#include "api/key.h"

#include "base/error.h"

enum { MAX_KEY_BYTES = 255 };

/* NULL unless the closing quote ends the text. */
static char *unquote(const char *quoted)
{
    g_autoptr(GString) key = g_string_new(NULL);
    const char *at = quoted + 1;
    for (; *at && *at != '"'; at++) {
        if (*at == '\\') {
            at++;
            if (*at != '"' && *at != '\\')
                return NULL;
        }
        g_string_append_c(key, *at);
    }
    return g_str_equal(at, "\"") ? g_strdup(key->str) : NULL;
}

static bool is_valid(const char *key)
{
    size_t size = 0;
    while (g_ascii_isprint(key[size]))
        size++;
    return key[size] == '\0' && size >= 1 && size <= MAX_KEY_BYTES;
}

char *key_parse(const char *header, GError **error)
{
    if (!header) {
        g_set_error(error, PRACTICE_ERROR, ERROR_MISSING_KEY,
                    "send an Idempotency-Key header, and the same one with every retry");
        return NULL;
    }
    g_autofree char *trimmed = g_strstrip(g_strdup(header));
    g_autofree char *key = *trimmed == '"' ? unquote(trimmed) : g_strdup(trimmed);
    if (key && is_valid(key))
        return g_steal_pointer(&key);
    g_set_error(error, PRACTICE_ERROR, ERROR_INVALID_KEY,
                "a key is 1 to %d bytes of printable ASCII, bare or in quotes", MAX_KEY_BYTES);
    return NULL;
}
