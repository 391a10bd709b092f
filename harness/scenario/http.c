/* Readers of the parts of an HTTP message. What they accept can go on the wire as it is. */
#include "scenario/loader.h"

#include <string.h>

static const char *const methods[] = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"};

bool read_http_path(struct loader *loader, const struct node *node, void *member)
{
    if (node->text[0] != '/' || has_control_character(node->text))
        return LOADER_EXPECTED(loader, node, "a path on one line that starts with /");
    note_references(loader, node, node->text);
    /* Escapes that are already there stay, and so do the braces of an address. */
    char *path = g_uri_escape_string(node->text, "!$&'()*+,;=:/?@[]%{}", false);
    *(char **)member = scenario_own(loader->scenario, path, g_free);
    return true;
}

bool read_method(struct loader *loader, const struct node *node, void *member)
{
    g_autofree char *upper = g_ascii_strup(node->text, -1);
    struct node shouted = *node;
    shouted.text = upper;
    return loader_choose(loader, &shouted, methods, G_N_ELEMENTS(methods), "method") >= 0 &&
           read_text(loader, &shouted, member);
}

bool read_header_name(struct loader *loader, const struct node *node, void *member)
{
    if (node->text[strspn(node->text, NAME_CHARACTERS "!#$%&'*+.^`|~")])
        return LOADER_EXPECTED(loader, node, "a header's name, without spaces or colons");
    return read_text(loader, node, member);
}

static bool read_header(struct loader *loader, const struct node *key, const struct node *node,
                        void *headers)
{
    char *name, *value;
    if (!read_header_name(loader, key, &name) || !read_string(loader, node, &value))
        return false;
    if (has_control_character(value))
        return LOADER_EXPECTED(loader, node, "a header's value, without control characters");
    note_references(loader, node, value);
    pairs_add(loader, headers, name, value);
    return true;
}

bool read_headers(struct loader *loader, const struct node *node, void *member)
{
    return read_named(loader, node, read_header, *(GPtrArray **)member);
}

/* An interim 1xx is never the answer to a request. */
static bool parse_status(const char *text, int *status)
{
    gint64 number;
    if (!g_ascii_string_to_signed(text, 10, 200, 599, &number, NULL))
        return false;
    *status = (int)number;
    return true;
}

bool read_status(struct loader *loader, const struct node *node, void *member)
{
    return parse_status(node->text, member) ||
           LOADER_EXPECTED(loader, node, "a status from 200 to 599");
}

void statuses_add_class(GArray *statuses, int hundreds)
{
    for (int status = hundreds * 100; status < (hundreds + 1) * 100; status++)
        g_array_append_val(statuses, status);
}

static bool read_status_or_class(struct loader *loader, const struct node *node, void *statuses)
{
    const char *text = node->text;
    int status;
    if (text[0] >= '2' && text[0] <= '5' && g_ascii_strcasecmp(text + 1, "xx") == 0)
        statuses_add_class(statuses, text[0] - '0');
    else if (parse_status(text, &status))
        g_array_append_val(statuses, status);
    else
        return LOADER_EXPECTED(loader, node,
                               "a status from 200 to 599, a class such as 5xx, or a list of them");
    return true;
}

bool read_statuses(struct loader *loader, const struct node *node, void *member)
{
    return read_each(loader, node, read_status_or_class, *(GArray **)member);
}
