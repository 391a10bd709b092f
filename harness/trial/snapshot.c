/* Reads what a trial has left behind, for the `outcome` check. */
#include "check/outcome/outcome.h"
#include "check/rows.h"
#include "trial/take.h"

#include <stdlib.h>
#include <string.h>

/* Each row is a name for people, and one for SQL. Partitions are read through their root. */
#define LIST_TABLES                                                                                \
    "SELECT CASE nspname WHEN 'public' THEN relname::text ELSE nspname || '.' || relname END, "    \
    "format('%s %I.%I', CASE relkind WHEN 'p' THEN '' ELSE 'ONLY' END, nspname, relname) "         \
    "FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE relkind IN ('r', 'p') "     \
    "AND NOT relispartition AND c.oid >= 16384 AND relpersistence <> 't' ORDER BY 1"

static void append_dump(json_t *rows, const json_t *row)
{
    g_autofree char *text = json_dumps(row, JSON_COMPACT);
    json_array_append_new(rows, json_string(text));
}

static bool add_tables(struct trial *trial, json_t *snapshot, GError **error)
{
    struct postgres *postgres = trial->rig->postgres;
    g_autoptr(json_t) tables = postgres_rows(postgres, LIST_TABLES, NULL, error);
    if (!tables)
        return false;
    g_autoptr(GString) sql = g_string_new("SELECT 0, '' WHERE false");
    size_t index;
    json_t *row;
    json_array_foreach (tables, index, row) {
        json_object_set_new(snapshot, row_value(row, 0), json_array());
        g_string_append_printf(sql, " UNION ALL SELECT %zu, to_json(t.*)::text FROM %s t", index,
                               row_value(row, 1));
    }
    g_autoptr(json_t) rows = postgres_rows(postgres, sql->str, NULL, error);
    json_array_foreach (rows, index, row) {
        const json_t *table = json_array_get(tables, strtoul(row_value(row, 0), NULL, 10));
        json_array_append(json_object_get(snapshot, row_value(table, 0)), json_array_get(row, 1));
    }
    return rows != NULL;
}

static const char *text_of(const json_t *row, const char *key)
{
    return json_string_value(json_object_get(row, key));
}

/* The ledger holds a body that is not JSON as a JSON string. */
static json_t *body_of(const json_t *row)
{
    const char *body = text_of(row, "body");
    return body && *body == '"' ? json_loads(body, JSON_DECODE_ANY, NULL) : json_string(body);
}

static json_t *call_row(const json_t *call)
{
    const char *path = text_of(call, "path"), *query = strchr(path, '?');
    return json_pack(
        "{s:o, s:o*, s:s*}", "request",
        json_sprintf("%s %.*s", text_of(call, "method"), (int)strcspn(path, "?"), path), "body",
        body_of(call), "?", query);
}

/* HTTP says that some methods change nothing, and that others change nothing when repeated. */
static void add_calls(const struct trial *trial, json_t *snapshot, const char *sink)
{
    static const char *const safe[] = {"GET", "HEAD", "OPTIONS", NULL};
    static const char *const repeatable[] = {"PUT", "DELETE", NULL};
    json_t *rows = json_array(), *call;
    g_autoptr(json_t) seen = json_object();
    size_t index;
    json_array_foreach (json_array_get(trial->ledger, LEDGER_CALLS), index, call) {
        if (!json_is_true(json_object_get(call, "effect")) ||
            !g_str_equal(text_of(call, "sink"), sink) ||
            g_strv_contains(safe, text_of(call, "method")))
            continue;
        g_autoptr(json_t) row = call_row(call);
        g_autofree char *text = json_dumps(row, JSON_COMPACT);
        if (!g_strv_contains(repeatable, text_of(call, "method")) || !json_object_get(seen, text))
            json_array_append_new(rows, json_string(text));
        json_object_set_new(seen, text, json_true());
    }
    g_autofree char *name = g_strconcat(CALLS_TO, sink, NULL);
    json_object_set_new(snapshot, name, rows);
}

