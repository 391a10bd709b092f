#include "api/catalog.h"

#include "base/error.h"

bool catalog_pin(PGconn *db, gint64 revision, const char *exercises, GError **error)
{
    g_autoptr(PGresult) unknown =
        db_query(db,
                 "SELECT (SELECT min(wanted->>'id') FROM jsonb_array_elements($2) wanted"
                 "        WHERE NOT exercises ? (wanted->>'id'))"
                 " FROM catalog_revisions WHERE revision = $1 AND withdrawn_at IS NULL FOR SHARE",
                 PARAMS(NUMBER(revision), exercises), error);
    if (!unknown)
        return false;
    if (PQntuples(unknown) == 0)
        return fail(error, ERROR_STALE_CATALOG, "revision %s is withdrawn or does not exist",
                    NUMBER(revision));
    return PQgetisnull(unknown, 0, 0) ||
           fail(error, ERROR_UNKNOWN_EXERCISE, "revision %s has no exercise \"%s\"",
                NUMBER(revision), PQgetvalue(unknown, 0, 0));
}

bool catalog_publish(PGconn *db, const char *ids, gint64 *revision, GError **error)
{
    g_autoptr(PGresult) added =
        db_query(db, "INSERT INTO catalog_revisions (exercises) VALUES ($1) RETURNING revision",
                 PARAMS(ids), error);
    if (added)
        *revision = db_number(added, 0, 0);
    return added != NULL;
}

bool catalog_withdraw(PGconn *db, gint64 revision, GError **error)
{
    /* A table lock queues fairly. On the row alone, overlapping saves could starve us. */
    if (!db_begin(db, error) ||
        !db_run(db, "LOCK TABLE catalog_revisions IN EXCLUSIVE MODE", NULL, error))
        return false;
    g_autoptr(PGresult) found =
        db_query(db,
                 "UPDATE catalog_revisions SET withdrawn_at = coalesce(withdrawn_at, now())"
                 " WHERE revision = $1 RETURNING revision",
                 PARAMS(NUMBER(revision)), error);
    if (found && PQntuples(found) == 0)
        return fail(error, ERROR_NOT_FOUND, "there is no revision %s", NUMBER(revision));
    return found && db_commit(db, error);
}
