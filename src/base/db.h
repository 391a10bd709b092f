/* PostgreSQL through libpq. Values travel as parameters, never inside SQL text. After a failure
 * the caller rolls back or closes the connection, which comes to the same. */
#pragma once

#include <glib.h>
#include <libpq-fe.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGconn, PQfinish)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGresult, PQclear)

/* A statement's parameters, and a number as one of them. Both live to the end of the block. */
#define PARAMS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NUMBER(value) db_format_number((char[DB_NUMBER_SIZE]){0}, value)
enum { DB_NUMBER_SIZE = sizeof "-9223372036854775808" };
const char *db_format_number(char *buffer, gint64 value);

PGconn *db_connect(GError **error);
PGconn *db_connect_for_replication(GError **error);

/* Without `params`, `sql` may hold several statements. */
PGresult *db_query(PGconn *db, const char *sql, const char *const *params, GError **error);
bool db_run(PGconn *db, const char *sql, const char *const *params, GError **error);
gint64 db_number(const PGresult *rows, int row, int column);
bool db_flag(const PGresult *rows, int row, int column);

bool db_begin(PGconn *db, GError **error);
/* True only if the server said that it committed. ERROR_OUTCOME_UNKNOWN if it said nothing. */
bool db_commit(PGconn *db, GError **error);
/* Ends the open transaction, if there is one. */
void db_rollback(PGconn *db);

/* Reports the connection's own last error, for calls made to libpq directly. */
bool db_fail(const PGconn *db, GError **error);