static json_t *publish_row(const json_t *message)
{
    json_t *headers = json_deep_copy(json_object_get(message, "headers"));
    if (json_is_true(json_object_get(message, ROW_NAMED_BY_SENDER)))
        json_object_set(headers, "message_id", json_object_get(message, "id"));
    return json_pack("{s:o*, s:s*, s:s*, s:o*}", "body", body_of(message), "topic",
                     text_of(message, "topic"), "key", text_of(message, "key"), "headers", headers);
}

static void add_publish(json_t *snapshot, const char *name, const json_t *message)
{
    if (!json_object_get(snapshot, name))
        json_object_set_new(snapshot, name, json_array());
    g_autoptr(json_t) row = publish_row(message);
    append_dump(json_object_get(snapshot, name), row);
}

/* A topic that the services read is a queue of their own, and its effects show elsewhere. One that
 * they publish to before the workload has their greetings, which each restart repeats. */
static void add_publishes(const struct trial *trial, json_t *snapshot)
{
    g_autoptr(json_t) own = json_object();
    bool working = false;
    EACH (const struct history_event, event, trial->result->history->events) {
        working |= event->kind == EVENT_WORKLOAD;
        if (event->kind != EVENT_STEP || event->outcome != OUTCOME_ARRIVED ||
            (event->step != STEP_PUBLISH && event->step != STEP_DELIVER))
            continue;
        size_t index;
        json_t *message;
        json_array_foreach (g_hash_table_lookup(trial->rows_by_event, event), index, message) {
            if (!text_of(message, "topic") || json_object_get(message, ROW_DID_NOTHING))
                continue;
            g_autofree char *label = step_label(text_of(message, "topic"));
            g_autofree char *name = g_strconcat(PUBLISHES_TO, label, NULL);
            if (event->step == STEP_DELIVER || !working)
                json_object_set_new(own, name, json_null());
            if (event->step == STEP_PUBLISH && g_strcmp0(text_of(message, "event"), "publish") == 0)
                add_publish(snapshot, name, message);
        }
    }
    json_object_update_existing(snapshot, own);
}

static bool add_effects(struct trial *trial, json_t *snapshot, const char *sql, GError **error)
{
    g_autoptr(json_t) names = json_array();
    struct ledger_query query = {.sql = sql, .received_only = true, .column_names = names};
    g_autoptr(json_t) rows = ledger_query(trial, query, error);
    json_t *effects = json_array(), *values, *value;
    json_object_set_new(snapshot, "`effects`", effects);
    size_t index, column;
    json_array_foreach (rows, index, values) {
        g_autoptr(json_t) row = json_object();
        json_array_foreach (values, column, value) {
            const char *name = row_value(names, column);
            g_autofree char *unique = !name || json_object_get(row, name)
                                          ? g_strdup_printf("column %zu", column + 1)
                                          : g_strdup(name);
            json_object_set(row, unique, value);
        }
        append_dump(effects, row);
    }
    return rows != NULL;
}

json_t *snapshot_take(struct trial *trial, GError **error)
{
    const struct check_spec *check = trial->scenario->outcome;
    g_autoptr(json_t) snapshot = json_object();
    if (!(check->text ? add_effects(trial, snapshot, check->text, error)
                      : add_tables(trial, snapshot, error))) {
        g_prefix_error(error, "check \"%s\": ", check->name);
        return NULL;
    }
    EACH (const struct sink_spec, sink, trial->scenario->sinks)
        if (!check->text)
            add_calls(trial, snapshot, sink->name);
    if (!check->text)
        add_publishes(trial, snapshot);
    return g_steal_pointer(&snapshot);
}

json_t *snapshot_of_sent(const struct trial *trial)
{
    static const enum ledger_table tables[] = {LEDGER_REQUESTS, LEDGER_MESSAGES};
    json_t *sent = json_array(), *row;
    size_t index;
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        json_array_foreach (json_array_get(trial->ledger, tables[i]), index, row) {
            const json_t *body = json_object_get(row, i == 0 ? "request" : "body");
            if (!g_str_equal(text_of(row, "service"), "client") || !json_is_string(body))
                continue;
            json_array_append(sent, (json_t *)body);
            g_autoptr(json_t) headers =
                json_pack("{sO s{sO*}}", "headers", json_object_get(row, "headers"), "broker",
                          "message_id", json_object_get(row, "id"));
            append_dump(sent, headers);
        }
    return sent;
}
