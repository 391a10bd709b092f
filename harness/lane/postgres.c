#include "lane/postgres.h"

#include "model/secret_syntax.h"
#include "model/secrets.h"

#include "lane/folder.h"

#include <stdio.h>
#include <unistd.h>

/* A scenario's `settings` may replace these. */
static const char *const defaults[] = {
    "fsync=off", /* Processes crash here, not the machine, so what was written stays. */
    "full_page_writes=off",
    "shared_buffers=32MB",
    "dynamic_shared_memory_type=mmap", /* In its own folder, where nothing outlives the run. */
    /* Background work that a jump of the clock would set off. */
    "autovacuum=off",
    "checkpoint_timeout=1d",
    "bgwriter_delay=10s",
    "jit=off",
    "restart_after_crash=off",          /* A crash that nobody caused must show. */
    "shared_preload_libraries=plpgsql", /* Once, not in each backend. */
    "timezone=UTC",
    "log_timezone=UTC",
    "log_checkpoints=off",
    /* A jump must not end a connection that a fault is holding. */
    "authentication_timeout=600",
};

static bool create(struct server *server, GError **error)
{
    struct postgres *postgres = (struct postgres *)server;
    postgres->data = g_build_filename(server->folder, "data", NULL);
    postgres->saved = g_build_filename(server->folder, "saved", NULL);
    if (!(postgres->programs = postgres_find_programs(server->spec->version, error)))
        return false;
    return postgres_create_files(postgres, error);
}

static bool launch(struct server *server, GError **error)
{
    struct postgres *postgres = (struct postgres *)server;
    g_autoptr(GPtrArray) argv = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(argv, g_build_filename(postgres->programs, "postgres", NULL));
    g_ptr_array_add(argv, g_strconcat("-D", postgres->data, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(defaults); i++)
        g_ptr_array_add(argv, g_strconcat("--", defaults[i], NULL));
    EACH (struct pair, setting, server->spec->settings)
        g_ptr_array_add(argv, g_strdup_printf("--%s=%s", setting->name, setting->value));
    g_ptr_array_add(argv, g_strdup("--listen_addresses="));
    g_ptr_array_add(argv, g_strdup("--port=5432"));
    g_ptr_array_add(argv, g_strdup("--lc_messages=C")); /* Labels are read from its own words. */
    g_ptr_array_add(argv, g_strdup_printf("--unix_socket_directories=\"%s\"", server->folder));
    g_ptr_array_add(argv, NULL);

    /* A killed server leaves these, naming a process id that a stranger may have by now. */
    g_autofree char *pid_file = g_build_filename(postgres->data, "postmaster.pid", NULL);
    g_autofree char *socket_lock = g_strconcat(server->socket, ".lock", NULL);
    unlink(pid_file);
    unlink(socket_lock);
    g_auto(GStrv) environment = process_environment(server->lane);
    return party_start(&server->party, server->lane,
                       &(struct launch){(const char *const *)argv->pdata, server->folder,
                                        environment, true, false},
                       error);
}

static void ignore_notice(void *, const char *)
{
}

static PGconn *connect_to(const struct postgres *postgres, const char *database)
{
    /* libpq reads these from the environment for whatever is not given, and they could lead to a
     * real server or change what a check sees. */
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "PG"))
            g_unsetenv(*name);
    const char *keys[] = {"host", "port", "user", "dbname", "client_encoding", "application_name",
                          NULL};
    const char *values[] = {postgres->server.folder, "5432", "postgres", database, "UTF8",
                            "crashwindow",           NULL};
    PGconn *connection = PQconnectdbParams(keys, values, false);
    PQsetNoticeProcessor(connection, ignore_notice, NULL);
    return connection;
}

PGconn *postgres_connect(const struct postgres *postgres)
{
    return connect_to(postgres, postgres->server.spec->database);
}

