#include "api/teacher.h"

#include "base/error.h"

static const char scheme[] = "Bearer ";

/* Hashed here, so that no token can reach the database's log. */
static char *hash_of(const char *token)
{
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, token, -1);
}

char *teacher_authenticate(PGconn *db, const char *authorization, GError **error)
{
    if (authorization && g_ascii_strncasecmp(authorization, scheme, strlen(scheme)) == 0) {
        g_autofree char *hash = hash_of(authorization + strlen(scheme));
        g_autoptr(PGresult) found =
            db_query(db, "SELECT id FROM teachers WHERE token_hash = decode($1, 'hex')",
                     PARAMS(hash), error);
        if (!found)
            return NULL;
        if (PQntuples(found) == 1)
            return g_strdup(PQgetvalue(found, 0, 0));
    }
    g_set_error(error, PRACTICE_ERROR, ERROR_BAD_TOKEN,
                "send a teacher's token as Authorization: Bearer TOKEN");
    return NULL;
}

bool teacher_set_token(PGconn *db, const char *teacher, const char *token, GError **error)
{
    g_autofree char *hash = hash_of(token);
    return db_run(db,
                  "INSERT INTO teachers VALUES ($1, decode($2, 'hex'))"
                  " ON CONFLICT (id) DO UPDATE SET token_hash = excluded.token_hash",
                  PARAMS(teacher, hash), error);
}
