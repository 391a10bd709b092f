/* The ledger, as tables that a check can join with the service's own.
 *
 * They are temporary views of the harness's connection over settings that last one transaction. For
 * that transaction, which is rolled back, its temporary schema is renamed. So nothing is written
 * that a service or change capture could see, and no catalog rows pile up. */
#include "trial/state.h"

#define VIEW(name, body, selected, columns)                                                        \
    "CREATE TEMPORARY VIEW " name " AS SELECT seq, to_timestamp(at) AS at, " selected              \
    ", headers, COALESCE(decode(raw, 'base64'), convert_to(" body ", 'UTF8')) AS raw, outcome "    \
    "FROM json_to_recordset(current_setting("                                                      \
    "'crashwindow." name "')::json) AS t(seq bigint, at float8, " columns                          \
    ", headers jsonb, raw text, outcome text)"

static const struct {
    const char *name, *view;
} tables[LEDGER_TABLE_COUNT] = {
    [LEDGER_REQUESTS] =
        {"requests",
         VIEW("requests", "request",
              "name, attempt, request::jsonb, status, response::jsonb, final",
              "name text, attempt int, request text, status int, response text, final bool")},
    [LEDGER_CALLS] = {"calls",
                      VIEW("calls", "body",
                           "sink, service, replica, method, path, body::jsonb, status, effect",
                           "sink text, service text, replica int, method text, path text, body "
                           "text, status int, effect bool")},
    [LEDGER_MESSAGES] =
        {"messages",
         VIEW("messages", "body", "service, replica, event, topic, id, key, body::jsonb",
              "service text, replica int, event text, topic text, id text, key text, body text")},
};

#define SET(name, value) "SELECT set_config('crashwindow." name "', " value ", true) IS NULL"
#define JOINED_PIECES                                                                              \
    "array_to_string(ARRAY(SELECT current_setting('crashwindow.piece_' || n) "                     \
    "FROM generate_series(1, %u) n), '')"

#define READS_TABLES                                                                               \
    "SELECT FROM pg_locks l JOIN pg_class c ON c.oid = l.relation WHERE l.pid = pg_backend_pid() " \
    "AND c.oid >= 16384 AND c.relkind IN ('r', 'p', 'm', 'f') AND c.relpersistence <> 't'"

bool ledger_is_needed(const char *sql)
{
    return strcasestr(sql, "crashwindow") != NULL;
}

static bool create_views(struct postgres *postgres, GError **error)
{
    for (size_t i = 0; !postgres->ledger_schema && i < LEDGER_TABLE_COUNT; i++)
        if (!postgres_do(postgres, tables[i].view, error))
            return false;
    if (!postgres->ledger_schema) {
        g_autoptr(json_t) rows =
            postgres_rows(postgres, "SELECT pg_my_temp_schema()::regnamespace", NULL, error);
        postgres->ledger_schema =
            g_strdup(json_string_value(json_array_get(json_array_get(rows, 0), 0)));
    }
    return postgres->ledger_schema != NULL;
}

/* Takes `sql`, and empties `text`, which is its parameter. */
static bool send_text(struct postgres *postgres, char *sql, GString *text, GError **error)
{
    g_autoptr(json_t) answer = postgres_rows(postgres, sql, text->str, error);
    g_free(sql);
    g_string_truncate(text, 0);
    return answer != NULL;
}

/* A long table goes in pieces, since libpq would hold a second copy of the whole. */
static bool send_rows(struct postgres *postgres, const char *table, const json_t *rows,
                      bool received_only, GError **error)
{
    enum { PIECE_BYTES = 512 * 1024 };
    g_autoptr(GString) text = g_string_new("[");
    unsigned pieces = 0;
    for (size_t i = 0, shown = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (received_only && !json_is_true(json_object_get(row, "received")))
            continue;
        if (text->len > PIECE_BYTES &&
            !send_text(postgres, g_strdup_printf(SET("piece_%u", "$1"), ++pieces), text, error))
            return false;
        json_append_to(g_string_append(text, shown++ ? "," : ""), row);
    }
    char *sql = pieces ? g_strdup_printf(SET("%s", JOINED_PIECES " || $1"), table, pieces)
                       : g_strdup_printf(SET("%s", "$1"), table);
    return send_text(postgres, sql, g_string_append_c(text, ']'), error);
}

static bool begin(struct trial *trial, struct ledger_query query, GError **error)
{
    const char *sql = query.sql;
    struct postgres *postgres = trial->rig->postgres;
    if (!ledger_is_needed(sql))
        return postgres_do(postgres, "BEGIN READ ONLY", error);
    if (!create_views(postgres, error))
        return false;
    g_autofree char *reveal =
        g_strdup_printf("BEGIN; ALTER SCHEMA %s RENAME TO crashwindow; SET TRANSACTION READ ONLY",
                        postgres->ledger_schema);
    if (!postgres_do(postgres, reveal, error))
        return false;
    for (size_t i = 0; i < LEDGER_TABLE_COUNT; i++)
        if (strcasestr(sql, tables[i].name) &&
            !send_rows(postgres, tables[i].name, json_array_get(trial->ledger, i),
                       query.received_only && i != LEDGER_REQUESTS, error))
            return false;
    return true;
}

json_t *ledger_query(struct trial *trial, struct ledger_query query, GError **error)
{
    struct postgres *postgres = trial->rig->postgres;
    json_t *rows =
        begin(trial, query, error) ? postgres_rows(postgres, query.sql, NULL, error) : NULL;
    if (rows && query.column_names) {
        g_autoptr(PGresult) described = PQdescribePrepared(postgres->admin, "");
        for (int i = 0; i < PQnfields(described); i++)
            json_array_append_new(query.column_names, json_string(PQfname(described, i)));
    }
    if (rows && query.reads_tables) {
        g_autoptr(json_t) locks = postgres_rows(postgres, READS_TABLES, NULL, NULL);
        *query.reads_tables = json_array_size(locks) > 0;
    }
    postgres_do(postgres, "ROLLBACK", NULL);
    return rows;
}