/* False until the server is ready. */
static bool create_database(struct postgres *postgres)
{
    const char *name = postgres->server.spec->database;
    if (postgres->has_database || g_str_equal(name, "postgres"))
        return true;
    PGconn *connection = connect_to(postgres, "postgres");
    g_autofree char *sql = g_strdup_printf("CREATE DATABASE \"%s\" STRATEGY FILE_COPY", name);
    g_autoptr(PGresult) result = PQexec(connection, sql);
    PQfinish(connection);
    return postgres->has_database = PQresultStatus(result) == PGRES_COMMAND_OK;
}

static void disconnect(struct server *server)
{
    struct postgres *postgres = (struct postgres *)server;
    g_clear_pointer(&postgres->admin, PQfinish);
    g_clear_pointer(&postgres->ledger_schema, g_free);
}

static bool connect_admin(struct server *server)
{
    struct postgres *postgres = (struct postgres *)server;
    if (!create_database(postgres))
        return false;
    postgres->admin = postgres_connect(postgres);
    /* The ledger's views are temporary, and would otherwise hide a table called `messages`. */
    if (!postgres_do(
            postgres,
            "SET track_counts = off; SET statement_timeout = '60s'; SET lock_timeout = '1s';"
            "SET idle_in_transaction_session_timeout = 0; SET idle_session_timeout = 0;"
            "SET stats_fetch_consistency = none; SET temp_file_limit = '1GB';"
            "SELECT set_config('search_path', current_setting('search_path') || ', pg_temp', "
            "false)",
            NULL) &&
        PQstatus(postgres->admin) != CONNECTION_OK) {
        disconnect(server);
        return false;
    }
    return true;
}

static bool start_afresh(struct postgres *postgres, GError **error)
{
    if (!server_start(&postgres->server, error))
        return false;
    if (postgres->seed && !seed_watch(postgres->seed, postgres))
        g_clear_pointer(&postgres->seed, seed_free);
    return true;
}

static bool reset_cold(struct server *server, GError **error)
{
    struct postgres *postgres = (struct postgres *)server;
    return folder_mirror(postgres->saved, postgres->data, error) && start_afresh(postgres, error);
}

static bool save(struct server *server, GError **error)
{
    struct postgres *postgres = (struct postgres *)server;
    if (PQserverVersion(postgres->admin) / 10000 < POSTGRES_OLDEST)
        return FAIL(error, "%s holds PostgreSQL %d; 15 or later is needed", postgres->programs,
                    PQserverVersion(postgres->admin) / 10000);
    postgres->seed = seed_take(postgres);
    disconnect(server);
    kill(server->party.pid, SIGINT); /* A clean stop, so that a copy starts without recovery. */
    if (!party_await(&server->party, server->lane, error)) {
        g_prefix_error(error, "stopping postgres: ");
        return false;
    }
    return folder_mirror(postgres->data, postgres->saved, error) && start_afresh(postgres, error);
}

static bool reset_warm(struct server *server)
{
    struct postgres *postgres = (struct postgres *)server;

    return postgres->seed && seed_restore(postgres->seed, postgres);
}

static void destroy(struct server *server)
{
    struct postgres *postgres = (struct postgres *)server;
    g_clear_pointer(&postgres->seed, seed_free);
    g_free(postgres->programs);
    g_free(postgres->data);
    g_free(postgres->saved);
}

bool postgres_succeeded(const PGresult *result, PGconn *connection, GError **error)
{
    ExecStatusType status = PQresultStatus(result);
    if (status == PGRES_TUPLES_OK || status == PGRES_COMMAND_OK)
        return true;
    const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    const char *hint = PQresultErrorField(result, PG_DIAG_MESSAGE_HINT);
    const char *code = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    g_autofree char *otherwise = g_strchomp(g_strdup(PQerrorMessage(connection)));
    if (!message)
        message = *otherwise ? otherwise : "it is not a statement that can be run here";
    g_set_error(error, CRASHWINDOW_ERROR,
                g_strcmp0(code, "55P03") == 0 ? ERROR_LOCKED : ERROR_SETUP, "%s%s%s", message,
                hint ? ". " : "", hint ? hint : "");
    return false;
}

bool postgres_do(struct postgres *postgres, const char *sql, GError **error)
{
    g_autoptr(PGresult) result = PQexec(postgres->admin, sql);
    return postgres_succeeded(result, postgres->admin, error);
}

