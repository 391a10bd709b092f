#include "check/outcome/bookkeeping.h"

#include "check/outcome/fields.h"
#include "check/rows.h"
#include "model/leaves.h"

#include <string.h>

/* Names are matched in snake case, with an underscore after each word. */
#define FILLERS                                                                                    \
    "((last|first|next|count|counter|n|num|no|number|of|times|at|by|until|id|message)_)*"
#define NAMED(words) "^" FILLERS "((" words ")_" FILLERS ")+$"
#define TRIES "attempts?|attempted|tries|try|retry|retries|redeliver[a-z]+|errors?"
#define ARRIVALS                                                                                   \
    TRIES "|deliver(y|ies|ed)|received?|seen|dup(licate)?s?|failures?|lock(ed)?|leased?|claimed|"  \
          "updated|modified|processing"
#define CIRCUMSTANCES                                                                              \
    NAMED("duration|elapsed|latency|took|ms|processing|time|worker|host(name)?|pid|instance|"      \
          "replica|processed_by|handled_by")
#define PLACES "^((last|next|committed|kafka|stream)_)*(offset|position|entry_id|stream_id)_$"
#define MESSAGE_ID                                                                                 \
    "(^|_)(event|message|msg|delivery|idempotency|notification|webhook)_(id|key|uuid)_$|"          \
    "^x_git_?hub_delivery_$"

static bool is_named(const char *name, const char *pattern)
{
    g_autoptr(GString) snake = g_string_new("");
    for (const char *at = name; *at; at++) {
        if (at > name && g_ascii_isupper(*at) && g_ascii_islower(at[-1]))
            g_string_append_c(snake, '_');
        g_string_append_c(snake, g_ascii_isalnum(*at) ? g_ascii_tolower(*at) : '_');
    }
    return g_regex_match_simple(pattern, g_string_append_c(snake, '_')->str, 0, 0);
}

static void add_values(GHashTable *set, const json_t *values)
{
    for (size_t i = 0; i < json_array_size(values); i++)
        if (row_value(values, i))
            g_hash_table_add(set, g_strdup(row_value(values, i)));
}

static GHashTable *set_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* Beside an `event_id`, a plain `id` names what the event is about. */
struct contents contents_of(const json_t *sent)
{
    struct contents contents = {set_new(), set_new(), set_new()};
    g_autoptr(json_t) members = fields_of_table(sent);
    const char *path;
    json_t *values;
    bool has_own_id = false;
    json_object_foreach (members, path, values)
        has_own_id |= !strchr(path, '.') && is_named(path, MESSAGE_ID);
    json_object_foreach (members, path, values) {
        g_hash_table_add(contents.names, g_strdup(leaf_name(path)));
        if (is_named(leaf_name(path), MESSAGE_ID) ||
            (!has_own_id && is_named(path, "^(meta(data)?_|headers?_)?(id|uuid)_$")))
            add_values(contents.ids, values);
        else if (!is_named(path, "(type|kind|event|action|topic|source)_$|^headers_"))
            add_values(contents.values, values);
    }
    return contents;
}

void contents_clear(struct contents *contents)
{
    g_hash_table_unref(contents->ids);
    g_hash_table_unref(contents->names);
    g_hash_table_unref(contents->values);
}

struct overlap {
    size_t values, known, known_words;
};

static struct overlap overlap_of(const json_t *values, GHashTable *set)
{
    struct overlap overlap = {0};
    for (size_t i = 0; i < json_array_size(values); i++) {
        const char *value = row_value(values, i);
        bool known = value && g_hash_table_contains(set, value);
        overlap.values += value != NULL;
        overlap.known += known;
        overlap.known_words += known && !is_small_number(value);
    }
    return overlap;
}

bool is_named_like_an_inbox(const char *table)
{
    return is_named(table, "inbox|dedup|idempoten|(processed|handled|seen|received|consumed)_("
                           "webhook_)?(event|message|webhook|id)|^(processed|handled|seen)_$");
}

/* Any table's own `id` may count 1, 2, 3, as the messages' ids do. */
static bool holds_message_ids(const struct subject *table, const char *path)
{
    struct overlap ids = overlap_of(json_object_get(table->fields, path), table->contents->ids);
    return ids.known_words > 0 ||
           (ids.values > 0 && ids.known == ids.values && !is_named(path, "^id_$"));
}

enum relation {
    UNRELATED,
    PER_SUBJECT, /* Its rows were there before the messages, or each names only its latest. */
    PER_MESSAGE,
};

static enum relation relation_to_messages(const struct subject *table)
{
    enum relation relation = is_named_like_an_inbox(table->name) ? PER_MESSAGE : UNRELATED;
    const char *path;
    json_t *values;
    json_object_foreach (table->fields, path, values)
        if (relation != PER_MESSAGE && holds_message_ids(table, path))
            relation = table->gained_rows && !is_named(path, "^(last|latest)_") ? PER_MESSAGE
                                                                                : PER_SUBJECT;
    return relation;
}

