/* Reads mappings and lists by their tables, and words the mistakes in their shape. */
#include "scenario/loader.h"

#include "model/words.h"

#include <string.h>

static char *describe(const struct node *node)
{
    if (node_is_null(node))
        return g_strdup("no value");
    if (node->kind != NODE_SCALAR)
        return g_strdup_printf("%s %s", node->items->len ? "a" : "an empty",
                               node->kind == NODE_LIST ? "list" : "mapping");
    g_autofree char *text = text_excerpt(node->text, strlen(node->text), 40);
    return g_strdup_printf("%s\"%s\"", node->plain ? "" : "the string ", text);
}

void loader_set_expected(struct loader *loader, const struct node *node, const char *expected)
{
    g_autofree char *found = describe(node);
    node_set_error(node, loader->error, "%s: found %s; expected %s", loader->key, found, expected);
}

bool loader_blame(struct loader *loader, const struct node *node, GError *cause)
{
    node_set_error(node, loader->error, "%s: %s", loader->key, cause->message);
    g_error_free(cause);
    return false;
}

int loader_choose(struct loader *loader, const struct node *node, const char *const *words,
                  size_t count, const char *noun)
{
    if (node->kind != NODE_SCALAR || node_is_null(node)) {
        g_autofree char *list = words_list(words, count);
        loader_set_expected(loader, node, list);
        return -1;
    }
    GError *cause = NULL;
    int index = words_choose(words, count, node->text, noun, &cause);
    if (index < 0)
        loader_blame(loader, node, cause);
    return index;
}

static bool check_keys(struct loader *loader, const struct node *node, const struct key *keys)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const struct key *key = keys; key->name; key++)
        g_ptr_array_add(names, (char *)key->name);
    const char *const *words = (const char *const *)names->pdata;
    if (node->kind != NODE_MAPPING && !node_is_null(node)) {
        g_autofree char *list = words_list(words, names->len);
        g_autofree char *expected = g_strconcat("a mapping with ", list, NULL);
        return LOADER_EXPECTED(loader, node, expected);
    }
    /* As in Compose files, `x-` keys are a place to keep anchors. */
    EACH (struct node, key, node->keys)
        if (!g_str_has_prefix(key->text, "x-") &&
            loader_choose(loader, key, words, names->len, "key") < 0)
            return false;
    return true;
}

bool read_mapping(struct loader *loader, const struct node *node, const struct key *keys,
                  void *owner)
{
    if (!check_keys(loader, node, keys))
        return false;
    const char *outer = loader->key;
    for (const struct key *key = keys; key->name; key++) {
        const struct node *value = node_get(node, key->name);
        if (!value && key->required)
            return LOADER_FAIL(loader, node, "%s: the key \"%s\" is missing", outer, key->name);
        loader->key = key->name;
        if (value && !key->read(loader, value, (char *)owner + key->offset))
            return false;
    }
    loader->key = outer;
    return true;
}

bool check_one_of(struct loader *loader, const struct node *node, const char *const *keys,
                  bool needed)
{
    const struct node *first = NULL;
    EACH (struct node, key, node->keys) {
        if (!g_strv_contains(keys, key->text))
            continue;
        if (first)
            return LOADER_FAIL(loader, key, "%s: found both \"%s\" and \"%s\"; expected only one",
                               loader->key, first->text, key->text);
        first = key;
    }
    if (first || !needed)
        return true;
    g_autofree char *list = words_list(keys, g_strv_length((char **)keys));
    return LOADER_FAIL(loader, node, "%s: a key is missing; expected %s", loader->key, list);
}

bool read_each(struct loader *loader, const struct node *node, reader *read, void *member)
{
    if (node->kind != NODE_LIST)
        return node_is_null(node) || read(loader, node, member);
    EACH (struct node, item, node->items)
        if (!read(loader, item, member))
            return false;
    return true;
}

bool read_named(struct loader *loader, const struct node *node, named_reader *read, void *member)
{
    if (node->kind != NODE_MAPPING && !node_is_null(node))
        return LOADER_EXPECTED(loader, node, "a mapping, with a name for each member");
    const char *outer = loader->key;
    EACH (struct node, name, node->keys) {
        if (!*name->text || has_control_character(name->text))
            return LOADER_FAIL(loader, name, "%s: a name is empty or has a control character",
                               outer);
        loader->key = name->text;
        if (!read(loader, name, node->items->pdata[name_index], member))
            return false;
    }
    loader->key = outer;
    return true;
}
