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

/* Whether it has values, and all are in the set. */
static bool is_drawn_from(const json_t *values, GHashTable *set)
{
    bool any = false;
    for (size_t i = 0; i < json_array_size(values); i++) {
        const char *value = row_value(values, i);
        if (value && !g_hash_table_contains(set, value))
            return false;
        any |= value != NULL;
    }
    return any;
}

static bool has_message_ids(const struct subject *table)
{
    const char *path;
    json_t *values;
    json_object_foreach (table->fields, path, values)
        if (is_drawn_from(values, table->contents->ids))
            return true;
    return false;
}

bool is_named_like_a_log(const char *table)
{
    return is_named(table, "(^|_)(logs?|attempts?|deliver(y|ies)|received)_|"
                           "(webhook|incoming|inbound|raw)_(request|call|event|message)s?_$");
}

bool is_named_like_an_error_log(const char *table)
{
    return is_named(table, "(^|_)(errors?|failures|dup(licate)?s?|retries|redeliveries)_(logs?_)?$|"
                           "(^|_)(failed|duplicate)_(event|message|job|webhook|deliverie)s_$");
}

/* A whole payload in a JSON column is a copy of the message, not a use of it. */
bool only_records_deliveries(const struct subject *table)
{
    const char *path;
    json_t *values;
    json_object_foreach (table->fields, path, values)
        if (!strchr(path, '.') && is_drawn_from(values, table->contents->values) &&
            !is_named(path, "^id_$|" NAMED(TRIES)))
            return false;
    return has_message_ids(table);
}

/* With one delivery, a counter of deliveries stands at 0 or 1. */
static bool could_count_tries(const json_t *values)
{
    bool numeric = false;
    for (size_t i = 0; i < json_array_size(values); i++) {
        const char *value = row_value(values, i);
        if (g_strcmp0(value, "0") == 0 || g_strcmp0(value, "1") == 0)
            return true;
        numeric |= is_small_number(value);
    }
    return !numeric;
}

static bool is_bookkeeping(const struct subject *table, bool per_message, const char *name,
                           const json_t *values)
{
    if (g_hash_table_contains(table->contents->names, name))
        return false;
    if (!per_message)
        return table->acts_elsewhere && is_named(name, NAMED(TRIES));
    bool is_inbox = table->acts_elsewhere &&
                    is_named(table->name, "inbox|processed|seen|dedup|idempoten|webhook|deliver");
    return is_named(name, CIRCUMSTANCES) ||
           (could_count_tries(values) &&
            (is_named(name, NAMED(ARRIVALS)) ||
             (is_inbox && is_named(name, "^(n|count|counter|times|hits)_$"))));
}

void mask_bookkeeping(const struct subject *table, json_t *masks)
{
    bool per_message = has_message_ids(table);
    const char *path;
    json_t *values;
    json_object_foreach (table->fields, path, values)
        if (is_bookkeeping(table, per_message, leaf_name(path), values))
            json_object_set_new(masks, path, json_integer(MASK_FIELD));
}
