/* Migration applies the schema versions that the database lacks, all in one transaction. */
#include "admin/admin.h"
#include "base/error.h"

#include <stdio.h>

extern const char schema_1_sql[];
static const char *const versions[] = {schema_1_sql};

/* The lock lets several replicas migrate as they start. */
static const char current_version_sql[] =
    "SELECT pg_advisory_xact_lock(hashtext('practice migrate'));"
    " SET LOCAL client_min_messages = warning;"
    " CREATE TABLE IF NOT EXISTS schema_versions ("
    "     version integer PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now());"
    " SELECT coalesce(max(version), 0) FROM schema_versions";

bool admin_migrate(PGconn *db, G_GNUC_UNUSED char **arguments, GError **error)
{
    const int latest = G_N_ELEMENTS(versions);
    g_autoptr(PGresult) found =
        db_begin(db, error) ? db_query(db, current_version_sql, NULL, error) : NULL;
    if (!found)
        return false;
    int current = (int)db_number(found, 0, 0);
    if (current > latest)
        return fail(error, ERROR_USAGE, "the schema is at version %d; this program knows only %d",
                    current, latest);

    for (int i = current; i < latest; i++)
        if (!db_run(db, versions[i], NULL, error) ||
            !db_run(db, "INSERT INTO schema_versions VALUES ($1)", PARAMS(NUMBER(i + 1)), error))
            return false;
    if (!db_commit(db, error))
        return false;
    printf("schema version %d\n", latest);
    return true;
}
