/* Escapes, cleans and shares values. */
#include "reports/html_json.h"

#include <string.h>

static int append_escaped(const char *bytes, size_t size, void *html)
{
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '<')
            g_string_append(html, "\\u003c");
        else
            g_string_append_c(html, bytes[i]);
    }
    return 0;
}

void append_json(GString *html, json_t *json)
{
    g_assert(json);
    json_dump_callback(json, append_escaped, html, JSON_COMPACT | JSON_ENCODE_ANY);
    json_decref(json);
}

json_t *clean_text(const char *text)
{
    g_autofree char *line = text_excerpt(text, strlen(text), SIZE_MAX);
    return json_string_nocheck(line);
}

json_t *clean_lines(const char *text)
{
    g_autofree char *plain = g_strchomp(text_without_colour(text));
    g_autoptr(GString) lines = g_string_new(NULL);
    for (const char *at = plain; *at;) {
        size_t size = strcspn(at, "\n\t"), breaks = strspn(at + size, "\n\t");
        g_autofree char *piece = text_excerpt(at, size, SIZE_MAX);
        g_string_append_len(g_string_append(lines, piece), at + size, (gssize)breaks);
        at += size + breaks;
    }
    return json_string_nocheck(lines->str);
}

struct shared shared_new(void)
{
    return (struct shared){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                           g_string_new("null")};
}

void shared_clear(struct shared *shared)
{
    g_hash_table_unref(shared->positions);
    g_string_free(shared->text, true);
}

unsigned share(struct shared *shared, json_t *json)
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_json(text, json);
    const unsigned *known = g_hash_table_lookup(shared->positions, text->str);
    if (known)
        return *known;
    unsigned position = g_hash_table_size(shared->positions) + 1;
    g_hash_table_insert(shared->positions, g_strdup(text->str),
                        g_memdup2(&position, sizeof position));
    g_string_append(g_string_append_c(shared->text, ','), text->str);
    return position;
}
