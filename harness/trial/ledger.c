/* Records what the wire saw, a row for each request, call and message. */
#include "trial/state.h"

#include "lane/bounds.h"

json_t *ledger_new(void)
{
    return json_pack("[[], [], []]");
}

void ledger_set_outcome(json_t *row, enum outcome outcome)
{
    json_object_set_new(row, "outcome", json_string(outcome_names[outcome]));
    json_object_set_new(row, "received", json_boolean(outcome == OUTCOME_ARRIVED));
}

enum { LEAST_SHARED_BYTES = 1024 };
static const char *const content_names[] = {"request", "body", "raw", "content"};

/* One payload is published, delivered and sent on, often several times each. It is stored once, but
 * counts each time, since a check gets every copy. */
static void share_content(struct trial *trial, json_t *row)
{
    for (size_t i = 0; i < G_N_ELEMENTS(content_names); i++) {
        json_t *text = json_object_get(row, content_names[i]);
        if (json_string_length(text) < LEAST_SHARED_BYTES)
            continue;
        trial->content_bytes += json_string_length(text);
        json_t *known = g_hash_table_lookup(trial->contents, json_string_value(text));
        if (known)
            json_object_set(row, content_names[i], known);
        else
            g_hash_table_insert(trial->contents, (char *)json_string_value(text),
                                json_incref(text));
    }
}

static void forget_content(struct trial *trial, const json_t *row)
{
    for (size_t i = 0; i < G_N_ELEMENTS(content_names); i++) {
        const json_t *text = json_object_get(row, content_names[i]);
        if (json_string_length(text) < LEAST_SHARED_BYTES)
            continue;
        trial->content_bytes -= json_string_length(text);
        g_hash_table_remove(trial->contents, json_string_value(text));
    }
}

void ledger_add(struct trial *trial, enum ledger_table table, json_t *row,
                const struct replica *replica, enum outcome outcome)
{
    json_object_set_new(row, "seq", json_integer(++trial->ledger_seq));
    json_object_set_new(row, "at",
                        json_real((double)clock_wall_us(&trial->lane->clock) / SECOND_US));
    json_object_set_new(row, "service", json_string(replica ? replica->spec->name : "client"));
    json_object_set_new(row, "replica", json_integer(replica ? MAX(replica->number, 1) : 1));
    ledger_set_outcome(row, outcome);
    share_content(trial, row);
    if (!trial->error)
        bounds_hold_record(trial->content_bytes, &trial->error);
    json_array_append(json_array_get(trial->ledger, table), row);
}

void ledger_add_message(struct trial *trial, json_t *row, enum step_kind event,
                        const struct replica *replica, enum outcome outcome)
{
    if (!json_object_get(row, "event"))
        json_object_set_new(row, "event", json_string(step_kind_names[event]));
    if (!json_object_get(row, "headers"))
        json_object_set_new(row, "headers", json_object());
    ledger_add(trial, LEDGER_MESSAGES, row, replica, outcome);
    if (!replica) /* The client's are never refused, and its duplicates are real. */
        json_object_set_new(row, "received", json_true());
}

void ledger_remove(struct trial *trial, const json_t *row)
{
    json_t *rows = json_array_get(trial->ledger, LEDGER_MESSAGES);
    for (size_t i = json_array_size(rows); i-- > 0;)
        if (json_array_get(rows, i) == row) {
            forget_content(trial, row);
            json_array_remove(rows, i);
            return;
        }
}

/* Under its name as sent and in lower case, since a check's author may write either. */
json_t *ledger_headers(const struct http_message *message)
{
    json_t *headers = json_object();
    for (guint i = 0; i < message->headers->len; i += 2) {
        g_autofree char *name = g_utf8_make_valid(message->headers->pdata[i], -1);
        g_autofree char *lower = g_ascii_strdown(name, -1);
        const char *value = message->headers->pdata[i + 1];
        json_object_set_new(headers, name, json_text(value, strlen(value)));
        json_object_set_new(headers, lower, json_text(value, strlen(value)));
    }
    return headers;
}
