#include "model/leaves.h"

#include <string.h>

struct walk {
    GString *path;
    leaf_visitor *visit;
    void *context;
};

/* Jansson refuses an integer beyond 64 bits, unless all are read as reals. */
static json_t *parse(const char *text)
{
    json_t *json = json_loads(text, JSON_ALLOW_NUL, NULL);
    return json ? json : json_loads(text, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL);
}

/* A column such as `line1` keeps its name. */
static bool is_data(const struct walk *walk, const char *key)
{
    return walk->path->len > 0 && strpbrk(key, G_CSET_DIGITS);
}

static void enter(struct walk *walk, json_t *value)
{
    const char *text = json_string_value(value);
    g_autoptr(json_t) inner = text && (*text == '{' || *text == '[') ? parse(text) : NULL;
    value = inner ? inner : value;
    if (json_object_size(value) == 0 && json_array_size(value) == 0)
        walk->visit(walk->path->str, value, walk->context);
    size_t index, length = walk->path->len;
    json_t *member;
    json_array_foreach (value, index, member)
        enter(walk, member);
    const char *key;
    json_object_foreach (value, key, member) {
        g_autoptr(json_t) data = is_data(walk, key) ? json_string(key) : NULL;
        if (data)
            walk->visit(walk->path->str, data, walk->context);
        g_string_append(walk->path, length ? "." : "");
        g_string_append(walk->path, data ? "*" : key);
        enter(walk, member);
        g_string_truncate(walk->path, length);
    }
}

void leaves_visit(const char *text, leaf_visitor *visit, void *context)
{
    g_autoptr(GString) path = g_string_new("");
    g_autoptr(json_t) whole = json_string(text);
    enter(&(struct walk){path, visit, context}, whole);
}

/* The last digits of a sum of floats depend on the order of its terms. */
char *leaf_text(const json_t *value)
{
    return json_is_string(value) ? g_strdup(json_string_value(value))
                                 : json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
}

const char *leaf_name(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot ? dot + 1 : path;
}
