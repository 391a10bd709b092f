/* Readers of single values. A number or boolean where text is wanted is that text, as written. */
#include "scenario/loader.h"

#include <string.h>

bool has_control_character(const char *text)
{
    for (; *text; text++)
        if (g_ascii_iscntrl(*text))
            return true;
    return false;
}

void pairs_add(struct loader *loader, GPtrArray *pairs, const char *name, const char *value)
{
    struct pair *pair = scenario_append(loader->scenario, pairs, sizeof *pair);
    pair->name = scenario_text(loader->scenario, name);
    pair->value = scenario_text(loader->scenario, value);
}

bool read_nothing(struct loader *, const struct node *, void *)
{
    return true;
}

bool read_string(struct loader *loader, const struct node *node, void *member)
{
    if (node->kind != NODE_SCALAR || node_is_null(node))
        return LOADER_EXPECTED(loader, node, "text");
    *(char **)member = scenario_text(loader->scenario, node->text);
    return true;
}

bool read_text(struct loader *loader, const struct node *node, void *member)
{
    if (!node->text[strspn(node->text, " \t\r\n")])
        return LOADER_EXPECTED(loader, node, "text");
    return read_string(loader, node, member);
}

bool read_line(struct loader *loader, const struct node *node, void *member)
{
    if (has_control_character(node->text))
        return LOADER_EXPECTED(loader, node, "one line without control characters");
    return read_text(loader, node, member);
}

bool read_template(struct loader *loader, const struct node *node, void *member)
{
    note_references(loader, node, node->text);
    return read_text(loader, node, member);
}

bool read_json(struct loader *loader, const struct node *node, void *member)
{
    char *json = node_to_json(node, loader->error);
    *(char **)member = scenario_own(loader->scenario, json, g_free);
    return json != NULL;
}

bool read_file(struct loader *loader, const struct node *node, void *member)
{
    char *written;
    if (!read_line(loader, node, &written))
        return false;
    char *path = g_canonicalize_filename(written, loader->scenario->folder);
    *(char **)member = scenario_own(loader->scenario, path, g_free);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return LOADER_FAIL(loader, node, "%s: \"%s\" does not exist; looked for %s", loader->key,
                           written, path);
    return true;
}

bool read_folder(struct loader *loader, const struct node *node, void *member)
{
    return read_file(loader, node, member) && (g_file_test(*(char **)member, G_FILE_TEST_IS_DIR) ||
                                               LOADER_EXPECTED(loader, node, "a folder"));
}

bool read_boolean(struct loader *loader, const struct node *node, void *member)
{
    return node_is_boolean(node, member) || LOADER_EXPECTED(loader, node, "true or false");
}

bool read_duration(struct loader *loader, const struct node *node, void *member)
{
    if (!*node->text)
        return LOADER_EXPECTED(loader, node, "a duration, such as 30s");
    GError *cause = NULL;
    return duration_parse(node->text, member, &cause) || loader_blame(loader, node, cause);
}

bool read_period(struct loader *loader, const struct node *node, void *member)
{
    return read_duration(loader, node, member) &&
           (*(int64_t *)member > 0 || LOADER_EXPECTED(loader, node, "a duration above zero"));
}

bool read_count(struct loader *loader, const struct node *node, unsigned max, unsigned *count)
{
    guint64 number;
    if (!g_ascii_string_to_unsigned(node->text, 10, 1, max, &number, NULL)) {
        g_autofree char *expected = g_strdup_printf("a whole number from 1 to %u", max);
        return LOADER_EXPECTED(loader, node, expected);
    }
    *count = number;
    return true;
}