static bool has_a_repeat(const json_t *values)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < json_array_size(values); i++)
        if (row_value(values, i) && !g_hash_table_add(seen, (char *)row_value(values, i)))
            return true;
    return false;
}

static bool is_named_like_its_id(const char *path)
{
    return is_named(leaf_name(path), MESSAGE_ID) ||
           is_named(path, "^(body_(meta(data)?_|headers?_|payload_|event_|message_)?|headers_(ce_)"
                          "?)(id|uuid)_$");
}

/* A client library may make up a header's id at each publish, so one in the body comes first. An id
 * such as `user_id` is shared by messages that are no repeats, as is any that the clean run
 * repeats. */
json_t *ids_of_publishes(const struct subject *topic)
{
    g_autoptr(json_t) in_body = json_array();
    g_autoptr(json_t) elsewhere = json_array();
    const char *path;
    json_t *values;
    json_object_foreach (topic->fields, path, values)
        if (holds_message_ids(topic, path) || (is_named_like_its_id(path) && !has_a_repeat(values)))
            json_array_append_new(g_str_has_prefix(path, "body") ? in_body : elsewhere,
                                  json_string(path));
    return json_incref(json_array_size(in_body) > 0 ? in_body : elsewhere);
}

/* A whole payload in a JSON column is a copy of the message, not a use of it. */
static bool has_message_data(const struct subject *table)
{
    const char *path;
    json_t *values;
    json_object_foreach (table->fields, path, values) {
        struct overlap data = overlap_of(values, table->contents->values);
        bool by_chance =
            data.known < data.values || is_named(path, "^id_$|" NAMED(ARRIVALS) "|" CIRCUMSTANCES);
        if (!strchr(path, '.') && (data.known_words > 0 || (data.known > 0 && !by_chance)))
            return true;
    }
    return false;
}

bool is_named_like_a_log(const char *table)
{
    return is_named(table, "(^|_)(logs?|attempts?|deliver(y|ies)|received)_|"
                           "(webhook|incoming|inbound|raw)_(request|call|event|message)s?_$");
}

bool is_named_like_an_error_log(const char *table)
{
    return is_named(table,
                    "(^|_)(errors?|failures|dup(licate)?s?|retries|redeliveries)_(logs?_)?$|"
                    "(^|_)(failed|duplicate|rejected)_(event|message|job|webhook|deliverie)s_$");
}

bool is_named_like_a_side_channel(const char *topic)
{
    return is_named(topic, "(^|_)(retry|retries|delay(ed)?|wait|backoff|dead|dlq|dlt|dlx|errors?|"
                           "dup(licate)?s?|logs?|metrics|heartbeats?|online|offline)_");
}

bool only_records_deliveries(const struct subject *table)
{
    return is_named_like_an_inbox(table->name) ||
           (relation_to_messages(table) == PER_MESSAGE && !has_message_data(table));
}

/* After one delivery, a counter of deliveries stands at 0 or 1, and nothing has gone wrong yet. */
static bool is_at_first_try(const json_t *values)
{
    bool blank = true;
    for (size_t i = 0; i < json_array_size(values); i++) {
        const char *value = row_value(values, i) ? row_value(values, i) : "";
        if (g_str_equal(value, "0") || g_str_equal(value, "1"))
            return true;
        blank &= g_strv_contains((const char *[]){"", "[]", "{}", NULL}, value);
    }
    return blank;
}

static bool describes_a_delivery(const struct subject *table, const char *name,
                                 const json_t *values)
{
    bool counts_rows = is_named(name, "^(n|count|counter|times|hits)_$") && table->acts_elsewhere &&
                       is_named(table->name, "inbox|processed|seen|event|message|webhook") &&
                       only_records_deliveries(table);
    return is_named(name, CIRCUMSTANCES "|^(kafka_)?offset_$|^delivery_tag_$|redelivered_$") ||
           (is_at_first_try(values) && (is_named(name, NAMED(ARRIVALS)) || counts_rows));
}

/* Without the messages' ids, a table may still be a queue of jobs, or one of statistics. */
void mask_bookkeeping(const struct subject *table, json_t *masks)
{
    enum relation relation = relation_to_messages(table);
    bool per_message = relation == PER_MESSAGE;
    bool is_machinery = relation == UNRELATED && table->acts_elsewhere && !has_message_data(table);
    bool is_bookmark =
        table->acts_elsewhere && is_named(table->name, "(^|_)(offset|checkpoint|cursor)s?_$");
    const char *path;
    json_t *values;
    json_object_foreach (table->fields, path, values) {
        const char *name = leaf_name(path);
        if (!g_hash_table_contains(table->contents->names, name) &&
            ((is_bookmark && is_named(name, PLACES)) ||
             (per_message ? describes_a_delivery(table, name, values)
                          : is_machinery && is_named(name, NAMED(TRIES)))))
            json_object_set_new(masks, path, json_integer(MASK_FIELD));
    }
}
