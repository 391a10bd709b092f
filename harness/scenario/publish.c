/* A `publish` of the workload: one message for a broker. */
#include "scenario/loader.h"

#include <stdlib.h>
#include <string.h>

bool read_broker(struct loader *loader, const struct node *node, void *member)
{
    return read_text(loader, node, member) &&
           check_name(loader, node, node->text, ROLE_BROKER, "broker");
}

/* The value, or its text if Jansson would print the value differently. */
static json_t *exact_value(const char *text)
{
    g_autoptr(json_t) value = json_loads(text, JSON_DECODE_ANY, NULL);
    char *printed = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    bool exact = g_strcmp0(printed, text) == 0;
    free(printed);
    return exact ? json_incref(value) : json_string(text);
}

static json_t *fields_of(const struct node *node, GError **error)
{
    g_autoptr(json_t) fields = json_object();
    EACH (struct node, key, node->keys) {
        g_autofree char *text = node_to_json(node->items->pdata[key_index], error);
        if (!text)
            return NULL;
        json_object_set_new(fields, key->text, exact_value(text));
    }
    return g_steal_pointer(&fields);
}

json_t *publish_fields(const char *text, GError **error)
{
    g_autoptr(Node) node = node_parse(text, SYNTAX_JSON, "json", 1, error);
    return node ? fields_of(node, error) : NULL;
}

bool read_fields(struct loader *loader, const struct node *node, void *member)
{
    struct publish_spec *publish = member;
    if (node->keys->len == 0)
        return LOADER_EXPECTED(loader, node, "an object with at least one member");
    g_autofree char *text = node_to_json(node, loader->error);
    if (!text)
        return false;
    note_references(loader, node, text);
    publish->written = scenario_text(loader->scenario, text);
    publish->json =
        scenario_own(loader->scenario, fields_of(node, NULL), (GDestroyNotify)json_decref);
    return true;
}

static const struct key publish_keys[] = {
    {"to", read_broker, AT(publish_spec, to), .required = true},
    {"topic", read_line, AT(publish_spec, topic), .required = true},
    {"json", read_fields, WHOLE, .required = true},
    {0},
};

bool read_publish(struct loader *loader, const struct node *node, void *member)
{
    return read_mapping(loader, node, publish_keys, member);
}
