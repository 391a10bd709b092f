/* Writes a node as JSON text. Numbers never pass through a double: 10.50 and a 30-digit id reach
 * the service as they were written, less what JSON forbids (a plus, leading zeros, a bare dot). */
#include "scenario/node.h"

#include <stdlib.h>
#include <string.h>

static void append_string(GString *json, const char *text)
{
    g_autoptr(json_t) string = json_string(text);
    char *quoted = json_dumps(string, JSON_ENCODE_ANY);
    g_string_append(json, quoted);
    free(quoted);
}

static const char *skip_digits(const char *text)
{
    return text + strspn(text, "0123456789");
}

static void append_decimal(GString *json, const char *text)
{
    if (*text == '-')
        g_string_append_c(json, '-');
    const char *whole = text + strspn(text, "+-0");
    const char *rest = skip_digits(whole);
    if (rest == whole)
        g_string_append_c(json, '0');
    g_string_append_len(json, whole, rest - whole);
    if (rest[0] == '.' && !g_ascii_isdigit(rest[1])) {
        g_string_append(json, ".0");
        rest++;
    }
    g_string_append(json, rest);
}

static bool append_in_base(GString *json, const struct node *node, GError **error)
{
    guint64 number;
    unsigned base = node->text[1] == 'x' ? 16 : 8;
    if (!g_ascii_string_to_unsigned(node->text + 2, base, 0, G_MAXUINT64, &number, NULL))
        return NODE_FAIL(node, error, "%s is past 64 bits; quote it if it is text", node->text);
    g_string_append_printf(json, "%" G_GUINT64_FORMAT, number);
    return true;
}

static bool is_number(const struct node *node, const char *pattern)
{
    return node->plain && strchr("0123456789+-.", *node->text) &&
           g_regex_match_simple(pattern, node->text, 0, 0);
}

static bool append_scalar(GString *json, const struct node *node, GError **error)
{
    if (is_number(node, "^([-+]?\\.(inf|Inf|INF)|\\.(nan|NaN|NAN))$"))
        return NODE_FAIL(node, error, "JSON has no %s; quote it if it is text", node->text);
    if (is_number(node, "^0(o[0-7]+|x[0-9a-fA-F]+)$"))
        return append_in_base(json, node, error);

    bool truth;
    if (node_is_null(node))
        g_string_append(json, "null");
    else if (node_is_boolean(node, &truth))
        g_string_append(json, truth ? "true" : "false");
    else if (is_number(node, "^[-+]?(\\.[0-9]+|[0-9]+(\\.[0-9]*)?)([eE][-+]?[0-9]+)?$"))
        append_decimal(json, node->text);
    else
        append_string(json, node->text);
    return true;
}

static bool append_node(GString *json, const struct node *node, GError **error)
{
    if (node->kind == NODE_SCALAR)
        return append_scalar(json, node, error);
    bool object = node->kind == NODE_MAPPING;
    g_string_append_c(json, object ? '{' : '[');
    EACH (struct node, item, node->items) {
        if (item_index > 0)
            g_string_append_c(json, ',');
        if (object) {
            append_string(json, ((const struct node *)node->keys->pdata[item_index])->text);
            g_string_append_c(json, ':');
        }
        if (!append_node(json, item, error))
            return false;
    }
    g_string_append_c(json, object ? '}' : ']');
    return true;
}

char *node_to_json(const struct node *node, GError **error)
{
    GString *json = g_string_new(NULL);
    bool written = append_node(json, node, error);
    return g_string_free(json, !written);
}
