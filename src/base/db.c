#include "base/db.h"

#include "base/error.h"
#include "base/settings.h"

const char *db_format_number(char *buffer, gint64 value)
{
    g_snprintf(buffer, DB_NUMBER_SIZE, "%" G_GINT64_FORMAT, value);
    return buffer;
}

bool db_fail(const PGconn *db, GError **error)
{
    const char *message = PQerrorMessage(db);
    int first_line = (int)strcspn(message, "\n");
    return fail(error, ERROR_UNAVAILABLE, "PostgreSQL: %.*s", first_line, message);
}

static PGconn *connect_with(const char *replication, GError **error)
{
    /* The URL comes after the time-outs, so that it can override them. */
    const char *const *names =
        PARAMS("connect_timeout", "keepalives_idle", "tcp_user_timeout",
               "fallback_application_name", "dbname", "client_encoding", "replication");
    const char *const *values =
        PARAMS("10", "15", "30000", "practice", settings()->database_url, "UTF8", replication);
    g_autoptr(PGconn) db = PQconnectdbParams(names, values, true);
    if (PQstatus(db) == CONNECTION_OK)
        return g_steal_pointer(&db);
    db_fail(db, error);
    return NULL;
}

PGconn *db_connect(GError **error)
{
    return connect_with("", error);
}

PGconn *db_connect_for_replication(GError **error)
{
    return connect_with("database", error);
}

/* Only a bad value (22), a broken constraint (23) or an exceeded limit (54) is the data's fault. */
static bool blames_the_data(const char *sqlstate)
{
    return g_str_has_prefix(sqlstate, "22") || g_str_has_prefix(sqlstate, "23") ||
           g_str_has_prefix(sqlstate, "54");
}

PGresult *db_query(PGconn *db, const char *sql, const char *const *params, GError **error)
{
    int count = params ? (int)g_strv_length((char **)params) : 0;
    g_autoptr(PGresult) result =
        params ? PQexecParams(db, sql, count, NULL, params, NULL, NULL, 0) : PQexec(db, sql);
    ExecStatusType status = PQresultStatus(result);
    if (status != PGRES_FATAL_ERROR && status != PGRES_BAD_RESPONSE)
        return g_steal_pointer(&result);

    const char *sqlstate = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (sqlstate)
        g_set_error(error, PRACTICE_ERROR,
                    blames_the_data(sqlstate) ? ERROR_BAD_DATA : ERROR_UNAVAILABLE,
                    "PostgreSQL: %s", PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
    else
        db_fail(db, error);
    return NULL;
}

bool db_run(PGconn *db, const char *sql, const char *const *params, GError **error)
{
    g_autoptr(PGresult) result = db_query(db, sql, params, error);
    return result != NULL;
}

gint64 db_number(const PGresult *rows, int row, int column)
{
    return g_ascii_strtoll(PQgetvalue(rows, row, column), NULL, 10);
}

bool db_flag(const PGresult *rows, int row, int column)
{
    return *PQgetvalue(rows, row, column) == 't';
}

bool db_begin(PGconn *db, GError **error)
{
    /* A frozen process must not keep its locks, nor a healthy one queue for ever behind it. */
    return db_run(db,
                  "BEGIN ISOLATION LEVEL READ COMMITTED;"
                  " SET LOCAL idle_in_transaction_session_timeout = '60s';"
                  " SET LOCAL lock_timeout = '10s'",
                  NULL, error);
}

bool db_commit(PGconn *db, GError **error)
{
    g_autoptr(PGresult) result = db_query(db, "COMMIT", NULL, error);
    if (!result && PQstatus(db) != CONNECTION_OK) {
        g_clear_error(error);
        return fail(error, ERROR_OUTCOME_UNKNOWN, "PostgreSQL did not answer a COMMIT");
    }
    /* After an earlier error COMMIT "succeeds", with the tag ROLLBACK. */
    if (result && !g_str_equal(PQcmdStatus(result), "COMMIT"))
        return fail(error, ERROR_UNAVAILABLE, "PostgreSQL rolled the transaction back");
    return result != NULL;
}

void db_rollback(PGconn *db)
{
    PGTransactionStatusType status = PQtransactionStatus(db);
    if (status == PQTRANS_INTRANS || status == PQTRANS_INERROR)
        db_run(db, "ROLLBACK", NULL, NULL);
}
