#include "base/envelope.h"

#include "base/json.h"

char *envelope_pack(const struct message *message)
{
    return json_to_text(json_pack("{s:s, s:s, s:s, s:s}", "id", message->id, "aggregate",
                                  message->aggregate, "sequence", message->sequence, "payload",
                                  message->payload));
}

static char *member_text(const json_t *object, const char *name)
{
    const json_t *member = json_object_get(object, name);
    if (!member || json_is_null(member))
        return NULL;
    return json_is_string(member) ? g_strdup(json_string_value(member))
                                  : json_dumps(member, JSON_COMPACT | JSON_ENCODE_ANY);
}

struct message envelope_open(const char *bytes, size_t size)
{
    if (size == 0)
        return (struct message){0};
    g_autoptr(json_t) object = json_loadb(bytes, size, 0, NULL);
    if (!json_is_object(object))
        return (struct message){.payload = g_utf8_make_valid(bytes, (gssize)size)};
    return (struct message){.id = member_text(object, "id"),
                            .aggregate = member_text(object, "aggregate"),
                            .sequence = member_text(object, "sequence"),
                            .payload = member_text(object, "payload")};
}

void envelope_clear(struct message *message)
{
    g_free((char *)message->id);
    g_free((char *)message->aggregate);
    g_free((char *)message->sequence);
    g_free((char *)message->payload);
    *message = (struct message){0};
}
