/* The lane's PostgreSQL, and the harness's own connection to it. */
#pragma once

#include "lane/server.h"

#include <libpq-fe.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGresult, PQclear)

struct postgres {
    struct server server;
    char *programs; /* The folder that holds initdb, postgres and psql. */
    char *data, *saved;
    bool has_database;   /* The scenario's own has been created. */
    PGconn *admin;       /* Its writes are not counted, so a reset takes none for a service's. */
    char *ledger_schema; /* Set once the ledger's views exist on this connection. */
    struct seed *seed;   /* NULL if no warm reset would be exact. */
};

/* A new connection, straight to the server. Check its status. */
PGconn *postgres_connect(const struct postgres *postgres);

/* Runs one statement on the admin connection. Rows are arrays of strings and nulls. */
json_t *postgres_rows(struct postgres *postgres, const char *sql, const char *parameter,
                      GError **error);

/* Runs any number of statements there. */
bool postgres_do(struct postgres *postgres, const char *sql, GError **error);

/* False, with the server's own words, unless the result is a success. */
bool postgres_succeeded(const PGresult *result, PGconn *connection, GError **error);

/* postgres_programs.c: the folder of the programs of that major version; with 0, of any. */
char *postgres_find_programs(unsigned version, GError **error);
unsigned postgres_version_in(const char *programs); /* 0 if they do not run. */

/* postgres_files.c */
bool postgres_create_files(struct postgres *postgres, GError **error);

/* postgres_seed.c: what a warm reset puts back. */
struct seed *seed_take(struct postgres *postgres);
void seed_free(struct seed *seed);
bool seed_watch(struct seed *seed, struct postgres *postgres); /* After each start of the server. */
bool seed_restore(struct seed *seed, struct postgres *postgres);
