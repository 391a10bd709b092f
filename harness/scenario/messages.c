/* A `messages` entry becomes one request or publish for each line of a JSON Lines file. */
#include "scenario/loader.h"

#include "scenario/reference.h"
#include "scenario/text_file.h"

#include <string.h>

enum { MESSAGES_MAX_MIB = 128, SAMPLE_DEFAULT = 2 };

/* What the lines of one file have in common. */
struct batch {
    const struct node *node;
    GPtrArray *entries;
    GPtrArray *messages; /* struct message_spec */
    char *file;
    enum entry_kind kind;
    struct request_spec request;
    struct publish_spec publish;
};

static const struct key stream_keys[] = {
    {"file", read_nothing, WHOLE, .required = true},
    {"to", read_broker, AT(publish_spec, to), .required = true},
    {"topic", read_topic, WHOLE, .required = true},
    {"exchange", read_exchange, WHOLE},
    {"key", read_message_key, WHOLE},
    {"headers", read_message_headers, WHOLE},
    {"sample", read_nothing, WHOLE},
    {0},
};

static bool fill_text(struct loader *loader, const struct node *line, enum landing landing,
                      char **text)
{
    if (!strstr(*text, "${message."))
        return true;
    GError *cause = NULL;
    char *filled = fill_from_message(*text, line->text, landing, &cause);
    *text = scenario_own(loader->scenario, filled, g_free);
    return filled || loader_blame(loader, line, cause);
}

static bool fill_headers(struct loader *loader, const struct node *line, GPtrArray **headers)
{
    const GPtrArray *shared = *headers;
    if (!shared)
        return true;
    *headers = scenario_array(loader->scenario);
    EACH (struct pair, header, shared) {
        char *value = header->value;
        if (!fill_text(loader, line, LANDING_HEADER, &value))
            return false;
        if (value == header->value)
            g_ptr_array_add(*headers, header);
        else
            pairs_add(loader, *headers, header->name, value);
    }
    return true;
}

/* Real messages quote code and templates, and `${config.url}` there is nobody's address. */
static char *with_data_escaped(const struct loader *loader, const char *text)
{
    GString *escaped = g_string_new("");
    const char *rest = text;
    for (struct reference reference = {0}; reference_next(&reference, text);)
        if (!reference.escaped && reference_is_address(&reference) &&
            !name_has_role(loader->scenario, reference.name, ROLE_ANY) &&
            !g_hash_table_contains(loader->requests, reference.name)) {
            g_string_append_c(g_string_append_len(escaped, rest, reference.start - rest), '$');
            rest = reference.start;
        }
    return g_string_free(g_string_append(escaped, rest), false);
}

static bool fill_entry(struct loader *loader, const struct batch *batch, const struct node *line,
                       struct entry *entry)
{
    g_autofree char *text = with_data_escaped(loader, line->text);
    struct node data = {.file = line->file, .line = line->line, .text = text};
    if (batch->kind == ENTRY_REQUEST) {
        entry->request = batch->request;
        entry->request.message = entry->message;
        return read_template(loader, &data, &entry->request.body) &&
               fill_text(loader, line, LANDING_URL, &entry->request.path) &&
               fill_headers(loader, line, &entry->request.headers);
    }
    entry->publish = batch->publish;
    /* For a broker that carries an id beside the message. A repeat has the same one. */
    entry->publish.id = scenario_own(
        loader->scenario, g_compute_checksum_for_string(G_CHECKSUM_MD5, line->text, -1), g_free);
    g_autoptr(Node) message = node_parse(text, SYNTAX_JSON, line->file, line->line, loader->error);
    return message && read_fields(loader, message, &entry->publish) &&
           fill_headers(loader, line, &entry->publish.headers);
}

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
    struct message_spec *message =
        scenario_append(loader->scenario, batch->messages, sizeof *message);
    *message = (struct message_spec){batch->file, line->line,
                                     scenario_text(loader->scenario, line->text), true};
    entry->message = message;
    return fill_entry(loader, batch, line, entry);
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
    g_autoptr(GPtrArray) messages = g_ptr_array_new();
    struct batch batch = {node, entries, messages, .kind = webhook ? ENTRY_REQUEST : ENTRY_PUBLISH};
    if (!check_one_of(loader, node, (const char *[]){"topic", "path", NULL}, node->keys->len > 0))
        return false;
    loader->scope = SCOPE_BATCH;
    if (webhook ? !read_webhook(loader, node, &batch.request)
                : !read_mapping(loader, node, stream_keys, &batch.publish))
        return false;
    const struct node *file = node_get(node, "file"), *sample = node_get(node, "sample");
    unsigned per_shape = SAMPLE_DEFAULT;
    loader->key = "sample";
    if (sample && !read_sample(loader, sample, &per_shape))
        return false;
    loader->key = "messages";
    char *path;
    loader->scope = SCOPE_DATA;
    batch.file = scenario_text(loader->scenario, file->text);
    /* Messages that overlap have no steps of their own. */
    bool overlapping = entries != loader->scenario->workload;
    return read_file(loader, file, &path) && add_messages(loader, &batch, path) &&
           (overlapping || sample_messages(loader, node, messages, per_shape));
}
