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
    publish->json = scenario_text(loader->scenario, text);
    return true;
}

/* AMQP's names have one byte for their length. */
static bool read_name(struct loader *loader, const struct node *node, const char *broker,
                      char **name)
{
    if (g_str_equal(broker, "rabbitmq") && strlen(node->text) > UINT8_MAX)
        return LOADER_EXPECTED(loader, node, "at most 255 bytes");
    return read_line(loader, node, name);
}

bool read_topic(struct loader *loader, const struct node *node, void *member)
{
    struct publish_spec *publish = member;
    return read_name(loader, node, publish->to, &publish->topic) &&
           note_topic(loader, node, publish->to);
}

static bool check_broker(struct loader *loader, const struct node *node,
                         const struct publish_spec *publish, bool has_it)
{
    return has_it ||
           LOADER_FAIL(loader, node, "%s: a message to %s has none", loader->key, publish->to);
}

static bool read_amqp_name(struct loader *loader, const struct node *node,
                           const struct publish_spec *publish, char **name)
{
    return check_broker(loader, node, publish, g_str_equal(publish->to, "rabbitmq")) &&
           read_name(loader, node, publish->to, name);
}

bool read_exchange(struct loader *loader, const struct node *node, void *member)
{
    return read_amqp_name(loader, node, member, &((struct publish_spec *)member)->exchange);
}

static bool read_id(struct loader *loader, const struct node *node, void *member)
{
    return read_amqp_name(loader, node, member, &((struct publish_spec *)member)->id);
}

bool read_message_key(struct loader *loader, const struct node *node, void *member)
{
    struct publish_spec *publish = member;
    return check_broker(loader, node, publish, g_str_equal(publish->to, "kafka")) &&
           read_string(loader, node, &publish->key);
}

static bool read_message_header(struct loader *loader, const struct node *key,
                                const struct node *node, void *member)
{
    struct publish_spec *publish = member;
    char *name, *value;
    if (!read_name(loader, key, publish->to, &name) || !read_string(loader, node, &value))
        return false;
    pairs_add(loader, publish->headers, name, value);
    return true;
}

bool read_message_headers(struct loader *loader, const struct node *node, void *member)
{
    struct publish_spec *publish = member;
    publish->headers = scenario_array(loader->scenario);
    return check_broker(loader, node, publish, !g_str_equal(publish->to, "redis")) &&
           read_named(loader, node, read_message_header, publish);
}

static const struct key publish_keys[] = {
    {"to", read_broker, AT(publish_spec, to), .required = true},
    {"topic", read_topic, WHOLE, .required = true},
    {"exchange", read_exchange, WHOLE},
    {"key", read_message_key, WHOLE},
    {"headers", read_message_headers, WHOLE},
    {"id", read_id, WHOLE},
    {"json", read_fields, WHOLE, .required = true},
    {0},
};

bool read_publish(struct loader *loader, const struct node *node, void *member)
{
    return read_mapping(loader, node, publish_keys, member);
}