/* Returns about as many bytes as the row takes. */
static size_t add_row(json_t *rows, const PGresult *result)
{
    enum { VALUE_OVERHEAD = 80 };
    json_t *values = json_array();
    size_t bytes = VALUE_OVERHEAD;
    for (int column = 0; column < PQnfields(result); column++) {
        size_t size = (size_t)PQgetlength(result, 0, column);
        json_array_append_new(values, PQgetisnull(result, 0, column)
                                          ? json_null()
                                          : json_text(PQgetvalue(result, 0, column), size));
        bytes += size + VALUE_OVERHEAD;
    }
    json_array_append_new(rows, values);
    return bytes;
}

static void cancel_query(PGconn *connection)
{
    char ignored[256];
    PGcancel *cancel = PQgetCancel(connection);
    PQcancel(cancel, ignored, sizeof ignored);
    PQfreeCancel(cancel);
}

/* Only here are the columns' names known, and a check may go on to quote their values. */
static void note_secret_columns(const PGresult *result, const json_t *rows)
{
    for (int column = 0; json_array_size(rows) > 0 && column < PQnfields(result); column++) {
        const char *name = PQfname(result, column);
        size_t count = secret_is_member(name) ? json_array_size(rows) : 0;
        for (size_t row = 0; row < count; row++) {
            const json_t *value = json_array_get(json_array_get(rows, row), column);
            if (json_is_string(value))
                secrets_note(SECRET_OF_TRIAL, name, json_string_value(value));
        }
    }
}

/* Row by row, since a query's rows may never end. */
json_t *postgres_rows(struct postgres *postgres, const char *sql, const char *parameter,
                      GError **error)
{
    enum { MAX_ANSWER_MIB = 256 };
    PGconn *admin = postgres->admin;
    PQsendQueryParams(admin, sql, parameter ? 1 : 0, NULL, &parameter, NULL, NULL, 0);
    PQsetSingleRowMode(admin);
    g_autoptr(json_t) rows = json_array();
    g_autoptr(PGresult) last = NULL;
    size_t bytes = 0;
    bool fits = true;
    for (PGresult *next; (next = PQgetResult(admin));) {
        PQclear(last);
        ExecStatusType status = PQresultStatus(last = next);
        if (status == PGRES_COPY_IN || status == PGRES_COPY_OUT)
            break;
        if (status == PGRES_SINGLE_TUPLE && fits &&
            !(fits = (bytes += add_row(rows, last)) >> 20 < MAX_ANSWER_MIB))
            cancel_query(admin);
    }
    note_secret_columns(last, rows);
    if (!fits)
        (void)FAIL(error, "the query's rows take over %d MiB", MAX_ANSWER_MIB);
    else if (PQresultStatus(last) == PGRES_TUPLES_OK)
        return g_steal_pointer(&rows);
    else if (postgres_succeeded(last, admin, error))
        (void)FAIL(error, "expected a query that returns rows");
    return NULL;
}

/* No sslmode in the URL: some drivers reject parameters that they do not know. */
static const char *const variables[] = {
    "PGHOST",   "127.0.0.1", "PGPORT",  "%d",           "PGUSER",  "postgres", "PGPASSWORD",
    "postgres", "PGSSLMODE", "disable", "PGGSSENCMODE", "disable", NULL,
};

const struct server_kind postgres_kind = {
    .name = "postgres",
    .size = sizeof(struct postgres),
    .protocol = &postgres_protocol,
    .socket_name = ".s.PGSQL.5432",
    .url_format = "postgresql://postgres:postgres@127.0.0.1:%d/%s",
    .url_variable = "DATABASE_URL",
    .database_variable = "PGDATABASE",
    .variables = variables,
    .help_format = "psql postgresql://postgres@127.0.0.1:%d/%s",
    .create = create,
    .launch = launch,
    .connect = connect_admin,
    .disconnect = disconnect,
    .destroy = destroy,
    .save = save,
    .reset_warm = reset_warm,
    .reset_cold = reset_cold,
};
