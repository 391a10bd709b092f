/* The life of a node, and what a plain scalar means. */
#include "scenario/node.h"

#include <string.h>

struct node *node_new(enum node_kind kind, const char *file, int line, const char *text)
{
    struct node *node = g_rc_box_new0(struct node);
    node->kind = kind;
    node->file = file;
    node->line = line;
    node->text = g_strdup(text);
    node->weight = strlen(text) + 4;
    node->keys = g_ptr_array_new_with_free_func((GDestroyNotify)node_unref);
    node->items = g_ptr_array_new_with_free_func((GDestroyNotify)node_unref);
    return node;
}

struct node *node_ref(struct node *node)
{
    return g_rc_box_acquire(node);
}

static void node_clear(void *pointer)
{
    struct node *node = pointer;
    g_free(node->text);
    g_ptr_array_unref(node->keys);
    g_ptr_array_unref(node->items);
}

void node_unref(struct node *node)
{
    g_rc_box_release_full(node, node_clear);
}

const struct node *node_get(const struct node *mapping, const char *key)
{
    EACH (struct node, candidate, mapping->keys)
        if (strcmp(candidate->text, key) == 0)
            return mapping->items->pdata[candidate_index];
    return NULL;
}

static bool is_spelt(const struct node *node, const char *const *spellings)
{
    return node->plain && g_strv_contains(spellings, node->text);
}

bool node_is_null(const struct node *node)
{
    return is_spelt(node, (const char *[]){"", "~", "null", "Null", "NULL", NULL});
}

bool node_is_boolean(const struct node *node, bool *value)
{
    *value = is_spelt(node, (const char *[]){"true", "True", "TRUE", NULL});
    return *value || is_spelt(node, (const char *[]){"false", "False", "FALSE", NULL});
}

void node_set_error(const struct node *node, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *shown = text_excerpt(message, strlen(message), 600);
    (void)FAIL(error, "%s:%d: %s", node->file, node->line, shown);
}
