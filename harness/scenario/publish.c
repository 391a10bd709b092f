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

bool read_fields(struct loader *loader, const struct node *node, void *member)
{
    if (node->keys->len == 0)
        return LOADER_EXPECTED(loader, node, "an object with at least one member");
    json_t *fields = scenario_own(loader->scenario, json_object(), (GDestroyNotify)json_decref);
    *(json_t **)member = fields;
    EACH (struct node, key, node->keys) {
        const struct node *value = node->items->pdata[key_index];
        g_autofree char *text = node_to_json(value, loader->error);
        if (!text)
            return false;
        note_addresses(loader, value, text);
        json_object_set_new(fields, key->text, exact_value(text));
    }
    return true;
}

static const struct key publish_keys[] = {
    {"to", read_broker, AT(publish_spec, to), .required = true},
    {"topic", read_line, AT(publish_spec, topic), .required = true},
    {"json", read_fields, AT(publish_spec, json), .required = true},
    {0},
};

bool read_publish(struct loader *loader, const struct node *node, void *member)
{
    return read_mapping(loader, node, publish_keys, member);
}
