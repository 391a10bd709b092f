/* A `messages` entry becomes one request or publish for each line of a JSON Lines file. */
#include "scenario/loader.h"

#include "scenario/text_file.h"

#include <string.h>

enum { MESSAGES_MAX_MIB = 16 };

/* What the lines of one file have in common. */
struct batch {
    const struct node *node;
    GPtrArray *entries;
    enum entry_kind kind;
    struct request_spec request;
    struct publish_spec publish;
};

static const struct key stream_keys[] = {
    {"file", read_nothing, WHOLE, .required = true},
    {"to", read_broker, AT(publish_spec, to), .required = true},
    {"topic", read_topic, WHOLE, .required = true},
    {"exchange", read_exchange, WHOLE},
    {"headers", read_message_headers, WHOLE},
    {0},
};

static bool add_message(struct loader *loader, const struct batch *batch, const struct node *line)
{
    json_error_t cause;
    g_autoptr(json_t) valid =
        json_loads(line->text, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &cause);
    if (!valid)
        return LOADER_FAIL(loader, line, "not valid JSON: %s; expected one value on each line",
                           cause.text);
    struct entry *entry = entry_add(loader, batch->node, batch->entries, batch->kind);
    if (!entry)
        return false;
    if (batch->kind == ENTRY_REQUEST) {
        entry->request = batch->request;
        return read_template(loader, line, &entry->request.body);
    }
    entry->publish = batch->publish;
    g_autoptr(Node) message =
        node_parse(line->text, SYNTAX_JSON, line->file, line->line, loader->error);
    return message && read_fields(loader, message, &entry->publish);
}

static bool add_messages(struct loader *loader, const struct batch *batch, const char *path)
{
    g_autofree char *text = text_file_read(path, MESSAGES_MAX_MIB, loader->error);
    if (!text)
        return false;
    guint before = batch->entries->len;
    char *rest = text;
    for (int number = 1; rest; number++) {
        char *start = strsep(&rest, "\n");
        struct node line = {.file = path, .line = number, .text = g_strstrip(start)};
        if (*line.text && !add_message(loader, batch, &line))
            return false;
    }
    if (batch->entries->len == before)
        return LOADER_FAIL(loader, batch->node, "messages: %s has no message", path);
    return true;
}

bool read_messages(struct loader *loader, const struct node *node, GPtrArray *entries)
{
    bool webhook = node_get(node, "path");
    struct batch batch = {node, entries, .kind = webhook ? ENTRY_REQUEST : ENTRY_PUBLISH};
    if (!check_one_of(loader, node, (const char *[]){"topic", "path", NULL}, node->keys->len > 0))
        return false;
    if (webhook ? !read_webhook(loader, node, &batch.request)
                : !read_mapping(loader, node, stream_keys, &batch.publish))
        return false;
    char *path;
    loader->scope = SCOPE_DATA;
    return read_file(loader, node_get(node, "file"), &path) && add_messages(loader, &batch, path);
}
